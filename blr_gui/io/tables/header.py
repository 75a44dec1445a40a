"""Which of the rows above the data names the columns, and the names that it gives."""

import re
from collections.abc import Sequence

from blr_gui.io.tables.block import is_scale
from blr_gui.io.tables.delimiter import DECLARATION
from blr_gui.io.tables.rows import IS_COMMENT, Row, cell_kind, split, values_in

REACH = 12  # rows above the data
RULE = re.compile(r"[-=_+|*~#:,;\s]*")
UNIT = re.compile(
    r"[\[(].*[\])]|\d{4} ?= ?100|.{0,5}[%°/²³^].{0,6}|deg.*|\d+[sdn]|(?:yy|dd|hh|mm[-/]).*|units?|"
    r"[kmµunhcMG]?(?:m|s|g|l|v|a|w|wh|hz|pa|j|n|k|c|f|bar|mol|ohm)|"
    r"sec(?:ond)?s?|min|h|hr|yr|mo|volts?|counts|pp[mbt]|psi|rpm|db|ft|in|utc|ts|rn|avg|smp|float|int|string",
    re.IGNORECASE,
)


def find_header(above: Sequence[Row], template: str) -> Row | None:
    return next(iter(best_headers(above, template)), None)


def best_headers(above: Sequence[Row], template: str) -> list[Row]:
    """The fullest, then the best fitting, then names before units. Of equals, the nearest comes first."""
    candidates: list[Row] = []
    is_next = True  # whether only headings lie between it and the data
    pairs = [row.profile.rstrip("_") == "tn" for row in reversed(above[-REACH - 1 :])] + [False]
    for distance, row in enumerate(reversed(above[-REACH:])):
        if RULE.fullmatch(row.text):
            if candidates and not row.text.strip(" \t,;#"):
                break
        elif pairs[distance] and (pairs[distance + 1] or (distance and len(template.rstrip("_")) == 2)):
            break  # a label and its value: the metadata begins
        elif values_in(row.profile) and any(
            are_names(header_cells(c, template), template) for c in candidates
        ):
            break  # the values of some settings, with their own names above
        elif could_head(row, template, is_next) and (row.profile or distance < 3):
            candidates.append(row)
        elif candidates and row.profile.count("_") == 0:
            break
        else:
            is_next = False
    merits = [merit(header_cells(row, template), template) for row in candidates]
    return [row for row, own in zip(candidates, merits, strict=True) if own == max(merits)]


def could_head(row: Row, template: str, is_next: bool) -> bool:
    cells = header_cells(row, template)
    if not cells or DECLARATION.fullmatch(row.text):
        return False
    if cells[0].endswith(("=", ":")) and not cells[-1].endswith(":"):  # a label and its value
        return False
    # Each of these is a sign of a line of settings, and one alone is borne only next to the data.
    is_misfit = misfit(cells, template) > 1 or len(cells) < len(template.rstrip("_t"))
    names_x = 2 * row.profile.count("d") > len(cells) or is_scale(row)
    if is_misfit + (not names_x and any(cell_kind(cell) in "nd" for cell in cells)) > is_next:
        return False
    if row.delimiter == " ":
        if any(re.search(r"\d=|^=$", cell) for cell in cells):  # a legend with as many words by chance
            return False
        may_skip_labels = re.fullmatch(r'".*|(?: {2,}\S+){3,} *', row.text)  # quoted, or indented
        fitting = len(template), len(template.rstrip("t"))  # a remark after the values needs no name
        return len(cells) in fitting or bool(may_skip_labels and len(cells) == len(template) - 1)
    if not row.profile:  # a comment has to fit closely, for most are prose
        return not is_misfit
    filled = len(template) - template.count("_")
    return len(cells) >= min(2, filled) and 2 * covered(cells, template) >= filled


def misfit(cells: Sequence[str], template: str) -> int:
    """By how many names it overshoots the data's cells, or stops short of their values."""
    names = max((place for place, cell in enumerate(cells, 1) if cell), default=0)
    return max(names - len(template), len(template.rstrip("_")) - len(cells), 0)


def covered(cells: Sequence[str], template: str) -> int:
    return sum(bool(cell) and kind != "_" for cell, kind in zip(cells, template, strict=False))


def merit(cells: Sequence[str], template: str) -> tuple[int, ...]:
    names = [cell for cell in cells if cell]
    are_words = all(cell_kind(name) == "t" for name in names)
    units = sum(bool(UNIT.fullmatch(name)) or name == "-" for name in names)
    are_units = units >= max(len(names) / 2, min(len(names), 2))
    return (
        covered(cells, template),
        misfit(cells, template) <= 1,
        not are_units,
        are_words,
        len(set(names[: len(template)])),
    )


def are_names(cells: Sequence[str], template: str) -> bool:
    """Whether they are words for all the columns, and not units."""
    count, *qualities, _ = merit(cells, template)
    return count == len(template) - template.count("_") and all(qualities)


def header_cells(row: Row, template: str) -> list[str]:
    marker = IS_COMMENT.match(row.text)
    is_name = marker and (row.text[0] == "%" or row.delimiter != " ") and len(row.cells[0]) == 1
    text = row.text[marker.end() :].lstrip("#") if marker and not is_name else row.text
    cells = split(text, row.delimiter)
    if row.delimiter == " ":
        ways = [*spaced_names(text, template), row.cells[1:] if marker else []]
    else:  # the names may be parted in another way than the values
        ways = [re.split(r"\s{2,}|[\t;,]", cells[0])] if len(cells) == 1 < len(template) - 1 else []
    return next((each for each in ways if len(each) == len(template)), cells)


def spaced_names(text: str, template: str) -> list[list[str]]:
    """The ways to cut a heading over aligned columns, where a space may also lie inside a name."""
    words = [word.removesuffix(",") for word in split(text, " ")]
    ways = [words, re.split(r"\s{2,}|\t", text.strip()), re.split(r"\s+(?![\[(])", text.strip())]
    if words and (words[0].endswith(":") or re.match(r"[^\w(\[\"]", words[0])):
        ways.insert(0, words[1:])
    if (stamp := template.find("dd")) >= 0:  # one name over a date and its time
        ways.append([*words[: stamp + 1], "", *words[stamp + 1 :]])
    return ways


def unique_names(cells: Sequence[str], width: int) -> list[str]:
    """Names that differ even when case is ignored. The first of a repeated name stays plain."""
    given = [" ".join(cell.split()) for cell in cells[:width]] + [""] * (width - len(cells))
    reserved = {name.casefold() for name in given}
    names: dict[str, str] = {}
    for position, cell in enumerate(given, 1):
        name = stem = cell or f"Column {position}"
        copy = 1
        while name.casefold() in names or (name != cell and name.casefold() in reserved):
            copy += 1
            name = f"{stem} ({copy})"
        names[name.casefold()] = name
    return list(names.values())
