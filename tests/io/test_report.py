import re

import pytest

from blr_gui.analysis.fit import analyse
from blr_gui.io.export.formats import export
from blr_gui.io.export.subject import Subject
from tests.io.pages import Page
from tests.jobs import opened, with_columns
from tests.projects import project_of

pytestmark = pytest.mark.usefixtures("qapp")

LINE = project_of([1, 2, 3, 4, 5], [1.1, 1.9, 3.2, 3.9, 5.1], "polynomial:1", alpha=0.0).with_display(
    level=0.95
)


def written(project, path):
    fit = analyse(project).leading
    export(Subject(fit.posterior, fit), path, "report")
    return path


def test_it_runs_from_the_answer_through_the_users_questions_to_the_methods(tmp_path):
    project = LINE.with_questions(predict="3", readings="serum: 3.04").with_picture(title="A <b>line")
    page = Page(written(project, tmp_path / "r.html"))
    assert page.headings == ["A <b>line", "Predictions", "Readings", "Checks", "Details", "Methods"]
    assert page.text.index("y rises by 1.00 (0.84 to 1.16)") < page.text.index("Predictions")
    assert ["3", "3.04", "2.50", "3.58", "2.82", "3.26"] in page.rows
    assert ["serum", "3.04", "1", "3.00"] in [row[:4] for row in page.rows]
    for words in ("5 observations", "a linear term", "The prior was flat", "95% posterior", "leave-one-out"):
        assert words in page.text.rpartition("Methods")[2]


def test_a_question_that_cannot_be_read_says_why(tmp_path):
    assert (
        "“four” is not a number"
        in Page(written(LINE.with_questions(predict="four"), tmp_path / "r.html")).text
    )


def pages_in(path):
    return len(re.findall(rb"/Type /Page\b", path.read_bytes()))


def test_the_seat_belt_report_is_one_page_and_a_long_one_has_more(tmp_path):
    belts = with_columns(opened(tmp_path, "Seatbelts"), ["rownames", "law"], "drivers")
    assert pages_in(written(belts, tmp_path / "belts.pdf")) == 1
    long = LINE.with_questions(predict="\n".join(map(str, range(50))))
    assert pages_in(written(long, tmp_path / "long.pdf")) == 2
