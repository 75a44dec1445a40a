"""An equation's formula, read: its parameters, and what follows from its shape alone."""

import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.core.lazy import cached_property
from blr_gui.core.wording import listed
from blr_gui.formula.expression import Expression, names_in
from blr_gui.formula.parsing import FormulaError, parse
from blr_gui.formula.sizes import Sizes, sizes_of
from blr_gui.model.gallery import GALLERY, GalleryEntry, entry_of

MOST_PARAMETERS = 30
LEFT_SIDE = re.compile(r"\s*(y|f\(x\))\s*[=~]", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Form:
    entry: GalleryEntry
    expression: Expression
    text: str  # on one line, without any “y =”

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Of its parameters."""
        return tuple(name for name in names_in(self.expression) if name != "x")

    @cached_property
    def quantities(self) -> dict[str, Expression]:
        """The parameters, and then what is derived from them."""
        return {name: name for name in self.names} | {n: parse(f) for n, f in self.entry.derived.items()}

    @cached_property
    def sizes(self) -> Sizes:
        return sizes_of(self.expression, self.names)

    @cached_property
    def positive(self) -> Array:
        return np.isin(self.names, self.entry.positive)

    def in_order(self, values: Array) -> Array:
        """The same curves, with any parts that can be swapped in their usual order. A row holds one."""
        if len(self.entry.ascending) < 2:
            return values
        parts = np.array([list(map(self.names.index, part)) for part in self.entry.ascending])
        order, ordered = np.argsort(values[:, parts[:, 0]], axis=1), values.copy()
        ordered[:, parts] = np.take_along_axis(values[:, parts], order[:, :, None], axis=1)
        if self.entry.mirrored:
            ordered[order[:, 0] > 0, self.names.index(self.entry.mirrored)] *= -1
        return ordered


@lru_cache(maxsize=64)
def form_of(text: str) -> Form:
    """Of a name in the gallery, or of a formula."""
    entry = entry_of(text)
    left = LEFT_SIDE.match(entry.formula)
    start = left.end() if left else 0
    form = Form(entry, parse(entry.formula, start), " ".join(entry.formula[start:].split()))
    if "x" not in names_in(form.expression):
        named = f" Or name one of: {listed(list(GALLERY), most=len(GALLERY))}."
        like_a_name = bool(re.fullmatch(r"[\w -]{3,}", text))
        raise FormulaError(f"The formula has no x. Write the predictor as a small x.{named * like_a_name}")
    if not form.names:
        raise FormulaError("The formula has no parameter to fit. Any name but x and pi is one, as in a * x.")
    if len(form.names) > MOST_PARAMETERS:
        raise FormulaError(f"The formula has {len(form.names)} parameters; the limit is {MOST_PARAMETERS}.")
    return form
