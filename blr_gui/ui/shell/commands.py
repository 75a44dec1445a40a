"""Every command, as one row of a table."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from blr_gui.core.errors import InputError
from blr_gui.model.features import Change, Shift, Turn
from blr_gui.ui.canvas.canvas import Canvas
from blr_gui.ui.drawer.drawer import Drawer
from blr_gui.ui.export.exports import Exports
from blr_gui.ui.files.files import Files
from blr_gui.ui.shaping.opening import ask_column, ask_filter
from blr_gui.ui.shell import guide
from blr_gui.ui.state import edits


class Command(NamedTuple):
    text: str
    help: str
    run: Callable[[], object]
    shortcut: str = ""
    icon: str = ""
    enabled: Callable[[], object] = lambda: True


def commands(files: Files, exports: Exports, canvas: Canvas, drawer: Drawer) -> dict[str, Command]:
    window, session, history = files.window, files.session, files.session.history

    def selected() -> int:
        return len(session.selection)

    def resample() -> None:
        session.edit(session.project.with_display(seed=session.project.display.seed + 1), "Resample")

    def find() -> None:
        drawer.open("data")
        drawer.panels["data"].finder.sought.setFocus()

    def select_all() -> None:
        table = session.project.table
        session.select(np.arange(len(table)) if table.rows_shown is None else table.rows_shown)

    def place(kind: type[Change]) -> Command:
        def run() -> None:
            try:
                edits.place_change_near(session, kind, canvas.menu_x)
            except InputError as error:
                session.refused.emit(str(error))

        help = "Something changed here. See how much, beside the curve that would have been."
        return Command(
            f"Place a {kind.title.lower()} here", help, run, enabled=lambda: edits.can_place_change(session)
        )

    return {
        "shift": place(Shift),
        "turn": place(Turn),
        "new": Command("&New", "Start again with an empty canvas.", files.new, "Ctrl+N"),
        "open": Command("&Open…", "Open a table, a workbook or a project.", files.choose, "Ctrl+O", "open"),
        "reload": Command(
            "Re&load data",
            "Read the data file again, and keep the model, the exclusions and your edits.",
            files.reload,
            "F5",
            enabled=lambda: session.project.source.path,
        ),
        "another": Command(
            "&Use this model on another file…",
            "Fit another table with the same columns, basis and settings.",
            files.choose_another,
        ),
        "import": Command(
            "&Import settings…",
            "See and change how the table was read.",
            files.import_settings,
            "Ctrl+I",
            enabled=lambda: files.source,
        ),
        "save": Command("&Save", "Save the data, model and view as a project.", files.save, "Ctrl+S", "save"),
        "save_as": Command(
            "Save &as…", "Save the project under another name.", files.save_as, "Ctrl+Shift+S"
        ),
        "export": Command(
            "&Export…",
            "Write the fit as a figure, report, workbook or posterior.",
            exports.choose,
            "Ctrl+E",
            "export",
        ),
        "register": Command(
            "Open projects by &double click",
            "Tell the desktop, for your account alone, that this program opens .blr files.",
            files.register,
        ),
        "quit": Command("&Quit", "Close the program.", window.close, "Ctrl+Q"),
        "undo": Command("&Undo", "Take back the last edit.", history.undo, "Ctrl+Z", "undo", history.canUndo),
        "redo": Command(
            "&Redo", "Make the edit again.", history.redo, "Ctrl+Shift+Z; Ctrl+Y", "redo", history.canRedo
        ),
        "paste": Command("&Paste", "Fit cells copied from a spreadsheet.", files.paste, "Ctrl+V", "paste"),
        "copy_image": Command(
            "&Copy image", "Copy the plot as a picture.", exports.copy_image, "Ctrl+Shift+C"
        ),
        "select_all": Command("Select &all", "Select every point.", select_all, "Ctrl+A"),
        "deselect": Command(
            "De&select",
            "Select nothing.",
            lambda: session.select(session.selection[:0]),
            "Esc",
            enabled=selected,
        ),
        "exclude": Command(
            "E&xclude selected",
            "Leave these points out of the fit. They stay visible.",
            lambda: edits.exclude(session, session.selection),
            "Ctrl+D",
            enabled=selected,
        ),
        "include": Command(
            "&Include selected",
            "Fit these points again.",
            lambda: edits.exclude(session, session.selection, False),
            "Ctrl+Shift+D",
            enabled=selected,
        ),
        "include_all": Command("I&nclude all", "Fit every point again.", lambda: edits.include_all(session)),
        "fit_range": Command(
            "&Fit only the selected x range",
            "Leave out the points to either side.",
            lambda: edits.fit_selected_range(session),
            enabled=lambda: edits.can_fit_range(session),
        ),
        "filter": Command(
            "Filter ro&ws…",
            "Keep only the rows with some values, in a range, or by a formula.",
            lambda: ask_filter(session, window),
            "Ctrl+L",
            enabled=lambda: len(session.project.table),
        ),
        "find": Command("Find…", "Find a value in the Data tab.", find, "Ctrl+F"),
        "column": Command(
            "Add a colu&mn…",
            "Compute a column from the others, or a date from its parts.",
            lambda: ask_column(session, window),
            enabled=lambda: len(session.project.table),
        ),
        "delete": Command(
            "&Delete",
            "Remove the selected points, or while drawing the one under the pointer.",
            canvas.delete_points,
            "Del; Backspace",
        ),
        "clear": Command(
            "C&lear",
            "Remove all the points.",
            lambda: edits.clear(session),
            icon="clear",
            enabled=lambda: len(session.project.table),
        ),
        "draw": Command(
            "&Draw",
            "Click to add a point, drag to move one, right-click to remove one.",
            partial(canvas.use, "draw"),
            "Ctrl+1",
            "draw",
        ),
        "select": Command(
            "&Select",
            "Drag a box around points, to exclude or delete them.",
            partial(canvas.use, "select"),
            "Ctrl+2",
            "select",
        ),
        "pan": Command(
            "&Pan",
            "Drag to move the view, with no risk of moving a point.",
            partial(canvas.use, "pan"),
            "Ctrl+3",
            "pan",
        ),
        "fit_view": Command(
            "&Fit view", "Bring all the fitted points into view.", canvas.fit_view, "Ctrl+0", "fit"
        ),
        "zoom_in": Command("Zoom &in", "Look closer.", partial(canvas.zoom, 0.8), "Ctrl++; Ctrl+="),
        "zoom_out": Command("Zoom &out", "See more.", partial(canvas.zoom, 1.25), "Ctrl+-"),
        "resample": Command("&Resample", "Draw other sample functions.", resample, "Ctrl+R", "resample"),
        "panels": Command(
            "Show or &hide panels", "Open or fold the tabs below the plot.", drawer.toggle, "Ctrl+J"
        ),
        "guide": Command(
            "&Reading the plot", "A short guide.", lambda: guide.show_guide(window, session.theme), "F1"
        ),
        "about": Command("&About", "The version, and where its files are.", lambda: guide.show_about(window)),
    }
