"""The largest tables that are read."""

from blr_gui.core.errors import InputError

MAX_BYTES = 4 * 2**30
MAX_ROWS = 50_000_000
MAX_COLUMNS = 16_384
MAX_UNPACKED_BYTES = 2**29
MAX_SHEET_CELLS = 50_000_000


def check(count: float, limit: int, things: str) -> None:
    if count > limit:
        raise InputError(f"The table has more than {limit:,} {things}, which is the limit.")


def check_size(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise InputError(f"{what} is {size / 2**20:,.0f} MiB, past the limit of {limit / 2**20:,.0f} MiB.")
