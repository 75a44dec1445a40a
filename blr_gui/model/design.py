"""The right-hand side of a model: an intercept and a sum of terms, each a basis on one predictor."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.model.basis import MAX_WEIGHTS, Basis, Domain
from blr_gui.model.wandering import Level


@dataclass(frozen=True)
class Term:
    basis: Basis
    domain: Domain
    column: int = 0

    def values(self, x: Array) -> Array:
        """(size, n) from x of shape (n, predictors)."""
        return self.basis.values(x[:, self.column], self.domain)


@dataclass(frozen=True)
class Design:
    terms: tuple[Term, ...]
    intercept: bool = True

    def __post_init__(self) -> None:
        if not self.intercept:
            terms = (Term(term.basis.without_constant(), term.domain, term.column) for term in self.terms)
            object.__setattr__(self, "terms", tuple(terms))
        if self.size == 0:
            raise InputError("The model has no weights: switch the intercept on, or raise the degree.")
        if self.size - self.intercept > MAX_WEIGHTS:
            raise InputError(f"The model has {self.size:,} weights; the limit is {MAX_WEIGHTS:,}.")

    @classmethod
    def of(cls, bases: Iterable[Iterable[Basis]], domains: Sequence[Domain], intercept: bool = True) -> Self:
        """From the bases and the domain of each predictor."""
        terms = (Term(basis, domains[column], column) for column, each in enumerate(bases) for basis in each)
        return cls(tuple(terms), intercept)

    @cached_property
    def size(self) -> int:
        return self.intercept + sum(term.basis.size for term in self.terms)

    @cached_property
    def resolution(self) -> float:
        return min(term.basis.resolution(term.domain) for term in self.terms)

    @cached_property
    def breaks(self) -> tuple[float, ...]:
        """Those of its local terms, in order."""
        return tuple(sorted(x for term in self.terms for x in term.basis.breaks(term.domain).tolist()))

    @property
    def bases(self) -> tuple[Basis, ...]:
        return tuple(term.basis for term in self.terms)

    @property
    def seasonal(self) -> bool:
        return any(basis.seasonal for basis in self.bases)

    @cached_property
    def level(self) -> Term | None:
        """The wandering level that makes it a series, if it is one."""
        return next((term for term in self.terms if type(term.basis) is Level and self.intercept), None)

    def periods(self, column: int) -> list[float]:
        """Of its seasons along this predictor."""
        every = (getattr(term.basis, "period", None) for term in self.terms if term.column == column)
        return [period for period in every if period]

    def by_predictor(self) -> list[list[Basis]]:
        columns = sorted({term.column for term in self.terms})
        return [[term.basis for term in self.terms if term.column == column] for column in columns]

    def blocks(self) -> Iterator[tuple[Term, slice]]:
        """Each term, with the place of its weights."""
        start = int(self.intercept)
        for term in self.terms:
            yield term, slice(start, start + term.basis.size)
            start += term.basis.size

    def matrix(self, x: Array, spare: int = 0) -> Array:
        """Φ, (n, size), from x of shape (n, predictors), with `spare` more columns for the caller to fill."""
        matrix = np.empty((self.size + spare, len(x)), np.promote_types(x.dtype, float))
        matrix[0] = 1
        for term, block in self.blocks():
            matrix[block] = term.values(x)
        return matrix.T

    def to_user(self) -> Array:
        """(size, size), upper triangular: from weights to the coefficients that users see."""
        change = np.eye(self.size)
        for term, block in self.blocks():
            part = term.basis.to_user(term.domain)
            change[block, block] = part[1:]
            if self.intercept:
                change[0, block] = part[0]
        return change
