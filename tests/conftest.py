import os
import shlex

import pytest
from hypothesis import settings

from blr_gui import cli
from tests.benchmarks.harness import SHARED

os.environ["QT_QPA_PLATFORM"] = "offscreen"

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


@pytest.fixture
def shared():
    """The folder of reference data that belongs to others, and so lies outside the project."""
    if not SHARED.is_dir():
        pytest.skip("the reference data in ../shared/data is absent")
    return SHARED


@pytest.fixture
def blr(capsys):
    def run(line, code=0):
        returned, printed = cli.main(shlex.split(line)), capsys.readouterr()
        assert returned == code, printed.err
        return printed

    return run
