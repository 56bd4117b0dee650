import pytest

from marshal_core.formats.documents.reader import import_document


@pytest.fixture
def read(tmp_path):
    """A function that imports some content as a file of a kind."""

    def imported(content, suffix=".md"):
        if isinstance(content, bytes):
            suffix = ".pdf" if content.startswith(b"%PDF") else ".docx"
        (path := tmp_path / f"job{suffix}").write_bytes(
            content if isinstance(content, bytes) else content.encode()
        )
        return import_document(path)

    return imported
