"""One search's fits and scores: what its proposers share."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace

from blr_gui.core.lazy import cached_property
from blr_gui.core.memory import Memory
from blr_gui.inference.candidate import Candidate, fit_candidate, settled
from blr_gui.inference.sample import Sample
from blr_gui.inference.working import Working, restarted, working
from blr_gui.model.bases import Root, Unwarped
from blr_gui.model.basis import Basis
from blr_gui.model.design import Design
from blr_gui.model.model import Model
from blr_gui.model.polynomials import Polynomial
from blr_gui.model.response import Discrete, Positive
from blr_gui.model.warp import Warp
from blr_gui.search.periods import Spacing, spacing
from blr_gui.search.priors import ALL_ROUND, FEW_POINTS, log_prior
from blr_gui.search.scope import Scope
from blr_gui.search.warping import find_warps

LINE = Polynomial(1)
HOPELESS = 12.0  # nats; a change that trails by more is not worth refining


def proportional(model: Model) -> tuple[Basis, ...]:
    """The basis for y in proportion to a warped x, unless that is no more than a plain line."""
    if not (model.warps and model.design.intercept):
        return ()
    return (Root(),) if isinstance(model.response, Positive) else (Unwarped(),) * bool(model.noise.shape)


class Trials:
    """No model is fitted twice."""

    def __init__(
        self, sample: Sample, scope: Scope, noise: float | None = None, whole: Sample | None = None
    ) -> None:
        """`noise` is its sd, if that is known. `whole` is what a pilot was drawn from."""
        self.sample, self.scope, self.noise, self.whole = sample, scope, noise, whole or sample
        self._fitted: dict[Hashable, Candidate] = {}
        self._scores: dict[Candidate, float] = {}
        self.remember = Memory()  # for the proposers; it goes when the search ends

    def fit(self, model: Model, beside: Candidate | None = None) -> Candidate:
        """A discrete y is weighted as it is for the fit `beside`, so the result is yet to be settled."""
        discrete = beside if isinstance(model.response, Discrete) else None
        key = model.design, model.response, model.noise, model.warps, discrete.working if discrete else None
        if key not in self._fitted:
            near = beside.model if beside else None
            self._fitted[key] = fit_candidate(self._working(model, discrete), model, self.noise, near)
        return self._fitted[key]

    def first(self, model: Model) -> Candidate:
        """A fit with no other beside it."""
        return settled(self.sample, model) if isinstance(model.response, Discrete) else self.fit(model)

    @cached_property
    def series(self) -> Spacing | None:
        """The spacing of x, if the curve may be a series."""
        scope = self.scope
        if not (scope.own_curve and scope.intercept and not scope.flat):
            return None
        along, enough = spacing(self.whole.along(scope.time)), self.whole.count >= FEW_POINTS
        return (
            along if (along.regular and scope.dates) or (enough and (along.regular or scope.dates)) else None
        )

    @cached_property
    def dated(self) -> bool:
        """Whether x is dates at even steps, where a series is all but certain."""
        return bool(self.scope.dates and not self.scope.raw and self.series and self.series.regular)

    def settled_on_series(self, model: Model) -> bool:
        """Then other curves are not worth trying beside each change."""
        return self.dated and model.design.level is not None

    @cached_property
    def warps(self) -> tuple[Warp, ...]:
        """Those worth trying."""
        if self.scope.table or self.scope.warped is False or (self.series and not self.scope.warped):
            return ()
        return find_warps(self.sample.whole.x[:, 0], forced=bool(self.scope.warped))

    @property
    def fitted(self) -> Iterable[Candidate]:
        return self._fitted.values()

    def _working(self, model: Model, beside: Candidate | None) -> Working:
        if not beside:
            return working(self.sample, model)
        if (model.response, model.warps) == (beside.model.response, beside.model.warps):
            return beside.working
        return restarted(self.sample, beside.model, beside.weights.mean, model)

    def score(self, candidate: Candidate) -> float:
        """Log prior plus log evidence."""
        if candidate not in self._scores:
            prior = log_prior(candidate, self.sample, self.warps, self.scope, self.dated)
            self._scores[candidate] = prior + candidate.log_evidence
        return self._scores[candidate]

    def rank(self, candidate: Candidate) -> tuple[int, float]:
        """What was asked for comes before any score."""
        scope, model = self.scope, candidate.model
        asked = [
            (scope.warped, model.warps or model.stretched),
            (scope.interact, model.design.pairs),
            (scope.correlated, model.noise.correlation),
            (scope.varying, model.noise.shape),
        ]
        return sum(bool(wanted and chosen) for wanted, chosen in asked), self.score(candidate)

    def best(self, candidates: Iterable[Candidate]) -> Candidate:
        return max(candidates, key=self.rank)

    def laid_out(self, model: Model, bases: Sequence[Sequence[Basis]]) -> Model:
        """The model with these bases for each predictor, on its warped domains."""
        domains = [
            warp.of(domain) if (warp := model.warp(column)) else domain
            for column, domain in enumerate(self.scope.domains)
        ]
        if self.scope.one_curve:
            line = (*proportional(model), LINE)[0]
            bases = [[line if isinstance(basis, Unwarped) else basis for basis in each] for each in bases]
        bases = [
            [
                *each,
                *(change for change in self.scope.placed if column == self.scope.time and change not in each),
            ]
            for column, each in enumerate(bases)
        ]
        design = Design.of(bases, domains, self.scope.intercept, model.design.extras)
        return model if design == model.design else replace(model, design=design, log_ratio=None)

    def curve(self, model: Model) -> list[Basis]:
        """Its bases along the one predictor, or along a series' time."""
        return model.design.by_predictor()[self.scope.time]

    def with_terms(self, model: Model, bases: Sequence[Basis]) -> Model:
        """These in place of its curve."""
        every = model.design.by_predictor()
        every[self.scope.time] = list(bases)
        return self.laid_out(model, every)

    def with_curve(self, model: Model, *bases: Basis) -> Model:
        """Another curve. Its steps and peaks stay."""
        return self.with_terms(model, [*bases, *(basis for basis in self.curve(model) if basis.local)])

    def unmixed(self, model: Model) -> Model:
        """Less any correlation that an automatic curve chose, for a change that may explain it instead."""
        return (
            model.with_noise(correlation=None)
            if self.scope.one_curve and not self.scope.correlated
            else model
        )

    def variants(self, model: Model, beside: Candidate | None = None) -> Iterator[Candidate]:
        """The curve may have been bending to what a change now explains, so plainer ones are tried too."""
        yield self.fit(model, beside)
        if self.scope.one_curve and not self.scope.flat and not self.settled_on_series(model):
            plain = LINE, ALL_ROUND, *proportional(model)
            yield from (self.fit(self.with_curve(model, basis), beside) for basis in plain)
