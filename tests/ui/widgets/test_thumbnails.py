import os
import shutil
import sys

import pytest
from PySide6.QtCore import QSize

from marshal_app.ui.widgets.thumbnails import read_thumbnail
from marshal_resources import example_folder


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere a file's name is always Unicode.")
def test_a_picture_is_read_under_a_name_in_a_legacy_encoding(qapp, tmp_path):
    picture = example_folder() / "procedures/pictures/pump_bolt_order.png"
    copy = shutil.copy(picture, tmp_path / os.fsdecode(b"d\xe9tail.png"))
    thumbnail = read_thumbnail(copy, QSize(50, 50), 2)
    assert max(thumbnail.width(), thumbnail.height()) == 100
