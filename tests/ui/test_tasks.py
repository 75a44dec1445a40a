import threading

from PySide6.QtCore import QObject

from blr_gui.core.errors import InputError
from blr_gui.ui.state.tasks import Lane


def run(qtbot, interrupt):
    owner, gate, results = QObject(), threading.Event(), []
    lane = Lane(owner)
    for work in (lambda: gate.wait() and "first", lambda: "second", lambda: "third"):
        lane.submit(work, results.append, results.append, interrupt=interrupt)
    gate.set()
    qtbot.waitUntil(lambda: not lane.running)
    lane.close()
    return results


def test_the_newest_request_wins(qtbot):
    assert run(qtbot, interrupt=True) == ["third"]


def test_a_stream_of_requests_shows_results_in_order(qtbot):
    assert run(qtbot, interrupt=False) == ["first", "third"]


def test_bad_input_reaches_the_caller(qtbot):
    def refuse():
        raise InputError("no")

    owner, errors = QObject(), []
    Lane(owner).submit(refuse, print, errors.append, patience=10)
    assert list(map(str, errors)) == ["no"]
