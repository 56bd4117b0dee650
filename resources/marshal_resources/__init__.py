"""Icons and the example workspace."""

from pathlib import Path


def example_folder() -> Path:
    """The space-station example. It is part of the installation: copy it before saving to it."""
    return Path(__file__).with_name("example")
