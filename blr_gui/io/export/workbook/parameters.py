"""The sheet of numbers that the formulas read: a column for each basis function, with its constants."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.core.progress import tracked
from blr_gui.formula.expression import Symbol, trace
from blr_gui.io.export.tracing import SPREADSHEET, number, trace_equation
from blr_gui.io.export.workbook.sheet import Formula, Sheet
from blr_gui.model.design import Term
from blr_gui.model.equation import Equation
from blr_gui.posterior.posterior import Posterior

NOISE, DOF, MULTIPLIER, TAIL, HEADER, WEIGHT = 3, 4, 5, 6, 8, 9  # rows
LONGEST_FORMULA = 8000  # characters


class Function(NamedTuple):
    """One basis function as a formula, with {x[0]}, {x[1]} and so on for the predictors."""

    label: str
    formula: str


@dataclass(frozen=True)
class Parameters:
    """The functions, and the addresses of everything else."""

    curve: list[Function]
    noise_shape: list[Function]
    weights: str
    root: str
    deviation: str  # of a new group, if there are groups
    noise: str
    noise_weights: str
    multiplier: str
    tail: str
    levels: dict[int, str]  # of each text predictor


def write_parameters(sheet: Sheet, posterior: Posterior, level: Formula) -> Parameters:
    """`level` is the level's cell and its present value."""
    weights, size, shape = posterior.weights, posterior.design.size, posterior.model.noise.shape
    sheet.heading("Model", "The numbers that the formulas read. Polynomials are held in the Chebyshev basis.")
    sheet.cells.set_column(0, 0, 22)
    sheet.cells.set_column(1, size + len(shape.weights if shape else ()), 14)
    for row, label, value in (
        (NOISE, "noise", weights.noise),
        (DOF, "degrees of freedom", weights.dof if np.isfinite(weights.dof) else "infinite"),
        (MULTIPLIER, "sigmas to a bound", _multiplier(posterior, level, sheet.address(DOF, 1))),
        (TAIL, "beyond a bound", Formula(f"=(1-{level.text})/2", (1 - float(level.value)) / 2)),
    ):
        sheet.put(row, 0, label, "label")
        sheet.put(row, 1, value)

    columns = _FunctionColumns(sheet, posterior.design.blanks)
    curve = [columns.add_constant()] if posterior.design.intercept else []
    for term in posterior.design.terms:
        name = " × ".join(factor.basis.name for factor in term.factors)
        curve += (
            columns.add_equation(term.basis) if isinstance(term.basis, Equation) else columns.add(term, name)
        )
    noise_shape = [
        f for term in (shape.terms if shape else ()) for f in columns.add(term, "noise", clipped=True)
    ]
    sheet.put_row(HEADER, 0, ["", *(function.label for function in curve + noise_shape)], "header")
    sheet.put(WEIGHT, 0, "weight", "label")
    sheet.put_row(WEIGHT, 1, [*weights.mean, *(shape.weights if shape else ())])

    top = WEIGHT + len(columns.rows) + 2
    root = _write_square(sheet, top, "root of the covariance", weights.root)
    deviation = ""
    if weights.deviation is not None:
        deviation = _write_square(sheet, top := top + size + 1, "a new group's root", weights.deviation)
    return Parameters(
        curve,
        noise_shape,
        weights=sheet.span(WEIGHT, 1, WEIGHT, size),
        root=root,
        deviation=deviation,
        noise=sheet.address(NOISE, 1),
        noise_weights=sheet.span(WEIGHT, size + 1, WEIGHT, size + max(len(noise_shape), 1)),
        multiplier=sheet.address(MULTIPLIER, 1),
        tail=sheet.address(TAIL, 1),
        levels=_write_levels(sheet, posterior, top + size + 1),
    )


def _write_square(sheet: Sheet, top: int, label: str, matrix: Array) -> str:
    sheet.put(top, 0, label, "label")
    for row in tracked(range(len(matrix))):
        sheet.put_row(top + row, 1, matrix[row].tolist())
    return sheet.span(top, 1, top + len(matrix) - 1, len(matrix))


