"""Tables written in random conventions come back as they were."""

import contextlib
import csv
import datetime
import io

from hypothesis import given
from hypothesis import strategies as st

from blr_gui.core.errors import InputError
from blr_gui.io.tables.options import Pasted
from blr_gui.io.tables.reader import read

NAMES = ["When", "Länge (µm)", "Site"]
DATES = ["%Y-%m-%dT%H:%M", "%d.%m.%Y %H:%M:%S", "%d/%m/%Y %H:%M", "%m/%d/%Y %I:%M %p", "%d %b %Y %H:%M"]
ROWS = st.tuples(
    st.integers(0, 10**7).map(lambda n: datetime.datetime(2000, 1, 1) + datetime.timedelta(minutes=n)),
    st.none() | st.integers(-(10**8), 10**8).map(lambda n: n / 4),
    st.sampled_from(["Köln", "New York", "a, b", 'the "old" one']),
)
# It has a day above 12 and two decimals, so the table is never ambiguous.
TELLING_ROW = (datetime.datetime(2010, 3, 25, 14, 30), 1234.25, "Ulm")


@given(
    rows=st.lists(ROWS, max_size=12),
    delimiter=st.sampled_from(",;\t|"),
    marks=st.sampled_from([("", "."), (",", "."), ("", ","), (".", ","), ("\u00a0", ","), ("'", ".")]),
    date=st.sampled_from(DATES),
    missing=st.sampled_from(["", "NA", ".", "***", "#N/A"]),
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    above=st.sampled_from([[], ["Survey 2020"], ["# made by us", "Stations: 3", ""]]),
    below=st.sampled_from([[], ["", "Source: our office, 2021"]]),
)
def test_a_table_survives_any_convention(
    tmp_path_factory, rows, delimiter, marks, date, missing, newline, encoding, above, below
):
    rows = [*rows, TELLING_ROW]
    spelling = str.maketrans(dict(zip(",.", marks, strict=True)))
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
    writer.writerow(NAMES)
    for when, value, site in rows:
        number = missing if value is None else f"{value:,.2f}".translate(spelling)
        writer.writerow([when.strftime(date), number, site])
    path = tmp_path_factory.getbasetemp() / "round_trip.csv"
    path.write_text("\n".join([*above, *text.getvalue().splitlines(), *below]), encoding, newline=newline)

    reading = read(path)

    frame = reading.frame.astype(object).where(reading.frame.notna(), None)
    assert list(frame) == NAMES
    assert list(frame.itertuples(index=False, name=None)) == rows
    assert reading.doubts == ()


@given(st.lists(st.sampled_from([*'12,;.\t "#-:/%e\r\n\n\n', "x", "NA", "2020-01-01", "\0"]), max_size=40))
def test_any_text_is_read_or_refused(pieces):
    with contextlib.suppress(InputError):
        assert len(read(Pasted("".join(pieces))).frame) > 0
