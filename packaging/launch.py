"""Where both of the bundle's programs start, and every background process of theirs."""

import multiprocessing
import os
import sys
from pathlib import Path

from marshal_app.__main__ import desktop, main, silence_missing_streams

silence_missing_streams()

# The kernels were compiled for any processor of this family. See bundled_kernels.py.
os.environ["NUMBA_CPU_NAME"] = "generic"
os.environ.setdefault("NUMBA_CACHE_LOCATOR_CLASSES", "bundled_kernels.UsersCopy,bundled_kernels.Shipped")

# git and the desktop's viewers must not load the bundle's libraries. Our own processes find them anew.
if sys.platform == "linux":
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"
    del os.environ["LD_LIBRARY_PATH"], os.environ["QT_PLUGIN_PATH"]
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = original

multiprocessing.freeze_support()
sys.exit(desktop() if Path(sys.executable).stem == "marshal-desktop" else main())
