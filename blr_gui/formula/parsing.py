"""From typed text to an expression, or to a message that says where it went wrong."""

import math
import re
import unicodedata
from collections.abc import Mapping
from typing import NamedTuple

from blr_gui.core.errors import InputError
from blr_gui.formula.expression import Call, Expression

MOST_CHARACTERS, MOST_DEPTH = 1000, 50
TOO_DEEP = f"The formula is nested too deeply: the limit is {MOST_DEPTH} levels."

_SAME = ["exp", "log", "log10", "sqrt", "sin", "cos", "tan", "sinh", "cosh", "tanh"]
_SAME += ["arcsin", "arccos", "arctan", "arcsinh"]
FUNCTIONS = {name: name for name in _SAME} | {name.replace("rc", ""): name for name in _SAME}
FUNCTIONS |= {"ln": "log", "abs": "absolute", "min": "minimum", "max": "maximum"}
COUNTS = ("no value", "one value", "two values", "three values")
CONSTANTS = {"pi": math.pi, "π": math.pi}
OPERATORS = {  # the ufunc; how tightly it binds; and how tightly its right side must
    "+": ("add", 5, 6),
    "-": ("subtract", 5, 6),
    "*": ("multiply", 6, 7),
    "/": ("divide", 6, 7),
    "^": ("power", 8, 7),
}
SIGN = 7  # how tightly a leading minus binds: -x^2 is -(x^2)
BRACKETS = {"(": ")", "[": "]", "{": "}"}
SPELLINGS = {"**": "^"} | dict.fromkeys("−–", "-") | dict.fromkeys("×·⋅∙∗", "*") | {"÷": "/"}
RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
TOKEN = re.compile(
    rf"""(?P<number>([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+−]?[0-9]+)?)
    | (?P<raised>⁻?[{RAISED}]+)
    | (?P<name>[^\W\d{RAISED}][^\W{RAISED}]*)
    | (?P<sign>\*\*|\S)""",
    re.VERBOSE,
)


class FormulaError(InputError):
    def __init__(self, message: str, start: int = 0, stop: int = 0) -> None:
        """The fault lies between these places in the text."""
        super().__init__(message)
        self.start, self.stop = start, stop


class Token(NamedTuple):
    kind: str
    text: str
    start: int
    stop: int

    def fault(self, words: str) -> FormulaError:
        """`words` has a field for the token and its place."""
        shown = self.text[:30] if self.text.isprintable() else ascii(self.text)
        return FormulaError(words.format(f"“{shown}” at character {self.start + 1}"), self.start, self.stop)


def parse(text: str, start: int = 0) -> Expression:
    """The formula from this place on."""
    return Reader(text, start).whole()


class Reader:
    """By precedence climbing. Its class attributes are the language of the equations."""

    most_characters, pattern = MOST_CHARACTERS, TOKEN
    spellings: Mapping[str, str] = SPELLINGS
    operators: Mapping[str, tuple[str, int, int]] = OPERATORS
    functions: Mapping[str, str] = FUNCTIONS
    hint = "To multiply, write * before the bracket."
    counts: Mapping[str, tuple[int, int]] = {"minimum": (2, 2), "maximum": (2, 2)}  # of values, if not one

    def __init__(self, text: str, start: int = 0) -> None:
        if len(text) > (most := self.most_characters):
            message = f"The formula is too long: it has {len(text):,} characters, and the limit is {most:,}."
            raise FormulaError(message, most, len(text))
        tokens = (
            Token(found.lastgroup or "", self.spellings.get(found[0], found[0]), *found.span())
            for found in self.pattern.finditer(text, start)
        )
        self.tokens, self.place = [*tokens, Token("end", "", len(text), len(text))], 0

    def whole(self) -> Expression:
        if self.next.kind == "end":
            raise FormulaError("The formula is empty.")
        expression = self.formula(0, 0)
        self.expect("")
        level = [expression]
        for _ in range(MOST_DEPTH):  # a long sum is deep too
            level = [inner for each in level if isinstance(each, Call) for inner in each.arguments]
        if level:
            raise FormulaError(TOO_DEEP, self.tokens[0].start, self.tokens[-1].stop)
        return expression

    @property
    def next(self) -> Token:
        return self.tokens[self.place]

    def take(self) -> Token:
        self.place += 1
        return self.tokens[self.place - 1]

    def formula(self, least: int, depth: int) -> Expression:
        """As far as its operators bind at least this tightly."""
        if depth > MOST_DEPTH:
            raise FormulaError(TOO_DEEP, self.next.start, self.next.stop)
        left = self.operand(depth)
        while self.next.kind == "raised" or self.operators.get(self.next.text, ("", -1))[1] >= least:
            left = self.operation(left, self.take(), depth)
        return left

    def operation(self, left: Expression, token: Token, depth: int) -> Expression:
        if token.kind == "raised":
            return Call("power", (left, _number(token)))
        ufunc, _, right = self.operators[token.text]
        return Call(ufunc, (left, self.formula(right, depth + 1)))

    def expect(self, closing: str, opening: Token | None = None) -> None:
        if (token := self.take()).text == closing:
            return
        if opening and token.kind == "end":
            raise opening.fault("The bracket {} is never closed.")
        if token.text in BRACKETS.values():
            raise token.fault("The bracket {} has no opening one to match it.")
        if token.kind != "sign" or token.text in BRACKETS:
            raise token.fault("An operator is missing before {}. To multiply, write *.")
        raise token.fault("A formula can't have {}." + " Write decimals with a point." * (token.text == ","))

    def operand(self, depth: int) -> Expression:
        token = self.take()
        if token.kind == "number":
            return _number(token)
        if token.kind == "name":
            return self._call(token, depth) if self.next.text in BRACKETS else self.meaning(token)
        if token.text in BRACKETS:
            inner = self.formula(0, depth + 1)
            self.expect(BRACKETS[token.text], token)
            return inner
        if token.text in ("+", "-"):
            inner = self.formula(SIGN, depth + 1)
            negative = -inner if isinstance(inner, float) else Call("negative", (inner,))
            return inner if token.text == "+" else negative
        if token.kind == "end":
            raise self.tokens[self.place - 2].fault("The formula ends too soon: something must follow {}.")
        known = token.text in (*self.operators, *BRACKETS.values(), ",")
        raise token.fault("A number or a name is missing before {}." if known else "A formula can't have {}.")

    def meaning(self, token: Token) -> Expression:
        name = unicodedata.normalize("NFKC", token.text)
        return CONSTANTS.get(name, name)

    def bracketed(self, depth: int) -> tuple[Expression, ...]:
        """The values within the next pair of brackets."""
        opening = self.take()
        values = [] if self.next.text == BRACKETS[opening.text] else [self.formula(0, depth + 1)]
        while self.next.text == ",":
            self.take()
            values.append(self.formula(0, depth + 1))
        self.expect(BRACKETS[opening.text], opening)
        return tuple(values)

    def _call(self, name: Token, depth: int) -> Expression:
        if not (ufunc := self.functions.get(name.text.lower())):
            raise name.fault(f"There is no function {{}}. {self.hint}")
        arguments, (least, most) = self.bracketed(depth), self.counts.get(ufunc, (1, 1))
        if not least <= len(arguments) <= most:
            wanted = COUNTS[least] if least == most else f"from {least} to {most} values"
            raise name.fault(f"The function {{}} takes {wanted}.")
        return Call(ufunc, arguments)


def _number(token: Token) -> float:
    if math.isinf(value := float(unicodedata.normalize("NFKC", token.text).replace("−", "-"))):
        raise token.fault("The number {} is too large.")
    return value