def _multiplier(posterior: Posterior, level: Formula, dof_cell: str) -> Formula:
    dof, tail = posterior.weights.dof, f"(1-{level.text})"
    if np.isinf(dof):
        text = f"=-NORMSINV({tail}/2)"
    elif dof == round(dof):
        text = f"=TINV({tail},{dof_cell})"
    else:  # TINV drops the fraction
        text = f"=SQRT({dof_cell}*(1/BETAINV({tail},{dof_cell}/2,0.5)-1))"
    return Formula(text, posterior.weights.multiplier(float(level.value)))


def _write_levels(sheet: Sheet, posterior: Posterior, top: int) -> dict[int, str]:
    spans = {}
    for column, axis in enumerate(posterior.x_axes):
        if axis.levels:
            sheet.put(top + column, 0, axis.name, "label")
            sheet.put_row(top + column, 1, axis.levels)
            spans[column] = sheet.span(top + column, 1, top + column, len(axis.levels))
    return spans


class _FunctionColumns:
    """Fills columns from left to right. Constants of the same name share a row."""

    def __init__(self, sheet: Sheet, blanks: list[int]) -> None:
        self.sheet, self.blanks, self.column = sheet, blanks, 0
        self.rows: dict[str, int] = {}

    def add_constant(self) -> Function:
        self.column += 1
        return Function("intercept", "1")

    def add(self, term: Term, name: str, clipped: bool = False) -> list[Function]:
        factors = [(each.basis.constants(each.domain), self._formula(each, clipped)) for each in term.factors]
        functions = []
        for k, places in enumerate(np.ndindex(*(each.size for each in term.factors)), 1):
            self.column += 1
            parts = []
            for prefix, place, (constants, formula) in zip(("", "other "), places, factors, strict=False):
                values = {key: value[place] if np.ndim(value) else value for key, value in constants.items()}
                parts.append(formula.format(**{key: self._put(prefix + key, v) for key, v in values.items()}))
            functions.append(Function(f"{name} {k}", "({})*({})".format(*parts) if term.by else parts[0]))
        return functions

    def add_equation(self, equation: Equation) -> list[Function]:
        """A spreadsheet has no infinity, so the values at zero, which often pass through it, are given."""
        self.column += 1
        names, functions = equation.form.names, []
        cells = [self._put(f"value of {name}", value) for name, value in zip(names, equation.at, strict=True)]
        x = f"({SPREADSHEET.formula(equation.formula_x(Symbol('{x[0]}')).expression)})"
        at_zero = equation.evaluate(np.zeros(1), np.array([equation.at]), names).ravel()
        for name, each, value in zip(("", *names), trace_equation(equation, x, cells), at_zero, strict=True):
            formula = f"IFERROR({SPREADSHEET.formula(each)},0)" if name else SPREADSHEET.formula(each)
            formula = f"IF({x}=0,{number(value)},{formula})" if np.isfinite(at_zero[0]) else formula
            if len(formula) > LONGEST_FORMULA:
                raise InputError(
                    "This equation is too long for a workbook's cell: export it as .json or .py."
                )
            functions.append(Function(f"slope in {name}" if name else "curve", formula))
        self.column += len(names)
        return functions

    def _formula(self, factor: Term, clipped: bool) -> str:
        """With a field for each constant's cell. The Working sheet holds a blank as empty text."""
        basis, domain, x = factor.basis, factor.domain, f"{{{{x[{factor.column}]}}}}"
        if factor.main and factor.column in self.blanks:
            x = f"IF(ISTEXT({x}),{number(basis.usual(domain))},{x})"
        if factor.main and clipped:
            x = f"MIN(MAX({x},{number(domain.low)}),{number(domain.high)})"
        return SPREADSHEET.formula(
            trace(basis.function, x=x, **{key: f"{{{key}}}" for key in basis.constants(domain)})
        )

    def _put(self, name: str, value: float) -> str:
        row = self.rows.setdefault(name, WEIGHT + 1 + len(self.rows))
        self.sheet.put(row, 0, name, "label")
        self.sheet.put(row, self.column, value)
        return self.sheet.address(row, self.column)
