"""PyInstaller's recipe for Linux, Windows and macOS. bundle.py runs it, and finishes the result."""

import secrets
import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata
from up_aries.solver import _find_executable

from marshal_core import kernels
from marshal_core.text import encoder

sys.path.insert(0, SPECPATH)
import contents
import icons
import licences

work = Path(workpath)
(work / "build").write_text(secrets.token_hex(8), "ascii")

found = Analysis(
    [str(Path(SPECPATH, "launch.py"))],
    pathex=[SPECPATH],
    binaries=[(_find_executable(), "up_aries/bin")],
    datas=[
        *collect_data_files("marshal_app"),
        *collect_data_files("marshal_core"),  # with the stubs that list each package's exports
        # The kernels' cache files are named by a digest of these.
        *(
            (str(Path(kernels.__file__).parent / name), str(Path("marshal_core", name).parent))
            for name in kernels.SOURCES
        ),
        *collect_data_files("marshal_resources"),
        *collect_data_files("chardet"),
        *collect_data_files("spellchecker", includes=["resources/en.json.gz"]),
        *collect_data_files("symspellpy", includes=["frequency_dictionary_en_*.txt"]),
        *collect_data_files("lemminflect"),
        *collect_data_files("pint", includes=["*.txt"]),
        *(
            (str(encoder.installed_folder() / file.name), f"marshal_core/text/{encoder.BUNDLED.name}")
            for file in encoder.FILES
        ),
        # Some packages look their own version up as they load. torch's has paths too long for Windows.
        *(entry for entry in copy_metadata("marshal-assistant", recursive=True) if entry[1][:6] != "torch-"),
        (str(work / "build"), "kernels"),
    ],
    # These are imported by name, or by compiled code.
    hiddenimports=[
        "bundled_kernels",
        "spellchecker",
        "symspellpy",
        *collect_submodules("marshal_app.cli.commands"),
        *collect_submodules("marshal_core"),
        *collect_submodules("unified_planning.engines"),
        *collect_submodules("chardet"),
        *collect_submodules("msgspec"),
        *collect_submodules("rapidfuzz"),
    ],
    excludes=contents.EXCLUDED_MODULES,
    # python-docx reaches its templates through folders that hold nothing but code.
    module_collection_mode={"docx": "pyz+py"},
)
if sys.platform == "linux":
    found.exclude_system_libraries(contents.SYSTEM_LIBRARIES)
files = [entry for entry in (*found.binaries, *found.datas) if contents.is_wanted(entry[0])]

notices = work / "licences"
licences.write(licences.components([entry[1] for entry in (*files, *found.pure) if entry[1]]), notices)
files += Tree(str(notices), prefix="licences")

code = PYZ(found.pure)
icon = {"win32": "marshal.ico", "darwin": "marshal.icns"}.get(sys.platform)
icon = icon and str(icons.draw(work / icon, 256))
programs = [
    EXE(
        code,
        found.scripts,
        [("X utf8", None, "OPTION")],
        exclude_binaries=True,
        name=name,
        console=console,
        icon=icon,
    )
    for name, console in (("marshal-desktop", False), ("marshal", True))
]
folder = COLLECT(*programs, files, name="marshal")

if sys.platform == "darwin":
    documents = {"CFBundleTypeName": "Ontology or procedure", "CFBundleTypeRole": "Editor"}
    documents["CFBundleTypeExtensions"] = ["pddl", "hddl", "ttl", "nt", "rdf", "owl", "jsonld", "owx", "ofn", "omn", "obo", "procedure"]
    BUNDLE(
        folder,
        name="Marshal.app",
        icon=icon,
        version=version("marshal-assistant"),
        info_plist={
            "CFBundleExecutable": "marshal-desktop",
            "CFBundleDocumentTypes": [documents],
            "LSBackgroundOnly": False,
        },
    )
