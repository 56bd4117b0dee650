"""On PYTHONPATH, this notes in WATCH_LOG what each Python process opens, starts and connects to."""

import json
import os
import sys

_log = os.open(os.environ["WATCH_LOG"], os.O_WRONLY | os.O_APPEND | os.O_CREAT)


def _note(kind, what):
    os.write(_log, json.dumps([kind, what]).encode() + b"\n")


def _watch(event, arguments):
    if event == "socket.__new__":
        if arguments[1] != 1:  # AF_UNIX, which the pipes between processes are made of
            _note("network", event)
    elif event.startswith("socket.") and event != "socket.gethostname":
        _note("network", event)
    elif event == "subprocess.Popen":
        command = arguments[1]  # which is one line on Windows
        _note("program", command if isinstance(command, str) else os.fsdecode(command[0]))
    elif event == "open" and not isinstance(arguments[0], int) and arguments[2] & (os.O_WRONLY | os.O_RDWR):
        _note("written", os.path.realpath(os.fsdecode(arguments[0])))


sys.modules["up_fast_downward"] = None  # Marshal as it is shipped, without that extra.
_note("python", " ".join(sys.orig_argv[1:]))
sys.addaudithook(_watch)
