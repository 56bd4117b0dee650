"""What PyInstaller would collect and the bundle does without."""

from __future__ import annotations

import re
from fnmatch import fnmatch
from pathlib import PurePath

# Fast Downward and readline are under the GPL. The rest are only tools, or ways to the hub that go unused.
EXCLUDED_MODULES = [
    *("up_fast_downward", "fast_downward", "readline"),
    *("hf_xet", "huggingface_hub.cli", "onnxruntime.transformers"),
    *("_pytest", "grpc_tools", "mypy", "pip", "pytest", "setuptools", "tkinter"),
]

# Qt is let in by name, so that no module that is only under the GPL can slip in. These are under the LGPL.
QT_MODULES = {
    *("Core", "DBus", "Gui", "Network", "OpenGL", "OpenGLWidgets", "PrintSupport", "Svg", "Widgets"),
    *("WaylandClient", "WlShellIntegration", "XcbQpa"),
}
QT_PLUGINS = {
    *("qxcb", "qwayland", "qoffscreen", "qwindows", "qcocoa", "qmodernwindowsstyle", "qmacstyle"),
    *("qsvg", "qsvgicon", "qjpeg", "qgif", "qico", "qwebp", "qtiff", "qxdgdesktopportal"),
    *("composeplatforminputcontextplugin", "ibusplatforminputcontextplugin", "xdg-shell", "bradient"),
}
_QT_MODULE = re.compile(r"(?:^|/)(?:lib)?Qt6?([A-Z3]\w*)\.")

# Linux's other libraries are on every desktop, and have to match its drivers and settings.
SYSTEM_LIBRARIES = [
    *(f"libxcb-{name}.*" for name in ("cursor", "icccm", "image", "keysyms", "render-util", "util")),
    *(f"lib{name}.*" for name in ("bz2", "crypto", "ffi", "lzma", "sqlite3", "ssl")),
]

_UNUSED = [
    *("torch/include/*", "torch/test/*", "torch/share/*", "PySide6/*translations/*", "*.pyi"),
    *("numba/np/ufunc/omppool.*", "numba/np/ufunc/tbbpool.*"),
]


def is_wanted(destination: str) -> bool:
    path = PurePath(destination)
    name = path.as_posix()
    if name.startswith("PySide6/") and "plugins" in path.parts:
        return path.stem.removeprefix("lib") in QT_PLUGINS
    if (name.startswith("PySide6/") or len(path.parts) == 1) and (module := _QT_MODULE.search(name)):
        return module[1] in QT_MODULES
    if name.startswith("marshal_core/"):  # Its stubs are read, to load what each package exports.
        return True
    if name.startswith("torch/bin/"):
        return path.stem == "torch_shm_manager" or path.suffix == ".dll"
    return not any(fnmatch(name, pattern) for pattern in _UNUSED)
