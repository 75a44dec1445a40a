"""The sheet where measured y are typed to read x, and the sheet of tables that it reads from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from xlsxwriter.utility import xl_range, xl_rowcol_to_cell

from blr_gui.core.lazy import cached_property
from blr_gui.core.levels import level_name
from blr_gui.core.progress import tracked
from blr_gui.io.answers.columns import interval_titles
from blr_gui.io.answers.readings import Specimen
from blr_gui.io.export.facts import held_values
from blr_gui.io.export.subject import Subject
from blr_gui.io.export.workbook.lookup import ROWS, Lookup, lookup_of
from blr_gui.io.export.workbook.sheet import Formula, Sheet, decimals_format
from blr_gui.io.questions.typed import typed_error
from blr_gui.posterior.calibration import NOTES, SIDES, Unknown, mean_readings

HEADER, TABLE = 4, 8  # the rows of the typed sheet's header, and of the lookup's first values
FEWEST_REPLICATES, MOST_REPLICATES = 3, 12
MOST_CURVES, SPARE_ROWS = 40, 40
OPEN = "open"  # an interval with no end on that side
TYPICAL, UNSOLVED = "typical", "far outside the standards"


@dataclass(frozen=True)
class Calibration:
    subject: Subject
    samples: Sequence[Specimen]
    replicates: int
    lookups: dict[int | None, Lookup]  # by group; the first is read where none is named
    labels: dict[int | None, str]
    label_name: str

    @classmethod
    def of(cls, subject: Subject, samples: Sequence[Specimen]) -> "Calibration | None":
        """Of the fit's own curve, those that the samples name, and other groups' while there is room."""
        fit, section = subject.fit, subject.section
        whole, own = (fit.whole.posterior, fit.code) if fit and fit.whole else (subject.posterior, None)
        groups, counts = whole.groups, [len(each.unknown.replicates) for each in samples]
        if section.axis.kind != "number" or not whole.count or section.posterior.design.level:
            return None
        replicates = min(max(FEWEST_REPLICATES, *counts, 0), MOST_REPLICATES)
        error, lookups = typed_error(subject.questions.reading_error, subject.questions.decimal), {}
        codes = dict.fromkeys([own, *(each.group for each in samples), *range(len(groups or ()))])
        for code in tracked(list(codes)[:MOST_CURVES]):
            posterior = groups[code] if groups and code is not None else whole
            if lookup := lookup_of(replace(section, posterior=posterior), subject.level, replicates, error):
                lookups[code] = lookup
        labels = {
            code: groups.axis.levels[code] if groups and code is not None else TYPICAL for code in lookups
        }
        samples = [s for s in samples if s.group in lookups and len(s.unknown.replicates) <= replicates]
        return (
            cls(subject, samples, replicates, lookups, labels, groups.axis.name if groups else "")
            if lookups
            else None
        )

    @property
    def solved(self) -> int:
        """How many of the samples get an x here."""
        return sum(self._values(sample)[1] != "" for sample in self.samples)

    @property
    def _width(self) -> int:
        return 2 + 2 * self.replicates

    def write(self, sheet: Sheet, tables: Sheet) -> None:
        self._write_tables(tables)
        x, y, level = self.subject.section.axis.name, self.subject.posterior.y_axis.name, self.subject.level
        which = f" A blank group is “{next(iter(self.labels.values()))}”." * bool(self.label_name)
        turns = not all(each.whole for each in self.lookups.values())
        turning = " The curve turns, so only its longest rise or fall is read." * turns
        sheet.heading(
            f"Read {x} from {y}",
            f"Type a sample's readings in the shaded cells.{which} For more rows, copy the last one down.",
            f"The {level_name(level)} interval includes the readings' own noise.{turning}",
            *(
                [f"The other predictors are held at {held}."]
                if (held := held_values(self.subject, 20))
                else []
            ),
        )
        sheet.cells.hide_gridlines(2)
        sheet.keep_header(HEADER)
        typed = [
            "Sample",
            *filter(None, [self.label_name]),
            *(f"Reading {k + 1}" for k in range(self.replicates)),
        ]
        titles = [*typed, "Mean reading", *interval_titles(x, level)]
        sheet.put_row(HEADER, 0, titles, "header")
        sheet.put(HEADER, len(titles), "Note", "header left indented")
        sheet.cells.set_column(0, len(titles) - 1, 13)
        sheet.widen(0, max([16, *(len(each.unknown.name) + 3 for each in self.samples)]))
        sheet.widen(len(titles), 28)
        sheet.cells.set_column(len(titles) + 1, len(titles) + 5, None, None, {"hidden": True})
        rows = [*self.samples, *[None] * SPARE_ROWS]
        if self.label_name:
            names = tables.span(TABLE + ROWS + 1, 0, TABLE + ROWS + 1, len(self.labels) - 1)
            sheet.cells.data_validation(
                HEADER + 1, 1, HEADER + len(rows), 1, {"validate": "list", "source": f"={names}"}
            )
        for row, sample in enumerate(tracked(rows), HEADER + 1):
            self._write_row(sheet, tables, row, sample, len(typed))

    def _write_tables(self, sheet: Sheet) -> None:
        sheet.heading(
            "Lookup", "Each curve with its bands, in the order of rising y. Read x interpolates in these."
        )
        bounds = [f"{side}, mean of {k + 1}" for k in range(self.replicates) for side in ("from", "to")]
        sheet.cells.set_column(0, len(self.lookups) * self._width - 1, 15)
        for place, (code, lookup) in enumerate(self.lookups.items()):
            left = place * self._width
            sheet.put(TABLE - 5, left, self.labels[code] if self.label_name else None, "label")
            sheet.put_row(
                TABLE - 4, left, ["lowest standard", "highest standard", "detection limit"], "header"
            )
            sheet.put_row(TABLE - 3, left, [*lookup.standards, lookup.limit])
            sheet.put_row(TABLE - 1, left, ["x", "y", *bounds], "header")
            for row, values in enumerate(lookup.table.tolist(), TABLE):
                sheet.put_row(row, left, values)
        sheet.put_row(TABLE + ROWS + 1, 0, self.labels.values() if self.label_name else ())

    def _write_row(self, sheet: Sheet, tables: Sheet, row: int, sample: Specimen | None, typed: int) -> None:
        name, replicates = sample.unknown if sample else Unknown("", ())
        label = [self.labels[sample.group] if sample else None] * bool(self.label_name)
        sheet.put_row(row, 0, [name or None, *label], "input", "@")
        sheet.put_row(
            row, typed - self.replicates, [*replicates, *[None] * self.replicates][: self.replicates], "input"
        )
        cached, shown = self._values(sample), self._shown
        for column, (formula, value) in enumerate(
            zip(self._formulas(tables, row, typed), cached, strict=True)
        ):
            style = {1: "label right", 2: "right", 3: "right", 4: "left indented"}.get(column, "")
            sheet.put(row, typed + column, Formula(formula, value), style, shown if 1 <= column <= 3 else "")

    def _formulas(self, tables: Sheet, row: int, typed: int) -> list[str]:
        """The mean, x and its bounds, the note, then the hidden steps: the curve, the count, three rows."""
        readings = xl_range(row, typed - self.replicates, row, typed - 1)
        last = len(self.lookups) * self._width - 1
        y, x, _, _, _, left, count, *places = (xl_rowcol_to_cell(row, typed + k) for k in range(10))
        table = tables.span(TABLE, 0, TABLE + ROWS - 1, last)
        ends = tables.span(TABLE - 3, 0, TABLE - 3, last)
        columns = f"{left}+2", f"{left}+1+2*{count}", f"{left}+2+2*{count}"

        def read(k: str, column: str, otherwise: str) -> str:
            x0, x1, y0, y1 = (f"INDEX({table},{r},{c})" for c in (f"{left}+1", column) for r in (k, f"{k}+1"))
            return f'IFERROR({x0}+({y}-{y0})*({x1}-{x0})/({y1}-{y0}),"{otherwise}")'

        names = tables.span(TABLE + ROWS + 1, 0, TABLE + ROWS + 1, len(self.labels) - 1)
        label = xl_rowcol_to_cell(row, 1)
        curve = f'IF({label}="",0,MATCH(1,EXACT({names},{label})*1,0)-1)' if self.label_name else "0"
        low, high, limit = (f"INDEX({ends},1,{left}+{k})" for k in (1, 2, 3))
        note = f'IF({x}<{low},"{SIDES[0]}",IF({x}>{high},"{SIDES[1]}",""))'
        note = f'IF({x}="","{UNSOLVED}",IF(AND(ISNUMBER({limit}),{x}<{limit}),"{NOTES[1]}",{note}))'
        mean = "GEOMEAN" if self.subject.posterior.y_axis.log else "AVERAGE"
        return [
            f'=IF({count}=0,"",{mean}({readings}))',
            f'=IF({count}=0,"",{read(places[0], columns[0], "")})',
            *(f'=IF({x}="","",{read(places[k], columns[k], OPEN)})' for k in (1, 2)),
            f'=IF({count}=0,"",IF(ISNA({left}),"no such group",{note}))',
            f"{{={self._width}*{curve}}}",
            f"=COUNT({readings})",
            *(f'=IF({count}=0,"",IFERROR(MATCH({y},INDEX({table},0,{column}),1),""))' for column in columns),
        ]

    def _values(self, sample: Specimen | None) -> list[float | str]:
        """What those formulas give."""
        if not sample:
            return [*[""] * 5, 0, 0, *[""] * 3]
        lookup, count = self.lookups[sample.group], len(sample.unknown.replicates)
        [y] = mean_readings([sample.unknown], self.subject.posterior.y_axis)
        columns = 1, 2 * count, 2 * count + 1
        x, *bounds = (lookup.read(y, column) for column in columns)
        places = [int(np.searchsorted(lookup.table[:, column], y, "right")) or "" for column in columns]
        steps = [list(self.lookups).index(sample.group) * self._width, count, *places]
        if np.isnan(x):
            return [y, "", "", "", UNSOLVED, *steps]
        notes = {
            NOTES[1]: x < lookup.limit,
            SIDES[0]: x < lookup.standards[0],
            SIDES[1]: x > lookup.standards[1],
        }
        return [
            y,
            x,
            *(OPEN if np.isnan(end) else end for end in bounds),
            next(filter(notes.get, notes), ""),
            *steps,
        ]

    @cached_property
    def _shown(self) -> str:
        """With the digits of a narrow interval, so that a column lines up."""
        lookup = next(iter(self.lookups.values()))
        widths = np.array([lookup.read(y, 3) - lookup.read(y, 2) for y in lookup.table[:: ROWS // 20, 1]])
        return decimals_format(5 * float(np.quantile(known, 0.1))) if len(known := widths[widths > 0]) else ""
