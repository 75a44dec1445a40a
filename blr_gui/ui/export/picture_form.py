"""The choices for an exported picture."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, get_args

from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QColorDialog, QFormLayout, QToolButton, QWidget

from blr_gui.data.axis import Axis
from blr_gui.figure.theme import LIGHT, theme_of
from blr_gui.project import Picture, View
from blr_gui.project.picture import LegendPlace
from blr_gui.ui.controls.choice import Choice
from blr_gui.ui.controls.fields import Entry, Switch, read_value
from blr_gui.ui.controls.labels import explain
from blr_gui.ui.controls.layout import holding, row
from blr_gui.ui.controls.ranges import RangeEntry

PRESETS: dict[str, tuple[tuple[float, float], float | None]] = {  # the size and the font's
    "Standard": (Picture().size, None),
    "Journal column": ((85.0, 60.0), None),
    "Journal, full width": ((174.0, 100.0), 8.0),
    "Slide": ((254.0, 143.0), 14.0),
}
PALETTES = [("Colour", "colour"), ("Greys, for print", "grey"), ("On dark", "dark")]
NUMBER, WIDTH, SWATCH = Axis("the size"), 290, QSize(12, 14)


class PictureForm(QWidget):
    changed = Signal(Picture)

    def __init__(
        self, picture: Picture, axes: tuple[Axis, Axis], view: View | None, groups: Sequence[str] = ()
    ) -> None:
        """Blank fields follow the axes' names, and the view."""
        super().__init__()
        self.picture, self._axes, self._not_in_report = picture, axes, list[Switch]()
        self.title = self._words(
            "title", "Title", "It stands above the plot, or at the head of a report.", "none"
        )
        self.labels = [
            self._words(f"{key}_label", f"{key} label", "The axis's name, with any unit.", axis.title)
            for key, axis in zip("xy", axes, strict=True)
        ]
        self.ranges = [self._range(key, view) for key in "xy"]
        self.preset = Choice("Size", "A usual size, with a font to suit it.", self._use_preset)
        self.sides = [
            Entry(name, f"The picture's {name.lower()} in mm.", partial(self._set_side, place))
            for place, name in enumerate(("Width", "Height"))
        ]
        self.font_size = Entry("Font size", "In points. Lines and dots grow with it.", self._set_font)
        self.colours = Choice(
            "Colours", "The set of colours.", lambda name: self._set(palette=name, colours=()), PALETTES
        )
        self.swatches = [
            self._swatch(*each) for each in enumerate(groups[: len(LIGHT.hues)] or ["the curve"])
        ]
        places = [(place.capitalize(), place) for place in get_args(LegendPlace)]
        self.legend = Choice("Legend", "Where the key stands.", lambda place: self._set(legend=place), places)
        self.grid = Switch("Grid", "Faint lines at the ticks.", lambda shown: self._set(grid=shown))
        self._lay_out()
        self._show()

    def add_switch(self, switch: Switch, in_report: bool = True) -> None:
        self._switches.insertWidget(self._switches.count() - 1, switch)
        self._not_in_report += [switch] * (not in_report)

    def for_report(self, report: bool) -> None:
        """A report always has a title, and its figure has the page's size."""
        self.title.setPlaceholderText("the columns' names" if report else "none")
        for switch in self._not_in_report:
            switch.setVisible(not report)
        for field in self._sizing:
            self._form.setRowVisible(field, not report)

    def _lay_out(self) -> None:
        self._form = form = QFormLayout(self, horizontalSpacing=8, verticalSpacing=7)
        form.setContentsMargins(6, 0, 0, 0)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._sizing = (
            self.preset,
            holding(row(self.sides[0], "×", self.sides[1], "mm")),
            holding(row(self.font_size, "points")),
        )
        swatches, self._switches = row(*self.swatches, None), row(self.grid, None)
        swatches.setSpacing(0)
        for title, field in (
            ("Title", self.title),
            *zip(("x label", "y label"), self.labels, strict=True),
            *zip(("x range", "y range"), self.ranges, strict=True),
            *zip(("Size", "", "Font"), self._sizing, strict=True),
            ("Colours", self.colours),
            ("", holding(swatches)),
            ("Legend", self.legend),
        ):
            form.addRow(title, field)
        form.addRow(self._switches)
        self.setFixedWidth(max(WIDTH, 19 * self.fontMetrics().height()))

    def _words(self, key: str, name: str, help: str, blank: str) -> Entry:
        entry = Entry(name, help, lambda text: self._set(**{key: text}), blank)
        entry.show_value(getattr(self.picture, key))
        entry.textEdited.connect(lambda text: self._set(**{key: text.strip()}))
        return entry

    def _range(self, key: str, view: View | None) -> RangeEntry:
        usual = getattr(view, key) if view else (-float("inf"), float("inf"))
        help = "Where the axis begins and ends. Blank is as the plot is now."
        return RangeEntry(
            f"{key} range", help, lambda ends: self._set(**{f"{key}_range": ends}), lambda: usual
        )

    def _swatch(self, place: int, name: str) -> QToolButton:
        def chosen(colour: QColor) -> None:
            self._set(colours=tuple(sorted((dict(self.picture.colours) | {place: colour.name()}).items())))

        def ask() -> None:
            dialog = QColorDialog(self._colour(place), self)
            dialog.colorSelected.connect(chosen)
            dialog.finished.connect(dialog.deleteLater)
            dialog.open()

        made = QToolButton(autoRaise=True)
        made.setIconSize(SWATCH)
        explain(made, f"Colour of {name}", f"Choose the colour of {name}.")
        made.clicked.connect(ask)
        return made

    def _colour(self, place: int) -> QColor:
        theme = theme_of(self.picture)
        return QColor(theme.hue(place) if self.swatches[1:] else theme.curve)

    def _show(self) -> None:
        picture = self.picture
        for field, ends, axis in zip(
            self.ranges, (picture.x_range, picture.y_range), self._axes, strict=True
        ):
            field.show_value(ends, axis)
        preset = next((name for name, (size, _) in PRESETS.items() if size == picture.size), None)
        self.preset.offer([*((name, name) for name in PRESETS), *[("Your own", None)] * (not preset)])
        self.preset.show_value(preset)
        for entry, side in zip(self.sides, picture.size, strict=True):
            entry.show_value(NUMBER.format(side))
        self.font_size.show_value("" if picture.font_size is None else NUMBER.format(picture.font_size))
        self.font_size.setPlaceholderText(NUMBER.format(picture.points, 2))
        self.colours.show_value(picture.palette)
        self.legend.show_value(picture.legend)
        self.grid.show_value(picture.grid)
        for place, swatch in enumerate(self.swatches):
            (patch := QPixmap(SWATCH * 2)).fill(self._colour(place))
            swatch.setIcon(QIcon(patch))

    def _set(self, **changes: Any) -> None:
        self.picture = replace(self.picture, **changes)
        self._show()
        self.changed.emit(self.picture)

    def _use_preset(self, name: str | None) -> None:
        if name:
            self._set(size=PRESETS[name][0], font_size=PRESETS[name][1])

    def _set_side(self, place: int, text: str) -> None:
        side, (width, height) = read_value(text.removesuffix("mm"), NUMBER), self.picture.size
        self._set(size=(width, side) if place else (side, height))

    def _set_font(self, text: str) -> None:
        self._set(font_size=read_value(text.removesuffix("pt"), NUMBER) if text else None)
