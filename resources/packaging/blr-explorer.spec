"""The bundle for Linux, Windows and macOS. bundle.py runs this, after drawing the icons into `workpath`."""

import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

sys.path.append(SPECPATH)
from notices import notices
from trim import EXCLUDED_MODULES, trim

HERE, WORK = Path(SPECPATH), Path(workpath)
ICON = {"win32": str(WORK / "blr-explorer.ico"), "darwin": str(WORK / "blr-explorer.icns")}.get(sys.platform)

analysis = Analysis(
    [str(HERE / "start.py")],
    datas=collect_data_files("blr_gui"),
    # Commands, panels and export writers are imported by name.
    hiddenimports=collect_submodules("blr_gui", on_error="raise"),
    excludes=EXCLUDED_MODULES,
    optimize=2,  # no docstrings
)
files = trim(analysis.binaries + analysis.datas)
notice = WORK / "THIRD-PARTY-NOTICES.txt"
notice.write_text(notices(source for _, source, kind in files if kind == "BINARY"), encoding="utf-8")
if sys.platform == "darwin":  # an .app is signed, so nothing can be added to it afterwards
    files.append((notice.name, str(notice), "DATA"))

# A windowed program has no standard output on Windows, so `blr` is an executable of its own.
# Linux knows no such difference, and there a link saves a second copy of every module.
consoles = {"blr-explorer": False} if sys.platform == "linux" else {"blr": True, "blr-explorer": False}
modules = PYZ(analysis.pure)
executables = [
    EXE(modules, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=ICON, upx=False)
    for name, console in consoles.items()
]
folder = COLLECT(*executables, files, name="blr-explorer", upx=False)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="BLR Explorer.app",
        icon=ICON,
        bundle_identifier="org.blr-explorer.app",
        version=version("blr-gui"),
        info_plist={
            "CFBundleExecutable": "blr-explorer",
            "LSBackgroundOnly": False,
            "NSHighResolutionCapable": True,
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "BLR Explorer project",
                    "CFBundleTypeRole": "Editor",
                    "LSHandlerRank": "Owner",
                    "LSItemContentTypes": ["org.blr-explorer.project"],
                },
                {
                    "CFBundleTypeName": "Table",
                    "CFBundleTypeRole": "Viewer",
                    "LSHandlerRank": "Alternate",
                    "LSItemContentTypes": ["public.delimited-values-text", "public.spreadsheet"],
                },
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": "org.blr-explorer.project",
                    "UTTypeDescription": "BLR Explorer project",
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["blr"]},
                }
            ],
        },
    )
