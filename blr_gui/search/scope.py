"""What a search is told, and what it is left to decide."""

from dataclasses import dataclass

from blr_gui.model.basis import Basis, Domain
from blr_gui.model.design import Term
from blr_gui.model.response import Number, Response
from blr_gui.model.tabular import Category
from blr_gui.model.warp import Warp


@dataclass(frozen=True)
class Scope:
    """A choice that is None is left to the evidence."""

    bases: tuple[tuple[Basis, ...], ...]  # for each predictor; none is automatic
    domains: tuple[Domain, ...]
    time: int = 0  # the predictor along which there may be a series
    dates: bool = False  # whether it holds dates
    driven: bool = False  # it is a series, and the other predictors are its drivers
    placed: tuple[Basis, ...] = ()  # changes along it, which every model has
    extras: tuple[Term, ...] = ()  # blanks and interactions, which every model has
    intercept: bool = True
    flat: bool = False  # the model is for least squares
    raw: bool = False  # or for the textbook's prior, under which the terms of a series have no usual sizes
    known_errors: bool = False
    responses: tuple[Response, ...] = (Number(),)  # those that y may have; the search starts with the first
    warps: tuple[Warp, ...] = ()  # to start with
    warped: bool | None = False
    features: bool | None = False  # steps and narrow peaks
    interact: bool | None = False
    robust: bool | None = False
    correlated: bool | None = False
    varying: bool | None = False

    @property
    def one_curve(self) -> bool:
        """Whether there is one predictor, and its basis is automatic."""
        return self.bases == ((),)

    @property
    def table(self) -> bool:
        """Whether there are several predictors, or one of categories."""
        return len(self.bases) > 1 or any(isinstance(basis, Category) for basis in self.bases[0])

    @property
    def own_curve(self) -> bool:
        """Whether the search chooses the curve along `time` in full."""
        return self.one_curve or self.driven
