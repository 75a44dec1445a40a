"""A report's parts as HTML. On paper it is the subset that Qt lays out, and what is folded is left out."""

from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from html import escape

from blr_gui.core.gravity import Gravity
from blr_gui.io.answers.columns import Answer

MOST_OPEN, MOST_PRINTED, MOST_FOLDED = 24, 60, 1000  # rows of a table
MOST_COLUMNS = 9  # of the user's own table, with the answers
MM = 96 / 25.4  # pixels

SCREEN = """
:root { color-scheme: light dark; --ink: #1c2430; --paper: #fff; --quiet: #52606d; --rule: #dfe4ea;
        --accent: #0072b2; --panel: #f4f6f8; --alert: #c84b00; --alarm: #fdeee4 }
@media screen and (prefers-color-scheme: dark) {
  :root { --ink: #e6e9ee; --paper: #16191e; --quiet: #a0a9b6; --rule: #343b46;
          --accent: #56b4e9; --panel: #22262d; --alert: #ff8547; --alarm: #3a2519 } }
body { font: 15px/1.5 system-ui, "Segoe UI", sans-serif; color: var(--ink); background: var(--paper);
       max-width: 54rem; margin: 2.5rem auto; padding: 0 1.25rem; overflow-wrap: break-word }
h1 { font-size: 1.7rem; line-height: 1.25; margin-bottom: 0.6rem }
h2 { font-size: 1.15rem; color: var(--accent); margin: 2rem 0 0.4rem }
p { margin: 0.45rem 0 }
.answer { font-size: 1.1rem }
img { width: 100%; height: auto; margin-top: 0.8rem; border-radius: 4px; vertical-align: top }
.pair { display: flex; gap: 2% } .pair img { width: 49% }
.quiet, summary { color: var(--quiet); font-size: 0.92rem }
summary { cursor: pointer; margin: 0.6rem 0 }
.wide { overflow-x: auto }
table { border-collapse: collapse; margin: 0.6rem 0; font-size: 0.88rem; font-variant-numeric: tabular-nums }
th, td { padding: 0.22rem 1.1rem 0.22rem 0; vertical-align: top; border-bottom: 1px solid var(--rule) }
th { font-weight: 600 } [align=right] { white-space: nowrap }
.grave { background: var(--alarm); border-left: 4px solid var(--alert); padding: 0.5rem 0.8rem }
pre { background: var(--panel); padding: 0.8rem; font-size: 0.85rem; white-space: pre-wrap }
@media print { body { margin: 0 auto; font-size: 10pt } h2 { break-after: avoid }
               details:not([open]) { display: none } }
"""
PAPER = """
h1 { font-size: x-large; margin: 0 0 8px }
h2 { font-size: medium; color: #0072b2; margin: 12px 0 3px }
p { margin: 3px 0 }
.answer { font-size: 13px }
.quiet { color: #52606d; font-size: 10px }
table { border-collapse: collapse; margin: 3px 0 }
th, td { font-size: 11px; padding: 2px 14px 2px 0; border-bottom: 1px solid #dfe4ea }
.grave { color: #a83e00; font-weight: bold }
"""


def text(words: str) -> str:
    return escape(words, quote=False)


@dataclass(frozen=True)
class Html:
    paper: bool

    def page(self, title: str, parts: Iterable[str]) -> str:
        head = '<meta charset="utf-8">\n<meta name="viewport" content="width=device-width, initial-scale=1">'
        head += f"\n<title>{text(title)}</title>\n<style>{PAPER if self.paper else SCREEN}</style>"
        body = "\n".join([f"<h1>{text(title)}</h1>", *filter(None, parts)])
        return (
            f'<!DOCTYPE html>\n<html lang="en">\n<head>\n{head}\n</head>\n<body>\n{body}\n</body>\n</html>\n'
        )

    def heading(self, words: str) -> str:
        return f"<h2>{text(words)}</h2>"

    def paragraph(self, words: str, kind: str = "") -> str:
        return f'<p class="{kind}">{text(words)}</p>' if words else ""

    def caution(self, words: str, gravity: Gravity) -> str:
        return self.paragraph(words, "grave" * (gravity == Gravity.GRAVE))

    def pictures(self, pngs: Mapping[str, bytes], size: tuple[float, float]) -> str:
        """Side by side, each under its description. `size` is in mm."""
        sides = ' width="{:.0f}" height="{:.0f}"'.format(*(side * MM for side in size))
        images = (
            f'<img alt="{name}" src="data:image/png;base64,{b64encode(png).decode()}"{sides}>'
            for name, png in pngs.items()
        )
        return f'<p class="{"pair" * (len(pngs) > 1)}">{"".join(images)}</p>'

    def folded(self, summary: str, html: str) -> str:
        return "" if self.paper else f"<details><summary>{text(summary)}</summary>\n{html}\n</details>"

    def facts(self, facts: Mapping[str, str]) -> str:
        rows = (f'<tr><th align="left">{text(k)}</th><td>{text(v)}</td></tr>\n' for k, v in facts.items())
        return f"<table>\n{''.join(rows)}</table>"

    def table(self, rows: Sequence[Sequence[str]], right: Sequence[bool] = ()) -> str:
        """The first row is the header. By default, all the columns but the first are set to the right."""
        sides = [
            "right" if each else "left" for each in right or [place > 0 for place in range(len(rows[0]))]
        ]

        def line(tag: str, cells: Sequence[str]) -> str:
            parts = (f'<{tag} align="{s}">{text(cell)}</{tag}>' for s, cell in zip(sides, cells, strict=True))
            return f"<tr>{''.join(parts)}</tr>\n"

        body = "".join(line("td", row) for row in rows[1:])
        table = f"<table>\n<thead>{line('th', rows[0])}</thead>{body}</table>"
        return table if self.paper else f'<div class="wide">{table}</div>'

    def answer(self, answer: Answer | None, most: int | None = None) -> str:
        """The first rows, and as many more as a fold can hold. An empty column is left out."""
        if not answer:
            return ""
        length, most = answer.length, most or (MOST_PRINTED if self.paper else MOST_OPEN)
        count = min(length, most if self.paper else MOST_FOLDED)
        cells = ([each.title, *map(each.text, range(count))] for each in answer.columns)
        filled = [
            (each.numeric, own) for each, own in zip(answer.columns, cells, strict=True) if any(own[1:])
        ]
        if len(filled) > MOST_COLUMNS:  # the first may name the row, and the last are the answers
            filled = [filled[0], *filled[2 - MOST_COLUMNS :]]
        right, rows = [each for each, _ in filled], list(zip(*(own for _, own in filled), strict=True))
        parts = [self.table(rows[: most + 1], right)] if rows else []
        if count > most:
            parts.append(
                self.folded(f"{count - most:,} more rows", self.table([rows[0], *rows[most + 1 :]], right))
            )
        cut = [f"These are the first {count:,} of {length:,} rows."] * (count < length)
        return "\n".join([*parts, self.paragraph(" ".join([*cut, *answer.remarks]), "quiet")])
