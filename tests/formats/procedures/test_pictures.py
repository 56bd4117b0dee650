import io
from pathlib import Path

import docx.image.image
import pytest
from PIL import ExifTags, Image

from marshal_core.formats.procedures.pictures import as_picture, kept_name
from marshal_core.model.errors import FileError

PATH = Path("photo.jpg")


def saved(kind="JPEG", mode="RGB", **options):
    """A picture 64 wide and 32 high, whose top left corner alone is dark."""
    image = Image.new("RGB", (64, 32), "white")
    image.paste("black", (0, 0, 16, 16))
    image.convert(mode).save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def shown(data):
    """The size and the dark corner that a program sees which knows nothing of a camera's notes."""
    picture = as_picture(PATH, data)
    image, in_word = Image.open(io.BytesIO(picture.data)), docx.image.image.Image.from_blob(picture.data)
    assert not image.getexif()
    assert image.mode == "RGB"
    assert image.size == (picture.width, picture.height) == (in_word.px_width, in_word.px_height)
    corners = image.convert("L").resize((2, 2)).tobytes()
    return image.size, ("top left", "top right", "bottom left", "bottom right")[corners.index(min(corners))]


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
@pytest.mark.parametrize(
    ("orientation", "corner"), [*enumerate(["top left", "top right", "bottom right", "bottom left"] * 2, 1)]
)
def test_a_cameras_picture_is_upright_and_without_its_notes(kind, orientation, corner):
    (notes := Image.Exif()).update({ExifTags.Base.Orientation: orientation, ExifTags.Base.Artist: "Bo"})
    assert shown(saved(kind, exif=notes)) == ((32, 64) if orientation > 4 else (64, 32), corner)


def test_any_jpeg_is_accepted():
    plain = saved()
    bare = plain[:2] + plain[4 + int.from_bytes(plain[4:6]) :]
    with_preview = saved("MPO", save_all=True, append_images=[Image.new("RGB", (8, 8))])
    for data in (bare, with_preview, saved(mode="CMYK"), saved(progressive=True)):
        assert shown(data) == ((64, 32), "top left")
        assert kept_name(PATH, data).endswith(".jpg")
    assert as_picture(PATH, plain).data == plain


@pytest.mark.parametrize("data", [b"", b"\xff\xd8\xff", saved("TIFF"), b"<svg/>"], ids=len)
def test_what_is_no_picture_is_refused(data):
    with pytest.raises(FileError, match="not a PNG"):
        kept_name(PATH, data)
