"""A stand-in for the model hub, on this machine."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

from marshal_core.text.encoder import FILES, REPOSITORY, REVISION


class Hub(HTTPServer):
    """It serves `files`, keeps each request's headers, and answers only while `open` is set."""

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.files = {file: (folder / file.name).read_bytes() for file in FILES}
        self.requests, self.open = [], threading.Event()
        self.open.set()

    def handle_error(self, request, client_address):
        """A client may hang up."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.headers)
        self.server.open.wait()
        served = {f"/{REPOSITORY}/resolve/{REVISION}/{f.path}": data for f, data in self.server.files.items()}
        self.send_response(200 if self.path in served else 404)
        self.end_headers()
        self.wfile.write(served.get(self.path, b""))

    def log_message(self, *_):
        pass


@contextmanager
def serving(folder, monkeypatch):
    """Processes that start meanwhile take it for the hub."""
    with Hub(folder) as hub:
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{hub.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        thread = threading.Thread(target=hub.serve_forever, args=(0.02,))
        thread.start()
        try:
            yield hub
        finally:
            hub.open.set()
            hub.shutdown()
            thread.join()
