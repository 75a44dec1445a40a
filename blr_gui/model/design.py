"""The right-hand side of a model: an intercept and a sum of terms."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Self

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.core.lazy import cached_property
from blr_gui.model.basis import MAX_WEIGHTS, Basis, Domain
from blr_gui.model.equation import Equation
from blr_gui.model.tabular import Blank, Category
from blr_gui.model.wandering import Level


@dataclass(frozen=True)
class Term:
    """A basis on one predictor. In an interaction, each of its functions times each of another term's."""

    basis: Basis
    domain: Domain
    column: int = 0
    by: "Term | None" = None

    @property
    def factors(self) -> tuple["Term", ...]:
        return (Term(self.basis, self.domain, self.column), self.by) if self.by else (self,)

    @property
    def columns(self) -> tuple[int, ...]:
        return (self.column, self.by.column) if self.by else (self.column,)

    @property
    def size(self) -> int:
        return self.basis.size * (self.by.size if self.by else 1)

    @property
    def main(self) -> bool:
        """Whether it is part of one predictor's own curve."""
        return not (self.by or isinstance(self.basis, Blank))

    def times(self, other: "Term") -> "Term":
        return replace(self, by=other)

    def values(self, x: Array) -> Array:
        """(size, n) from x of shape (n, predictors)."""
        values = self.basis.values(self._along(x), self.domain)
        return (values[:, None] * self.by.values(x)).reshape(self.size, len(x)) if self.by else values

    def curve(self, x: Array, weights: Array) -> Array:
        if not self.by:
            return self.basis.curve(self._along(x), self.domain, weights)
        first, second = (factor.values(x) for factor in self.factors)
        return np.asarray(np.einsum("kn,kn->n", first, weights.reshape(len(first), -1) @ second))

    def _along(self, x: Array) -> Array:
        along = x[:, self.column]
        blank = np.isnan(along)
        return np.where(blank, self.basis.usual(self.domain), along) if blank.any() else along


@dataclass(frozen=True)
class Design:
    terms: tuple[Term, ...]
    intercept: bool = True

    def __post_init__(self) -> None:
        if self.equation:  # its formula has any constant
            object.__setattr__(self, "intercept", False)
        if not self.intercept:
            terms = (replace(term, basis=term.basis.without_constant()) for term in self.terms)
            object.__setattr__(self, "terms", tuple(terms))
        if self.size == 0:
            raise InputError("The model has no weights: switch the intercept on, or raise the degree.")
        if self.size - self.intercept > MAX_WEIGHTS:
            raise InputError(f"The model has {self.size:,} weights; the limit is {MAX_WEIGHTS:,}.")

    @classmethod
    def of(
        cls,
        bases: Iterable[Iterable[Basis]],
        domains: Sequence[Domain],
        intercept: bool = True,
        extras: Iterable[Term] = (),
    ) -> Self:
        """From the bases and the domain of each predictor, and any interactions and blanks."""
        terms = (Term(basis, domains[column], column) for column, each in enumerate(bases) for basis in each)
        return cls((*terms, *extras), intercept)

    def plus(self, terms: Iterable[Term]) -> Self:
        """Each predictor's own terms stay together."""
        every = sorted([*self.terms, *terms], key=lambda term: term.column if term.main else math.inf)
        return replace(self, terms=tuple(every))

    @property
    def equation(self) -> Equation | None:
        """The one term, if it is an equation."""
        return basis if isinstance(basis := self.terms[0].basis, Equation) else None

    @cached_property
    def size(self) -> int:
        return self.intercept + sum(term.size for term in self.terms)

    @cached_property
    def predictors(self) -> int:
        return 1 + max(term.column for term in self.terms)

    @cached_property
    def tabular(self) -> bool:
        """Whether there are several predictors, or one of categories."""
        return self.predictors > 1 or isinstance(self.terms[0].basis, Category)

    @cached_property
    def factors(self) -> list[Term]:
        """Those of all its terms, each once."""
        return list(dict.fromkeys(factor for term in self.terms for factor in term.factors))

    @property
    def extras(self) -> tuple[Term, ...]:
        return tuple(term for term in self.terms if not term.main)

    @property
    def pairs(self) -> list[tuple[int, ...]]:
        """The predictors that interact."""
        return list(dict.fromkeys(term.columns for term in self.terms if term.by))

    @cached_property
    def blanks(self) -> list[int]:
        """The predictors whose blank cells have a term."""
        return [term.column for term in self.terms if isinstance(term.basis, Blank)]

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
        """The bases of each one's own curve."""
        bases: list[list[Basis]] = [[] for _ in range(self.predictors)]
        for term in self.terms:
            bases[term.column] += [term.basis] * term.main
        return bases

    def blocks(self) -> Iterator[tuple[Term, slice]]:
        """Each term, with the place of its weights."""
        start = int(self.intercept)
        for term in self.terms:
            yield term, slice(start, start + term.size)
            start += term.size

    def matrix(self, x: Array, spare: int = 0) -> Array:
        """Φ, (n, size), from x of shape (n, predictors), with `spare` more columns for the caller to fill."""
        matrix = np.empty((self.size + spare, len(x)), np.promote_types(x.dtype, float))
        matrix[0] = 1
        for term, block in self.blocks():
            matrix[block] = term.values(x)
        return matrix.T

    def curve(self, x: Array, weights: Array) -> Array:
        """Φw, without Φ."""
        total = np.full(len(x), weights[0] * self.intercept)
        for term, block in self.blocks():
            total += term.curve(x, weights[block])
        return total

    def to_user(self) -> Array:
        """(size, size), upper triangular: from weights to the coefficients that users see."""
        if self.equation:  # it has one weight more than parameters
            return self.equation.to_user(self.terms[0].domain)
        change = np.eye(self.size)
        for term, block in self.blocks():
            parts = [factor.basis.to_user(factor.domain) for factor in term.factors]
            change[block, block] = reduce(np.kron, [part[1:] for part in parts])
            if self.intercept and not term.by:
                change[0, block] = parts[0][0]
        return change
