"""The conditions that ticks and ranges stand for, written as formulas and known again."""

from collections.abc import Sequence
from typing import NamedTuple

from blr_gui.data.axis import Axis
from blr_gui.data.computing import spelled
from blr_gui.formula.columns import as_name, as_text, parse_over
from blr_gui.formula.expression import Call, Expression


class Ticks(NamedTuple):
    column: str
    words: tuple[str, ...]  # a blank is the empty text
    kept: bool = True  # or else all the others are, which lets new values through

    def formula(self, axis: Axis) -> str:
        values = [_written(word, axis) for word in self.words]
        if len(values) == 1 and (self.kept or axis.kind == "text"):  # != would drop a blank number
            return f"{as_name(self.column)} {'==' if self.kept else '!='} {values[0]}"
        return f"{as_name(self.column)} {'in' if self.kept else 'not in'} ({', '.join(values)})"


class Between(NamedTuple):
    column: str
    low: str = ""  # both ends count, and either may be left open
    high: str = ""

    def formula(self, axis: Axis) -> str:
        name, low, high = as_name(self.column), _written(self.low, axis), _written(self.high, axis)
        if self.low and self.high:
            return f"{low} <= {name} <= {high}"
        return f"{name} >= {low}" if self.low else f"{name} <= {high}"


def recognised(formula: str, names: Sequence[str]) -> Ticks | Between | None:
    return _recognised(parse_over(formula, names))


def _recognised(condition: Expression) -> Ticks | Between | None:
    match condition:
        case Call("not", (inner,)) if isinstance(ticks := _recognised(inner), Ticks) and ticks.kept:
            return ticks._replace(kept=False)
        case Call("in" | "equal" | "not_equal" as test, (str(name), *values)) if words := _words(*values):
            return Ticks(name, words, test != "not_equal")
        case Call("greater_equal", (str(name), low)) if words := _words(low):
            return Between(name, low=words[0])
        case Call("less_equal", (str(name), high)) if words := _words(high):
            return Between(name, high=words[0])
        case Call("and", (Call("less_equal", (low, str(name))), Call("less_equal", (again, high)))):
            return Between(name, *words) if again == name and (words := _words(low, high)) else None
    return None


def _words(*values: Expression) -> tuple[str, ...]:
    """Nothing, unless all are written out."""
    words = tuple(word for word in map(spelled, values) if word is not None)
    return words if len(words) == len(values) else ()


def _written(word: str, axis: Axis) -> str:
    return word if word and axis.kind == "number" else as_text(word)
