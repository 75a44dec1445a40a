"""Formulas over a table: the language of the equations, with names of columns, texts and conditions."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import pairwise

from blr_gui.formula.expression import Call, Expression
from blr_gui.formula.parsing import (
    BRACKETS,
    CONSTANTS,
    FUNCTIONS,
    OPERATORS,
    RAISED,
    SPELLINGS,
    TOKEN,
    FormulaError,
    Reader,
    Token,
)

MOST_CHARACTERS = 100_000  # room for thousands of ticked values
COMPARISONS = {
    "==": "equal",
    "!=": "not_equal",
    "<": "less",
    "<=": "less_equal",
    ">": "greater",
    ">=": "greater_equal",
}
CALENDAR = ("year", "quarter", "month", "day", "weekday", "hour")
NOT = 3  # how tightly it binds
NAME = rf"[^\W\d{RAISED}](?:\.?[^\W{RAISED}])*"  # with dots inside, as in Sepal.Length
WORDS = r"(?i:(?:not\s+in|and|or|not|in)\b(?!\.\w))"
QUOTED = r"""(?P<text>"(?:[^"]|"")*"|'(?:[^']|'')*'|[“”„][^“”]*[“”])|(?P<column>`(?:[^`]|``)*`)"""
DATE = r"(?P<date>\d{4}-\d\d-\d\d\b)"  # which would otherwise be two subtractions


class ColumnReader(Reader):
    """A name is that of a column. A text is the Call "text", and a condition is named for its word."""

    most_characters = MOST_CHARACTERS
    pattern = re.compile(
        rf"{QUOTED} | {DATE} | (?P<word>{WORDS}|[=!<>]=|<>|&&|\|\|) | (?P<bare>{NAME}) | {TOKEN.pattern}",
        re.VERBOSE,
    )
    spellings = SPELLINGS | {"=": "==", "<>": "!=", "≠": "!=", "≤": "<=", "≥": ">=", "!": "not"}
    spellings |= {"&": "and", "&&": "and", "|": "or", "||": "or"}
    operators = OPERATORS | {"or": ("or", 1, 2), "and": ("and", 2, 3)}
    operators |= {sign: (COMPARISONS.get(sign, sign), 4, 5) for sign in (*COMPARISONS, "in", "not in")}
    functions = FUNCTIONS | {name: name for name in ("if", "isblank", "round", "floor", "date", "row")}
    functions |= {name: name for name in CALENDAR}
    hint = "A formula works on one row at a time, with functions such as ln, round and if."
    counts = {**Reader.counts, "if": (3, 3), "round": (1, 2), "date": (1, 6), "row": (0, 0)}  # noqa: RUF012

    def __init__(self, text: str, names: Sequence[str]) -> None:
        leading = re.match(r"\s*=(?!=)", text)  # as in a spreadsheet
        super().__init__(text, leading.end() if leading else 0)
        self.tokens = list(map(_plain, self.tokens))
        self.names, self.uses = names, list[tuple[Token, str]]()

    def operand(self, depth: int) -> Expression:
        if self.next.kind == "text":
            return Call("text", (_unquoted(self.take().text),))
        if self.next.kind == "column":
            return self.meaning(self.take())
        if self.next.text == "not":
            self.take()
            return Call("not", (self.formula(NOT, depth + 1),))
        if self.next.text in ('"', "'", "`"):
            raise self.next.fault("The quotation mark {} is never closed.")
        return super().operand(depth)

    def operation(self, left: Expression, token: Token, depth: int) -> Expression:
        if token.text in ("in", "not in"):
            if self.next.text not in BRACKETS:
                raise token.fault('After {} come values in brackets, as in ("a", "b").')
            among = Call("in", (left, *self.bracketed(depth)))
            return among if token.text == "in" else Call("not", (among,))
        done = super().operation(left, token, depth)
        if isinstance(done, Call) and token.text in COMPARISONS and self.next.text in COMPARISONS:
            return Call("and", (done, self.operation(done.arguments[1], self.take(), depth + 1)))  # 1 < x < 2
        return done

    def meaning(self, token: Token) -> Expression:
        """The column of that name or, failing that, one that differs only in its case."""
        wanted = _unquoted(token.text) if token.kind == "column" else token.text
        alike = (name for name in self.names if name.casefold() == wanted.strip().casefold())
        if (name := wanted if wanted in self.names else next(alike, None)) is not None:
            self.uses.append((token, name))
            return name
        if token.text in CONSTANTS:
            return CONSTANTS[token.text]
        hint = ' A name with spaces or signs goes in `backticks`, and a text in "quotes".'
        raise token.fault("There is no column {}." + hint * (token.kind != "column"))


def parse_over(text: str, names: Sequence[str]) -> Expression:
    return ColumnReader(text, names).whole()


def uses(text: str, names: Sequence[str]) -> list[str]:
    """The columns that a formula refers to."""
    (reader := ColumnReader(text, names)).whole()
    return list(dict.fromkeys(name for _, name in reader.uses))


def numbers_rows(text: str, names: Sequence[str]) -> bool:
    """Whether a formula calls row()."""
    tokens = ColumnReader(text, names).tokens
    return any(one.text.lower() == "row" and other.text in BRACKETS for one, other in pairwise(tokens))


def rewritten(text: str, names: Sequence[str], spelling: Callable[[str], str | None]) -> str:
    """With each column for which `spelling` has another text replaced by it."""
    (reader := ColumnReader(text, names)).whole()
    for token, name in reversed(reader.uses):
        text = text[: token.start] + (spelling(name) or text[token.start : token.stop]) + text[token.stop :]
    return text


def as_name(name: str) -> str:
    """As a formula refers to that column."""
    with suppress(FormulaError):
        if re.fullmatch(NAME, name) and parse_over(name, [name]) == name:
            return name
    return "`{}`".format(name.replace("`", "``"))


def as_text(text: str) -> str:
    return '"{}"'.format(text.replace('"', '""'))


def _plain(token: Token) -> Token:
    """As the reader of equations knows it."""
    if token.kind == "word":
        return token._replace(kind="sign", text=" ".join(token.text.lower().split()))
    if token.kind == "date":
        return token._replace(kind="text", text=as_text(token.text))
    return token._replace(kind="name") if token.kind == "bare" else token


def _unquoted(text: str) -> str:
    return text[1:-1].replace(2 * text[0], text[0])
