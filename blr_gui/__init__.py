"""BLR Explorer: Bayesian linear regression. Start with `fit`, `read_table` and `load`."""

from typing import TYPE_CHECKING, Any

from blr_gui.core.errors import InputError

if TYPE_CHECKING:
    from blr_gui.api import Result, fit, load, read_table

__all__ = ["InputError", "Result", "fit", "load", "read_table"]
__version__ = "1.0.0"
NAME = "BLR Explorer"


def __getattr__(name: str) -> Any:
    """The API is imported on first use, so that the window can open before pandas and scipy load."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from blr_gui import api

    return getattr(api, name)
