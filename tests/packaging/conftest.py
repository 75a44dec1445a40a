"""Checks of what is built. Their files are named check_*, so that only naming them runs them."""

import os
import subprocess
import sys
from contextlib import contextmanager

import pytest

pytest.register_assert_rewrite("tests.packaging.driving")


@contextmanager
def _running(*command, **options):
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@pytest.fixture(scope="session")
def display(tmp_path_factory):
    """A virtual screen on a free number, with a window manager to give windows the keyboard."""
    from tests.packaging.driving import poll

    if sys.platform != "linux":
        pytest.skip("the window is driven through X11")
    home = tmp_path_factory.mktemp("desktop")
    screen = ["-screen", "0", "1280x900x24", "-nolisten", "tcp", "-noreset"]
    with _running("Xvfb", "-displayfd", "1", *screen, stdout=subprocess.PIPE, text=True) as server:
        name = f":{int(server.stdout.readline())}"
        environment = {"DISPLAY": name, "HOME": str(home), "PATH": os.environ["PATH"]}
        with _running("openbox", "--startup", "touch ready", env=environment, cwd=home):
            poll((home / "ready").exists, "the window manager")
            yield name
