"""Icons, the two examples and the manual."""

from pathlib import Path


def example_folder() -> Path:
    """The space-station example. It is part of the installation: copy it before saving to it."""
    return Path(__file__).with_name("example")


def example_documents() -> Path:
    """The second example: a bicycle workshop's guides, as plain documents with a few slips in them."""
    return Path(__file__).with_name("documents")


def manual_folder() -> Path:
    """The Markdown pages and their images: `docs` in a checkout, which a wheel carries as `manual`."""
    packed = Path(__file__).with_name("manual")
    return packed if packed.is_dir() else Path(__file__).parents[2] / "docs"
