"""Which groups share one model and borrow strength, and which are fitted apart."""

import math
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from blr_gui.analysis.choice import choose_model
from blr_gui.analysis.gathering import Data
from blr_gui.analysis.scoping import FEWEST_TO_LEARN
from blr_gui.core.errors import InputError
from blr_gui.core.progress import tracked
from blr_gui.inference.candidate import settled
from blr_gui.inference.pooling import Pooled, PoolingPremises, pool
from blr_gui.inference.sample import Sample
from blr_gui.model.model import Model
from blr_gui.model.noise import Outliers
from blr_gui.project import Project
from blr_gui.search.grouped import cleaned, shared_model, some_groups
from blr_gui.search.misfits import missed_groups, noisy_groups
from blr_gui.search.priors import LOG_PRIORS
from blr_gui.search.scope import Scope

SINGLES = 4  # groups that are searched on their own: the largest, and then the noisiest
FEWEST_FOR_SINGLE = 8  # points
MOST_APART = 200  # groups, unless that was asked for: each takes a search


class Grouping(NamedTuple):
    pooled: Pooled | None  # under an equation, no group borrows strength
    members: Mapping[str, Model]  # of those that are fitted apart

    def by_code(self, data: Data) -> dict[int, Model]:
        return {code: self.members[label] for code, label in enumerate(data.labels) if label in self.members}


class Rest(NamedTuple):
    """The groups that are not fitted apart, as if there were no others."""

    sample: Sample
    pooled: Pooled


def premises_of(project: Project, data: Data) -> PoolingPremises:
    noise = data.sample.typical_error if project.known_errors else None
    return PoolingPremises(len(data.labels), noise, bool(noise) or project.settings.noise == "constant")


def asked_apart(project: Project, data: Data, scope: Scope) -> bool | None:
    """None leaves it to the evidence."""
    settings, kept = project.settings, project.chosen if project.kept else None
    own = {
        "Least squares": settings.flat,
        "The textbook's prior": not settings.standardize,
        "Correlated noise": settings.correlated,
        "Seeking steps and peaks": settings.features,
        "Noise that varies in a table": scope.table and scope.varying,
    }
    need = next((name for name, asked in own.items() if asked), None)
    if need and settings.apart is False:
        raise InputError(f"{need} needs the groups to be fitted apart.")
    if need or settings.apart is not None:
        return bool(need or settings.apart)
    return None if settings.beta is None else not kept or 2 * len(kept.members) > len(data.labels)


def search_groups(project: Project, data: Data, scope: Scope, apart: bool | None) -> Grouping:
    sample, premises, labels = data.sample, premises_of(project, data), data.labels

    @cache
    def own(code: int) -> Model:
        with naming(data, code):
            return choose_model(data.of_group(project, code), data.member(code))

    undecided = apart is None and len(labels) <= MOST_APART
    singles = {
        code: own(code) for code in tracked(_largest(data) if undecided or not all(scope.bases) else [])
    }
    shared = shared_model(sample, scope, premises, [*singles.values()])
    if apart or (undecided and _unlike(data, scope, premises, shared, singles)):
        pooled, fewest = pool(sample, shared, premises), _fewest_apart(project, apart)
        codes = [code for code in range(len(labels)) if _stands_alone(data, code, fewest)]
    else:
        pooled, sought = cleaned(sample, scope, premises, shared), apart is None and scope.one_curve
        codes = missed_groups(sample, pooled)[:MOST_APART] if sought and labels[1:] else []
        codes = (
            _with_noisy(project, data, pooled, codes, own)
            if apart is None and not all(scope.bases)
            else codes
        )
    members = {code: own(code) for code in tracked(sorted(codes))}
    if members:
        wild = [data.places(code)[model.noise.outliers.places] for code, model in members.items()]
        wild += [
            np.setdiff1d(pooled.model.noise.outliers.places, np.concatenate([*map(data.places, members)]))
        ]
        model = shared.with_noise(outliers=Outliers.at(np.sort(np.concatenate(wild))))
        pooled = pooled if model.noise == pooled.model.noise else pool(sample, model, premises)
    return Grouping(pooled, {labels[code]: model for code, model in members.items()})


def pool_rest(project: Project, data: Data, model: Model, apart: Collection[int]) -> Rest | None:
    """None if their points are too few."""
    codes = [code for code in range(len(data.labels)) if code not in apart]

    def work() -> Rest:
        sample, places = some_groups(data.sample, codes), np.sort(np.concatenate([*map(data.places, codes)]))
        wild = Outliers.at(np.flatnonzero(np.isin(places, model.noise.outliers.places)))
        return Rest(
            sample, pool(sample, model.with_noise(outliers=wild), premises._replace(groups=len(codes)))
        )

    count, premises = (
        data.sample.count - sum(len(data.places(code)) for code in apart),
        premises_of(project, data),
    )
    enough = count - len(model.noise.outliers) >= FEWEST_TO_LEARN
    return data.sample.remember("rest", (model, premises, *codes), work, 1) if enough else None


def _with_noisy(
    project: Project, data: Data, pooled: Pooled, apart: list[int], own: Callable[[int], Model]
) -> list[int]:
    """Those, and the noisiest groups for as long as the evidence is higher with them apart."""

    def of_rest(apart: list[int]) -> float:
        rest = pool_rest(project, data, pooled.model, apart)
        return rest.pooled.log_evidence if rest else math.nan

    suspects = (code for code in noisy_groups(pooled) if code not in apart)
    large = list(islice((code for code in suspects if _stands_alone(data, code)), SINGLES))
    with_it = of_rest(apart) if apart and large else pooled.log_evidence
    for code in large:
        alone = settled(data.member(code).sample, own(code)).log_evidence + LOG_PRIORS["a group apart"]
        if not alone + (without := of_rest([*apart, code])) > with_it:
            break
        apart, with_it = [*apart, code], without
    return apart


def _fewest_apart(project: Project, asked: bool | None) -> int:
    """Points. A smaller group would rest on an assumed noise, unless it is the textbook's model."""
    settings = project.settings
    textbook = settings.flat or settings.beta or not settings.standardize
    return 0 if textbook else FEWEST_TO_LEARN if asked else FEWEST_FOR_SINGLE


def _largest(data: Data) -> list[int]:
    counts = np.sum(
        [np.bincount(batch.codes, minlength=len(data.labels)) for batch in data.sample.batches], 0
    )
    largest = np.argsort(-counts, kind="stable")[:SINGLES]
    return sorted(code for code in largest.tolist() if _stands_alone(data, code))


def _stands_alone(data: Data, code: int, fewest: int = FEWEST_FOR_SINGLE) -> bool:
    own = data.member(code)
    return own.sample.count >= fewest and not own.lacks_a_predictor


def _unlike(
    data: Data, scope: Scope, premises: PoolingPremises, shared: Model, singles: dict[int, Model]
) -> bool:
    """Whether these groups are likelier on their own. Dated series are: only then do they forecast."""
    if scope.dates and any(model.design.level for model in singles.values()):
        return True
    if len(singles) < 2:
        return False
    alone = sum(settled(data.member(code).sample, model).log_evidence for code, model in singles.items())
    together = cleaned(
        some_groups(data.sample, [*singles]), scope, premises._replace(groups=len(singles)), shared
    )
    return alone + LOG_PRIORS["a group apart"] * len(singles) > together.log_evidence


@contextmanager
def naming(data: Data, code: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"In group “{data.labels[code]}”: {error}") from error
