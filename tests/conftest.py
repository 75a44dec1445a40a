import os
import re
import shlex
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from blr_gui import cli
from tests.benchmarks.harness import SHARED

os.environ["QT_QPA_PLATFORM"] = "offscreen"
if sys.platform == "win32":  # where Qt's offscreen platform knows of no fonts
    os.environ.setdefault("QT_QPA_FONTDIR", str(Path(os.environ["WINDIR"], "Fonts")))

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


@pytest.fixture
def shared():
    """The folder of reference data that belongs to others, and so lies outside the project."""
    if not SHARED.parent.is_dir():
        pytest.skip("the reference data in ../shared is absent")
    return SHARED


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """Where that folder is there, no test that needs it may be skipped for the lack of any of it."""
    report = yield
    lacking = report.skipped and re.search("shared|empty parameter set", str(report.longrepr[2:]))
    if lacking and SHARED.parent.is_dir():
        report.outcome, report.longrepr = (
            "failed",
            f"Skipped, though ../shared is there: {report.longrepr[2]}",
        )
    return report


@pytest.fixture
def blr(capsys):
    def run(line, code=0):
        returned, printed = cli.main(shlex.split(line.replace(os.sep, "/"))), capsys.readouterr()
        assert returned == code, printed.err
        return printed

    return run
