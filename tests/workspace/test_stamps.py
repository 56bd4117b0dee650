import os
import subprocess
import sys

import pytest


@pytest.mark.skipif(sys.platform == "win32", reason="Windows takes its time zone from no variable.")
def test_a_stamp_has_the_users_own_day_and_its_offset():
    code = "from marshal_core.workspace.stamps import stamp; print(stamp().when)"
    when = subprocess.check_output([sys.executable, "-c", code], env=os.environ | {"TZ": "PST8"}, text=True)
    assert when.endswith("-08:00\n")
