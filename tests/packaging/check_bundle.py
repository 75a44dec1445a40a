"""The bundle that `make app` built, unpacked from its archive somewhere else."""

import configparser
import os
import shutil
import sys
import time

import pytest

from blr_gui import __version__
from blr_gui.ui.drawer.drawer import PANELS
from tests.packaging.driving import ROOT, check_command_line, japanese_csv, run, run_bare, window, workbook

EXE = ".exe" if sys.platform == "win32" else ""
linux = pytest.mark.skipif(sys.platform != "linux", reason="for Linux desktops")


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    archives = list((ROOT / "dist").glob(f"blr-explorer-{__version__}-*"))
    assert len(archives) == 1, "run `make app` first"
    folder = tmp_path_factory.mktemp("bundle") / "moved 移動"
    shutil.unpack_archive(archives[0], folder, **({} if EXE else {"filter": "tar"}))
    yield next(folder.iterdir())
    shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture
def programs(bundle):
    return bundle / "Contents" / "MacOS" if sys.platform == "darwin" else bundle


def test_size(bundle):
    assert sum(path.lstat().st_size for path in bundle.rglob("*") if not path.is_dir()) <= 300e6


def test_contents(bundle):
    names = {path.name for path in bundle.rglob("*")}
    for folder in ("icons", "examples", "desktop"):
        assert {path.name for path in (ROOT / "resources" / folder).iterdir()} <= names
    assert any("qsvgicon" in name for name in names)
    assert not names & {"pytest", "sklearn", "statsmodels", "mypy", "libgtk-3.so.0", "libreadline.so.8"}


def test_notices(bundle):
    text = next(bundle.rglob("THIRD-PARTY-NOTICES.txt")).read_text(encoding="utf-8").lower()
    for name in ("gnu lesser general public license", "python software foundation", "openblas", "pandas"):
        assert name in text
    for name in ("harfbuzz", "pcre2", "unicode, inc. license agreement", "crates: calamine", "quick-xml 0."):
        assert name in text


@linux
def test_it_carries_what_desktops_lack(bundle):
    notices = (bundle / "THIRD-PARTY-NOTICES.txt").read_text(encoding="utf-8")
    for name in ("xcb-cursor", "xcb-icccm", "xcb-keysyms", "xcb-image", "xcb-render-util", "xkbcommon-x11"):
        assert any(bundle.rglob(f"lib{name}.so.*"))
        assert f"lib{name}.so" in notices
    for plugin in ("qxcb", "qwayland", "qoffscreen", "qxdgdesktopportal", "ibusplatforminputcontextplugin"):
        assert any(bundle.rglob(f"lib{plugin}.so"))


@linux
def test_desktop_entry(bundle, tmp_path):
    run(bundle / "add-to-menu.sh", env={"PATH": os.defpath, "XDG_DATA_HOME": str(tmp_path)})
    entry = (tmp_path / "applications" / "blr-explorer.desktop").read_text(encoding="utf-8")
    assert f'Exec="{bundle}/blr-explorer" %f' in entry
    assert "*.blr" in (tmp_path / "mime" / "packages" / "blr-explorer.xml").read_text(encoding="utf-8")


@pytest.mark.parametrize("table", [japanese_csv, workbook])
def test_command_line(programs, tmp_path, table):
    check_command_line(programs / f"blr{EXE}", table(tmp_path))


def test_the_windowed_program_starts(programs, tmp_path):
    run_bare(tmp_path, programs / f"blr-explorer{EXE}", "--version")


def test_the_window_loads_an_example(bundle, display, tmp_path):
    with window(bundle / "blr-explorer", display, tmp_path) as opened:
        opened.open_example("Mauna Loa CO₂")


@pytest.mark.parametrize("panel", PANELS)
def test_each_panel_opens(bundle, display, tmp_path, panel):
    """The window reopens its last panel after the first fit, and on closing records the one that is open."""
    file = tmp_path / "blr-explorer" / "settings.ini"
    file.parent.mkdir()
    for seconds in (2, 6, 20, 60):  # nothing outside shows when the panel is up: allow longer until it was
        file.write_text(f"[General]\npanel={panel}\n")
        with window(bundle / "blr-explorer", display, tmp_path, workbook(tmp_path), "--x=1", "--y=2"):
            time.sleep(seconds)
        settings = configparser.RawConfigParser()
        settings.read(file, encoding="utf-8")
        if settings["General"]["panel"] == panel:
            return
    pytest.fail("the panel never opened")
