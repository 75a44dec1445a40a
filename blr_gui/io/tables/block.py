"""Which rows are the data: the longest run that fits the file's commonest kind of row."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise, takewhile

from blr_gui.io.tables.numbers import parse_number
from blr_gui.io.tables.rows import Row, values_in

SUMMARY = re.compile(r"\W*(?:(?:grand )?totals?|sum|mean|average|summe|gesamt|totaal|合計)\W*", re.IGNORECASE)
YEAR = re.compile(r"(?:1[89]|20)\d\d")
SPOILT = re.compile(r"(?:[a-z]{1,7}\.? )?\W*\d\S*(?: \S{1,3})?")
GAP_ROWS = 3  # how many rows of text may interrupt a block
NEAR = 10  # rows that show what those on one side of a gap are like


def weight(profile: str) -> float:
    """Rows of many values and little text say most about the table."""
    values = values_in(profile)
    return values**2 / (values + profile.count("t")) if values else 0


def template_of(rows: Sequence[Row]) -> str:
    """The profile of a typical data row; empty if no row holds a value."""
    counts = Counter(row.profile for row in rows if values_in(row.profile))
    weights = {profile: count * weight(profile) for profile, count in counts.items()}
    if not weights:
        return ""
    widths = [len(profile) for profile in weights]
    width = max(set(widths), key=lambda n: (sum(w for p, w in weights.items() if len(p) == n), n))
    alike = {profile.replace("m", "_"): 0.0 for profile in weights if len(profile) == width}
    for profile in weights:
        if len(profile) == width:
            alike[profile.replace("m", "_")] += weights[profile]
    template = "".join(
        max("nd_t", key=lambda kind: sum(w for p, w in alike.items() if p[column] == kind))
        for column in range(width)
    )
    return template if values_in(template) else max(alike, key=alike.__getitem__)


def under_values(profile: str, template: str) -> str:
    """The row's letters where the template has values, with t for a value of the wrong kind."""
    pairs = zip(profile.ljust(len(template), "_"), template, strict=False)
    return "".join("t" if kind + wanted in ("dn", "nd") else kind for kind, wanted in pairs if wanted in "nd")


def starts_as_data(profile: str, template: str) -> bool:
    """Whether a full row begins with three values, as one does whose readings are all marked as failed."""
    return len(profile) == len(template) and profile[:3] == template[:3] and values_in(profile[:3]) == 3


def fits(profile: str, template: str) -> bool:
    if starts_as_data(profile, template):
        return True
    cells = under_values(profile, template)
    return values_in(cells) > 0 and cells[0] != "t" and 2 * cells.count("t") <= len(cells)


def is_solid(row: Row, template: str) -> bool:
    """Whether the row is data beyond doubt, as a row at the edge of a block has to be."""
    spoilt, width = under_values(row.profile, template).count("t"), len(row.profile)
    is_wide = width >= len(template) > 4
    if is_wide and (4 * spoilt < values_in(template) or starts_as_data(row.profile, template)):
        return True
    if row.delimiter == " " and "t" not in template and width != len(template):
        return False
    return not spoilt and 2 * width > len(template.rstrip("_"))


def is_heading(row: Row, template: str) -> bool:
    cells = under_values(row.profile, template)
    return row.profile.count("t") >= min(2, len(template)) and 2 * cells.count("t") > len(cells)


def find_blocks(rows: Sequence[Row], template: str) -> list[range]:
    """The runs of data, as ranges of `rows`."""
    fitting = {profile: fits(profile, template) for profile in {row.profile for row in rows}}
    runs: list[list[int]] = []
    for index, row in enumerate(rows):
        if not fitting[row.profile]:
            continue
        if runs and (runs[-1][-1] == index - 1 or continues(rows, runs[-1], index, template)):
            runs[-1].append(index)
        else:
            runs.append([index])
    blocks = (trimmed(rows, run, template) for run in runs)
    return [block for block in blocks if block]


def continues(rows: Sequence[Row], run: list[int], index: int, template: str) -> bool:
    """Whether the rows between a run and `index` only interrupt it."""
    gap = rows[run[-1] + 1 : index]
    wordy = [row for row in gap if not row.is_blank]
    if changes_width([rows[each] for each in run[-NEAR:]], rows[index : index + NEAR], bool(wordy)):
        return False
    above = {row.text for row in rows[max(run[0] - 10, 0) : run[0]]}
    headings = [row for row in wordy if is_heading(row, template)]
    has_own_title = len(wordy) < len(gap) and not shapes(row.text for row in wordy) <= shapes(above)
    if not wordy or (headings and headings[-1].text in above and not has_own_title):
        return True
    if headings and len(template) > 1:
        has_heading = run[0] > 0 and is_heading(rows[run[0] - 1], template)
        return len(gap) == 1 and (len(run) >= 3 or (has_heading and values_in(template) == 1))
    return len(wordy) == len(gap) and (len(gap) <= GAP_ROWS or all(values_in(r.profile) for r in gap))


