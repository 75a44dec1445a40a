"""`pip install` outside the checkout, from a wheel and from a git URL, which takes the last commit.

The older Python has the lowest releases of numpy, pandas and the rest that pip may choose.
"""

import os
import shutil
import subprocess
import sys

import pytest

from tests.packaging.driving import ROOT, check_command_line, japanese_csv, run, window

PACKAGING = ROOT / "resources" / "packaging"
CONSTRAINTS = {"3.11": PACKAGING / "oldest.txt", "3.13": PACKAGING / "constraints.txt"}


def find_python(version):
    """On the path, or behind pyenv's stand-in for it."""
    if python := shutil.which(f"python{version}"):
        command = [python, "-c", "import ensurepip, sys; print(sys.executable)"]
        environment = os.environ | {"PYENV_VERSION": version}
        found = subprocess.run(command, env=environment, capture_output=True, text=True)
        if found.returncode == 0:
            return found.stdout.strip()
    return pytest.skip(f"Python {version} is not installed")


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module", params=CONSTRAINTS)
def environment(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("environment")
    run(find_python(request.param), "-m", "venv", folder)
    shutil.copyfile(CONSTRAINTS[request.param], folder / "constraints.txt")
    yield folder
    shutil.rmtree(folder)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_install(environment, source, wheel, display, tmp_path):
    programs, requirement = environment / "bin", wheel if source == "wheel" else f"git+{ROOT.as_uri()}"
    run(programs / "pip", "uninstall", "--yes", "blr-gui", cwd=tmp_path)
    run(
        programs / "pip",
        "install",
        "--no-compile",
        "--constraint",
        environment / "constraints.txt",
        requirement,
        cwd=tmp_path,
    )

    resources = next(environment.glob("lib/*/site-packages/blr_gui/resources"))
    assert {path.name for path in resources.iterdir()} == {"icons", "examples", "desktop"}
    assert (resources / "icons" / "blr-explorer.svg").is_file()
    check_command_line(programs / "blr", japanese_csv(tmp_path))
    with window(programs / "blr-gui", display, tmp_path) as opened:
        opened.open_example("Mauna Loa CO₂")
