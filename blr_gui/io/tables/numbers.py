"""The spellings of a number."""

import math
import re
from collections.abc import Sequence
from decimal import Decimal

CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥￥₹₩₽₺₪円]|EUR|USD|GBP|CHF|JPY|kr\.?|zł|Kč)"
FOOTNOTE = r"(?:[*#†‡]{1,3})"
DRESSED = re.compile(
    rf"(?P<open>\()?(?P<before>[-+])? ?(?:{CURRENCY} ?)?(?P<inner>[-+(])? ?"
    rf"(?P<digits>[.,]?\d(?:[\d.,' ]*[\d.,])?(?:[eEdD][-+]\d+|[eE]\d+)?)"
    rf"(?P<after>-)? ?(?P<close>\))? ?(?:{CURRENCY}|[%‰])?(?P<end>\))?"
    rf"(?: ?(?:C[Rr]|(?P<debit>D[Rr])))?{FOOTNOTE}?"
)
PLAIN = {mark: re.compile(rf"[-+]?(?:\d+(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?") for mark in ".,"}
GROUPED = {
    mark: re.compile(rf"[1-9]\d{{0,2}}(?:(?:,\d\d)*[{other}' ]\d{{3}})+(?:[{mark}]\d*)?")
    for mark, other in (".,", ",.")
}
INFINITY = re.compile(r"[-+]?(?:inf|infinity|∞|1\.#inf\d*)", re.IGNORECASE)
UNIT = re.compile(r".*(?:\d |\d(?=[°µ%])|\d[.,]\d+(?=\D+$))([^\W\d][\w/²³]{0,7}|° ?[CF]?|%[^\W\d]{1,3})")
TYPOGRAPHY = str.maketrans("−–‒‐－\u00a0\u202f\u2009’０１２３４５６７８９．，＋％", "-----   '0123456789.,+%")
DASHES = frozenset("-–—−")
NIL = re.compile(rf"{CURRENCY} *[-–—−]|[-–—−] *{CURRENCY}")
AMOUNT = re.compile(rf"{CURRENCY}|^\(.*\)$")
TO_THE_CENT = re.compile(r"\d[,.' ]\d{3}(?:[.,]\d\d)?$")
LONGEST = 400  # characters of a value, enough for any float in full; the patterns are slow on far more
OTHER_MARK = {".": ",", ",": "."}


def parse_number(cell: str, decimal: str) -> float:
    """The value of a cell with this decimal mark, or NaN."""
    if len(cell) > LONGEST:
        return math.nan
    if PLAIN[decimal].fullmatch(cell):
        return float(cell.replace(",", "."))
    cell = cell.translate(TYPOGRAPHY).removeprefix("'")
    if INFINITY.fullmatch(cell):
        return math.inf
    if not (found := DRESSED.fullmatch(cell)):
        return 0.0 if NIL.fullmatch(cell) else math.nan
    signs = "".join(filter(None, found.group("open", "before", "inner", "after", "close", "end")))
    signs += "-" if found["debit"] else ""
    if signs not in ("", "+", "-", "()"):
        return math.nan
    return (1 if signs in "+" else -1) * magnitude(found["digits"], decimal)


def magnitude(digits: str, decimal: str) -> float:
    if GROUPED[decimal].fullmatch(digits):
        digits = re.sub(f"[{OTHER_MARK[decimal]}' ]", "", digits)
    digits = digits.lower().replace("d", "e")
    return float(digits.replace(",", ".")) if PLAIN[decimal].fullmatch(digits) else math.nan


def is_number(cell: str, marks: str = ".,") -> bool:
    return any(not math.isnan(parse_number(cell, mark)) for mark in marks)


def are_amounts(cells: Sequence[str], decimal: str) -> bool:
    """Whether they are written as in accounts, or in thousands to the cent, with no zero but as a dash."""
    numbers = [cell for cell in cells if not PLAIN[decimal].fullmatch(cell) and is_number(cell, decimal)]
    if not (any(map(AMOUNT.search, numbers)) or (numbers and all(map(TO_THE_CENT.search, numbers)))):
        return False
    return not any("0" in cell and parse_number(cell, decimal) == 0 for cell in cells)


def is_rounded(cell: str, decimal: str) -> bool:
    """Whether a number, written out with no exponent, has digits that a float can't give back."""
    if not 15 < len(cell) <= LONGEST:
        return False
    digits = re.sub(f"[{OTHER_MARK[decimal]}' ]", "", cell).replace(",", ".")
    if not re.fullmatch(r"[-+]?\d{9,}(?:\.\d+)?", digits):
        return False
    return Decimal(digits) not in (Decimal(float(digits)), Decimal(repr(float(digits))))


def has_footnote(cell: str) -> bool:
    return bool(re.search(f"{FOOTNOTE}$", cell)) and is_number(cell)


def unit_of(cell: str) -> str:
    """The "kWh" of "12 kWh"."""
    found = len(cell) <= LONGEST and UNIT.fullmatch(cell)
    return found[1] if found else ""
