"""What replacing a file takes on each system: its permissions, its folder's record, and retries."""

import os
import shutil
import stat
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

_WRITABLE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
# On Windows a virus scanner or a preview pane holds a file for a moment, and nothing can replace it then.
PAUSES = (0.01, 0.05, 0.15, 0.3, 0.5, 1) if sys.platform == "win32" else ()


def is_read_only(path: Path) -> bool:
    """Whether it must not be written. The mode counts even for a user who could override it."""
    # Windows marks Documents, Desktop and Downloads so, and means only that they have icons.
    if sys.platform == "win32" and path.is_dir():
        return False
    return not (os.access(path, os.W_OK) and path.stat().st_mode & _WRITABLE)


def with_retries(act: Callable[[], object]) -> None:
    """Rename or remove a file, and try again for two seconds where another program may be holding it."""
    for pause in PAUSES:
        with suppress(PermissionError):
            act()
            return
        time.sleep(pause)
    act()


def reason(error: OSError) -> str:
    """Why a write failed, as a sentence."""
    is_held = bool(PAUSES) and isinstance(error, PermissionError)
    advice = " If another program has it open, close it there." if is_held else ""
    return f"{str(error.strerror).rstrip('.')}.{advice}"


def copy_permissions(source: Path, target: Path) -> None:
    """Give a file another's mode, group and access list, as far as this user and file system may."""
    with suppress(OSError):
        if sys.platform == "win32":
            _copy_access_list(source, target)
        else:
            os.chown(target, -1, source.stat().st_gid)
    shutil.copymode(source, target)
    if sys.platform == "linux":
        with suppress(OSError):
            os.setxattr(target, name := "system.posix_acl_access", os.getxattr(source, name))


def sync_folder(folder: Path) -> None:
    """Have the folder's new names outlast a power cut. Windows and some shares cannot open a folder."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


if sys.platform == "win32":
    import ctypes

    def _copy_access_list(source: Path, target: Path) -> None:
        security, size, access_list = ctypes.windll.advapi32, ctypes.c_ulong(), 4
        security.GetFileSecurityW(str(source), access_list, None, 0, ctypes.byref(size))
        descriptor = ctypes.create_string_buffer(size.value)
        if security.GetFileSecurityW(str(source), access_list, descriptor, size, ctypes.byref(size)):
            security.SetFileSecurityW(str(target), access_list, descriptor)
