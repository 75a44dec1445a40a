"""The values that a project is made of."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, get_args

from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.core.levels import TWO_SIGMA
from blr_gui.model.basis import Basis
from blr_gui.model.equation import Equation
from blr_gui.model.features import Change

if TYPE_CHECKING:  # the window opens before scipy is imported
    from blr_gui.posterior.posterior import Posterior

Range = tuple[float, float]
NoiseMode = Literal["auto", "constant", "varying"]
ResponseKind = Literal["auto", "number", "positive", "proportion", "count", "binary"]
Layout = Literal["overlaid", "panels", "typical"]
Layer = Literal["points", "mean", "band", "curve_band", "samples", "basis", "beyond", "answers", "legend"]

NOISE_MODES: tuple[NoiseMode, ...] = get_args(NoiseMode)
RESPONSE_KINDS: tuple[ResponseKind, ...] = get_args(ResponseKind)
SWITCHES = ("warp", "features", "interact", "robust", "correlated")
LARGEST = 1e100  # of a value or a precision; their squares must stay within floating point
PROJECT_SUFFIX = ".blr"


def is_project_file(path: Path) -> bool:
    return path.suffix.lower() == PROJECT_SUFFIX


class View(NamedTuple):
    """A rectangle of the plot, in the user's units."""

    x: Range
    y: Range


@dataclass(frozen=True)
class Variables:
    """Which columns are fitted, and on what scale."""

    x: tuple[int, ...] = (0,)
    y: int = 1
    y_error: int | None = None
    log_x: bool | tuple[int, ...] = False  # for every predictor of plain numbers, or for these columns
    log_y: bool = False
    x_range: Range | None = None  # of the first predictor; rows outside it are not fitted
    categories: tuple[int, ...] = ()  # columns of numbers that are only names
    group: int | None = None  # the column that names each row's group
    beside: tuple[int, ...] = ()  # or more columns of y, each of them a group
    only: str | None = None  # in the project of one group, its label

    @property
    def ys(self) -> tuple[int, ...]:
        return self.y, *self.beside

    @property
    def used(self) -> tuple[int, ...]:
        return tuple(each for each in (*self.x, *self.ys, self.y_error, self.group) if each is not None)

    @property
    def grouped(self) -> bool:
        return bool(self.beside) or (self.group is not None and self.only is None)

    def logged(self, column: int) -> bool:
        return self.log_x if isinstance(self.log_x, bool) else column in self.log_x


@dataclass(frozen=True, eq=False)
class GivenPrior:
    """N(mean, covariance), in the order and units of the coefficients."""

    mean: Array
    covariance: Array


@dataclass(frozen=True)
class Settings:
    bases: tuple[tuple[Basis, ...], ...] = ((),)  # for each predictor; none is automatic
    alpha: float | None = None
    beta: float | None = None
    standardize: bool = True
    intercept: bool = True
    noise: NoiseMode = "auto"
    response: ResponseKind = "auto"
    warp: bool | None = None  # each of these five is left to the evidence if it is None
    features: bool | None = None  # steps and narrow peaks
    interact: bool | None = None  # whether interactions are sought
    robust: bool | None = None
    correlated: bool | None = None
    apart: bool | None = None  # whether groups are fitted each on its own
    changes: tuple[Change, ...] = ()  # of level or of slope, placed along the time
    interactions: tuple[tuple[int, int], ...] = ()  # pairs of columns that the user asked for
    relative_errors: bool = False
    prior: "GivenPrior | Posterior | None" = None
    domain: Range | None = None  # where the first predictor's basis is laid out; by default, over the data
    frame: View | None = None  # the canvas when drawing began; it anchors the prior below three points
    first_rows: int | None = None  # fit only this many, to watch the posterior learn

    def __post_init__(self) -> None:
        if self.alpha and not 1 / LARGEST**2 <= self.alpha <= LARGEST**2:
            raise InputError(f"α must be 0, or from 1e-200 to 1e200, not {self.alpha:g}.")
        if self.beta is not None and not 1 / LARGEST**2 <= self.beta <= LARGEST**2:
            raise InputError(f"β must be above 0, from 1e-200 to 1e200, not {self.beta:g}.")
        if self.noise not in NOISE_MODES:
            raise InputError(f"The noise must be one of {', '.join(NOISE_MODES)}, not “{self.noise}”.")
        if self.response not in RESPONSE_KINDS:
            raise InputError(
                f"The response must be one of {', '.join(RESPONSE_KINDS)}, not “{self.response}”."
            )

    @property
    def earlier(self) -> "Posterior | None":
        """The earlier fit that serves as the prior, if one does."""
        return None if isinstance(self.prior, GivenPrior) else self.prior

    @property
    def equation(self) -> Equation | None:
        """It stands in the place of a basis."""
        return next((basis for each in self.bases for basis in each if isinstance(basis, Equation)), None)

    @property
    def assumptions(self) -> dict[str, bool | None]:
        """The switches, of which the noise's is stored as a word."""
        varying = None if self.noise == "auto" else self.noise == "varying"
        return {name: getattr(self, name) for name in SWITCHES} | {"varying": varying}

    @property
    def broad(self) -> bool:
        """Whether α is left out, as it is for an equation unless it is given."""
        return self.alpha is None and bool(self.equation)

    @property
    def flat(self) -> bool:
        return self.alpha == 0 and self.prior is None


@dataclass(frozen=True)
class Display:
    """What is drawn. Nothing here changes the fit."""

    hidden: frozenset[Layer] = frozenset({"basis"})
    level: float = TWO_SIGMA
    samples: int = 5
    seed: int = 0
    predictor: int = 0  # the one along the canvas
    undecided: bool = False  # the window is to put there the one that matters most
    held: tuple[tuple[int, float], ...] = ()  # (predictor, value); the others are held at their centre
    lessons: tuple[int, ...] = ()  # overlay the fits to this many first points
    ghost: "Posterior | None" = None
    limits: Range | None = None  # of the area
    horizon: float | None = None  # forecast up to this x
    group: str | None = None  # the one that is singled out
    layout: Layout = "overlaid"  # of the groups, while none is
    pair: tuple[str, str] | None = None  # the groups whose difference is asked for
    order: tuple[int, bool] | None = None  # the column by which the Data tab is sorted, and whether downwards


@dataclass(frozen=True)
class Questions:
    """What is typed into the panels, as it was typed."""

    predict: str = ""
    threshold: str = ""
    predict_error: str = ""
    readings: str = ""
    reading_error: str = ""
    slope_at: str = ""
    drivers: str = ""
    group_at: str = ""
    group_y: str = ""
    period: str = ""  # by which a forecast is totalled
    decimal: Literal[".", ","] = "."  # the mark of whoever typed last


@dataclass(frozen=True)
class Source:
    """Where the data came from."""

    name: str = "Untitled"
    path: str | None = None
    options: dict[str, Any] = field(default_factory=dict)  # the reader's overrides, for Reload
    report: tuple[str, ...] = ()
    credit: str = ""
    truth: str | None = None  # names an example's true curve
    pasted: str | None = None  # the clipboard's text, to read again in another way; never saved
    numbered: bool = False  # it has one column, beside which its rows were numbered
    former: tuple[str, ...] = ()  # files that the data came from before, or also lie in; never saved

    @property
    def files(self) -> tuple[str, ...]:
        """Those that nothing may be written over."""
        return tuple(dict.fromkeys(filter(None, (self.path, *self.former))))

    @property
    def drawn(self) -> bool:
        return replace(self, former=()) == Source()

    @property
    def origin(self) -> str:
        """The same for every reading of the same file or text."""
        return self.path or self.pasted or self.name
