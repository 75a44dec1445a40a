"""Colours for light and dark. The hues are Okabe and Ito's, which colour-blind eyes tell apart."""

from dataclasses import dataclass, replace

from PySide6.QtGui import QColor

from blr_gui.project import Picture


@dataclass(frozen=True)
class Theme:
    paper: str
    panel: str
    ink: str
    muted: str
    rule: str
    grid: str
    curve: str
    sample: str
    truth: str
    ghost: str
    alert: str
    hues: tuple[str, ...]  # for groups and categories
    grey: bool = False  # its hues are too alike to tell groups apart alone

    def hue(self, place: int) -> str:
        return self.hues[place % len(self.hues)]

    def shape(self, place: int) -> int:
        """Of a group's dots. They are round for as long as the hues suffice."""
        return place // len(self.hues) + place * self.grey


LIGHT = Theme(
    paper="#ffffff",
    panel="#f3f4f6",
    ink="#1c2430",
    muted="#5b6573",
    rule="#c5cbd3",
    grid="#eceef1",
    curve="#0072b2",
    sample="#d98c00",
    truth="#008a64",
    ghost="#b0569a",
    alert="#c84b00",
    hues=(
        "#0072b2",
        "#d55e00",
        "#009e73",
        "#cc79a7",
        "#e69f00",
        "#56b4e9",
        "#555555",
        "#882255",
        "#999933",
        "#332288",
    ),
)
DARK = Theme(
    paper="#16191e",
    panel="#22262d",
    ink="#e6e9ee",
    muted="#a0a9b6",
    rule="#48505c",
    grid="#242931",
    curve="#56b4e9",
    sample="#e69f00",
    truth="#2fc79b",
    ghost="#dd93c0",
    alert="#ff8547",
    hues=(
        "#56b4e9",
        "#f07830",
        "#2fc79b",
        "#dd93c0",
        "#f0e442",
        "#4a86e8",
        "#bbbbbb",
        "#cc6677",
        "#999933",
        "#aa88ee",
    ),
)


GREY = replace(
    LIGHT,
    curve="#333333",
    sample="#8c8c8c",
    truth="#555555",
    ghost="#777777",
    alert="#000000",
    muted="#555555",
    ink="#111111",
    rule="#c4c4c4",
    grid="#ededed",
    hues=("#111111", "#949494", "#5a5a5a", "#bdbdbd"),
    grey=True,
)
PALETTES = {"colour": LIGHT, "grey": GREY, "dark": DARK}


def theme_of(picture: Picture) -> Theme:
    """A lone curve has the first of the colours that were chosen."""
    theme, chosen = PALETTES[picture.palette], dict(picture.colours)
    hues = tuple(chosen.get(place, theme.hue(place)) for place in range(len(LIGHT.hues)))
    return replace(theme, curve=chosen.get(0, theme.curve), hues=hues)


def tint(colour: str, opacity: float = 1.0) -> QColor:
    tinted = QColor(colour)
    tinted.setAlphaF(opacity)
    return tinted


def blend(first: str, second: str, share: float) -> QColor:
    """`share` of the way from the first colour to the second."""
    a, b = QColor(first), QColor(second)
    pairs = (a.redF(), b.redF()), (a.greenF(), b.greenF()), (a.blueF(), b.blueF())
    return QColor.fromRgbF(*(start + share * (end - start) for start, end in pairs))
