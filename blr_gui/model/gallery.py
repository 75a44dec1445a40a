"""The equations that are offered by name, each written as a user would type it."""

import re
from dataclasses import dataclass, field, replace

from blr_gui.core.errors import InputError

MOST_PEAKS = 8


@dataclass(frozen=True, eq=False)
class GalleryEntry:
    title: str
    formula: str
    help: str = ""
    example: tuple[float, ...] = ()  # values that show its shape, for x from 0 to 1
    positive: tuple[str, ...] = ()
    derived: dict[str, str] = field(default_factory=dict)  # other quantities, from the parameters
    ascending: tuple[tuple[str, ...], ...] = ()  # parts that could be swapped, kept in order of their first
    mirrored: str = ""  # a parameter whose sign changes when they are
    amounts: bool = False  # x is never negative
    clock: bool = False  # x may be counted from its first value, as years should be

    def repeated(self, count: int) -> "GalleryEntry":
        """The baseline, and this many of what follows it."""
        (baseline, peak), [part] = self.formula.split(" + ", 1), self.ascending
        own, numbers = re.compile(rf"\b({'|'.join([*part, *self.derived])})\b"), range(1, count + 1)

        def nth(text: str, number: int) -> str:
            return own.sub(rf"\g<1>{number}", text)

        return replace(
            self,
            title=f"{count} {self.title}s",
            formula=" + ".join([baseline, *(nth(peak, k) for k in numbers)]),
            positive=tuple(nth(name, k) for k in numbers for name in self.positive),
            derived={nth(name, k): nth(text, k) for k in numbers for name, text in self.derived.items()},
            ascending=tuple(tuple(nth(name, k) for name in part) for k in numbers),
        )


PEAK = (("place", "height", "width"),)

# fmt: off
GALLERY = {
    "straight-line": GalleryEntry(
        "Straight line", "intercept + slope * x",
        "y changes by the same amount for each step in x.", (0, 1)),
    "exponential-decay": GalleryEntry(
        "Exponential decay", "plateau + amplitude * exp(-rate * x)",
        "y falls, or rises, towards a plateau. It goes half of the way that is left in each half-life.",
        (0, 1, 4), ("rate",), {"half_life": "ln(2) / rate"}, clock=True),
    "exponential-growth": GalleryEntry(
        "Exponential growth", "start * exp(rate * x)",
        "y doubles in each doubling time.",
        (1, 3), ("rate",), {"doubling_time": "ln(2) / rate"}, clock=True),
    "two-phase-decay": GalleryEntry(
        "Two-phase decay", "plateau + fast * exp(-fast_rate * x) + slow * exp(-slow_rate * x)",
        "A fast and a slow decay together, each with its own size and half-life.",
        (0, 1, 25, 1.2, 1.2), ("fast_rate", "slow_rate"),
        {"fast_half_life": "ln(2) / fast_rate", "slow_half_life": "ln(2) / slow_rate"},
        (("slow_rate", "slow"), ("fast_rate", "fast")), clock=True),
    "power-law": GalleryEntry(
        "Power law", "scale * x^exponent",
        "A straight line when both axes are logarithmic.", (1, 0.45), amounts=True),
    "michaelis-menten": GalleryEntry(
        "Michaelis–Menten", "Vmax * x / (Km + x)",
        "Saturation: y approaches Vmax, and is half of it where x is Km.", (1, 0.1), ("Km",), amounts=True),
    "dose-response": GalleryEntry(
        "Dose-response", "bottom + (top - bottom) / (1 + (EC50 / x)^hill)",
        "The four-parameter logistic. x is the dose itself, and may be zero. A falling curve has a negative "
        "hill.",
        (0, 1, 0.4, 5), ("EC50",), ascending=(("bottom",), ("top",)), mirrored="hill", amounts=True),
    "logistic-growth": GalleryEntry(
        "Logistic growth", "capacity / (1 + exp(-rate * (x - midpoint)))",
        "Growth that starts as an exponential and levels off at the capacity.", (1, 11, 0.55)),
    "gaussian-peak": GalleryEntry(
        "Gaussian peak", "baseline + height * exp(-4 * ln(2) * ((x - place) / width)^2)",
        "A bell on a level baseline. Its width is the full width at half its height.",
        (0, 1, 0.5, 0.28), ("width",), {"area": "height * width * sqrt(pi / ln(16))"}, PEAK),
    "lorentzian-peak": GalleryEntry(
        "Lorentzian peak", "baseline + height / (1 + 4 * ((x - place) / width)^2)",
        "A peak with long tails, on a level baseline. Its width is the full width at half its height.",
        (0, 1, 0.5, 0.17), ("width",), {"area": "height * width * pi / 2"}, PEAK),
    "broken-line": GalleryEntry(
        "Broken line", "level + slope1 * min(x - corner, 0) + slope2 * max(x - corner, 0)",
        "Two straight lines that meet at a corner, where y is at the level.", (0, 1, 0.45, 0.15)),
}
# fmt: on


def split_name(text: str) -> tuple[str, int]:
    """The key that it would have in the gallery, and the count after any colon."""
    name, count = re.split(r":\s*(?=[0-9]{1,9}$)|$", text.strip())[:2]
    return re.sub(r"[\s_–-]+", "-", name.strip().lower()).replace("peaks", "peak"), int(count or 1)


def entry_of(text: str) -> GalleryEntry:
    """The gallery's, as `gaussian-peak:3` is, or else one for this formula."""
    name, count = split_name(text)
    if not (entry := GALLERY.get(name)):
        return GalleryEntry("Formula", text)
    if count != 1 and not (entry.ascending == PEAK and 1 < count <= MOST_PEAKS):
        raise InputError(f"Only peaks take a count after their name, from 1 to {MOST_PEAKS}.")
    return entry.repeated(count) if count > 1 else entry