def changes_width(before: Sequence[Row], after: Sequence[Row], filled: bool) -> bool:
    """Whether no row on one side has as many cells as any on the other; or as many that are `filled`."""
    sides = (
        {len(row.profile.rstrip("_" * filled)) for row in side if values_in(row.profile)}
        for side in (before, [*takewhile(lambda row: values_in(row.profile), after)])
    )
    return set.isdisjoint(*sides)


def shapes(lines: Iterable[str]) -> set[str]:
    return {re.sub(r"\d+", "", line) for line in lines}


def trimmed(rows: Sequence[Row], run: list[int], template: str) -> range:
    """Without the titles, totals and footnotes that happen to hold values."""
    first, last = 0, len(run) - 1
    usual = {len(rows[index].profile) for index in run[len(run) // 2 :]}
    usual |= {*range(len(template.rstrip("t")), len(template) + 1)}  # only some rows may have remarks
    while first <= last and is_preamble(rows, run[first], template, usual):
        first += 1
    always_led = all(rows[index].profile[0] != "_" for index in run[first : first + NEAR][:-1])
    while last > first and is_footer(rows, run[last], run[last - 1], template, always_led):
        last -= 1
    if first > last:
        return range(0)
    start, stop = run[first], run[last] + 1
    if is_numeric_header(rows, range(start, stop), template):
        start += 1
    elif start > 1 and is_flawed(rows[start - 1], template) and is_heading(rows[start - 2], template):
        start -= 1
    return range(start, stop + (stop < len(rows) and is_flawed(rows[stop], template)))


def is_flawed(row: Row, template: str) -> bool:
    """Whether it is a data row whose first value is spoilt, as in “<0.01” or “about 5”."""
    if len(row.profile) != len(template) or under_values(row.profile, template).count("t") != 1:
        return False
    kinds = zip(row.cells, row.profile, template, strict=True)
    spoilt = next(cell for cell, kind, wanted in kinds if wanted in "nd" and kind not in wanted + "m_")
    return bool(SPOILT.fullmatch(spoilt)) and values_in(row.profile) > 0


def is_preamble(rows: Sequence[Row], index: int, template: str, widths: set[int]) -> bool:
    """A line of settings may be all numbers, but it has another number of cells than the data."""
    row, above = rows[index], rows[index - 1]
    under_heading = index > 0 and is_heading(above, template) and len(above.profile) >= len(row.profile)
    return not ((is_solid(row, template) and len(row.profile) in widths) or under_heading)


def is_footer(rows: Sequence[Row], index: int, previous: int, template: str, always_led: bool) -> bool:
    """`always_led` says that the data's rows have a first cell, which a total under dates lacks."""
    row = rows[index]
    if SUMMARY.fullmatch(next(filter(None, row.cells))) and row.cells[0] != rows[previous].cells[0]:
        return True
    if always_led and row.profile[0] == "_" and rows[previous].profile[0] == template[0] == "d":
        return True
    is_unfinished = values_in(row.profile) > 1 and template.startswith(row.profile)
    is_apart = previous < index - 1 or (row.delimiter == " " and not is_unfinished)
    return is_apart and not is_solid(row, template) and rows[previous].profile != row.profile


def is_numeric_header(rows: Sequence[Row], block: range, template: str) -> bool:
    """Whether the first row names its columns by numbers: years, or wavelengths beside an empty corner."""
    first, rest = rows[block[0]], [rows[index] for index in block[1:50] if not rows[index].is_blank]
    if not rest or (block[0] > 0 and is_heading(rows[block[0] - 1], template)):
        return False
    if first.profile[0] == "_" and all(row.profile[0] in "ndt" for row in rest):
        return True
    return is_labelled_scale(first, rest)


def is_labelled_scale(row: Row, below: Sequence[Row]) -> bool:
    """Whether it is like “Country, 1960, 1961” or “time, 0, 5, 10”, and the rows below are not."""
    return row.profile[0] in "t_" and is_scale(row) and 2 * sum(map(is_scale, below)) < len(below)


def is_scale(row: Row) -> bool:
    """Whether its numbers are years, evenly spaced, or a long run in order."""
    cells = [cell for cell, kind in zip(row.cells, row.profile, strict=False) if kind == "n"]
    if len(cells) > 1 and all(map(YEAR.fullmatch, cells)):
        return True
    values = [parse_number(cell, "," if "," in cell else ".") for cell in cells]
    steps = {round(b - a, 9) for a, b in pairwise(values)}
    in_order = len(cells) > 2 and (min(steps) > 0 or max(steps) < 0)
    return in_order and (len(steps) == 1 or len(cells) > NEAR)
