"""The icons and examples that ship with the program."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]

# A wheel and the bundle carry them inside the package; a checkout keeps them beside it.
RESOURCES = _PACKAGE / "resources" if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent / "resources"
