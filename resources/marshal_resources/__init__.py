"""Icons, the example workspace and the manual."""

from pathlib import Path


def example_folder() -> Path:
    """The space-station example. It is part of the installation: copy it before saving to it."""
    return Path(__file__).with_name("example")


def manual_folder() -> Path:
    """The Markdown pages and their images: `docs` in a checkout, which a wheel carries as `manual`."""
    packed = Path(__file__).with_name("manual")
    return packed if packed.is_dir() else Path(__file__).parents[2] / "docs"
