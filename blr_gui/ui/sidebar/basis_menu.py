"""The bases that the menus offer, under their headings."""

from typing import NamedTuple

from blr_gui.model.basis import Basis
from blr_gui.model.polynomials import Polynomial
from blr_gui.model.spec import BASES


class Offer(NamedTuple):
    title: str
    help: str
    basis: Basis

    @classmethod
    def of(cls, kind: type[Basis]) -> "Offer":
        return cls(kind.title, f"{kind.help} Technically, {kind.technical}.", kind())


def _offers(names: str) -> list[Offer]:
    return [Offer.of(BASES[name]) for name in names.split()]


LINE = Offer(
    "Straight line",
    "y changes by the same amount for each step in x: a polynomial of degree 1.",
    Polynomial(1),
)
WHOLE = {  # those that make a model alone
    "Simple": [LINE, *_offers("polynomial")],
    "Curves": _offers("bumps spline gaussian sigmoid"),
    "Over time": _offers("fourier level"),
}
TERMS = {
    "Trend": [LINE, *_offers("polynomial level momentum drift bend")],
    "Curves": _offers("bumps spline gaussian sigmoid ripples"),
    "Repeating": _offers("fourier swell walk calendar_fourier monthday weekend"),
}


def offer_for(basis: Basis) -> Offer:
    return LINE if isinstance(basis, Polynomial) and basis.degree == 1 else Offer.of(BASES[basis.name])
