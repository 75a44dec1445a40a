"""How a fit was made, as a paragraph for a paper."""

import math
from collections.abc import Iterator

from blr_gui import __version__
from blr_gui.analysis.accuracy import Accuracy
from blr_gui.analysis.fit import Fit
from blr_gui.core.levels import level_name
from blr_gui.core.numerals import numeral
from blr_gui.core.wording import counted, joined
from blr_gui.model.basis import Basis
from blr_gui.model.polynomials import Polynomial
from blr_gui.model.response import Binary, Count
from blr_gui.posterior.posterior import Posterior
from blr_gui.posterior.words import constraint_in_words, origin_in_words
from blr_gui.project import Settings

VALIDATIONS = {
    "each": "leave-one-out prediction, with the model and its hyperparameters held at their fitted values",
    "folds": "five-fold cross-validation, with the model chosen afresh in each fold",
    "runs": "cross-validation on blocks of neighbouring observations, with the model chosen afresh each time",
    "end": "choosing and fitting the model again without the end of the series, and forecasting that end",
}


def methods(posterior: Posterior, fit: Fit | None, level: float, accuracy: Accuracy | None) -> str:
    settings, members = fit.project.settings if fit else None, list(posterior.groups or [posterior])
    share = f" ({level:.2%})" * level_name(level).endswith("σ")
    sentences = [
        _of_data(posterior, fit),
        *_of_curve(posterior, members),
        *_of_groups(posterior),
        *_of_noise(members, fit),
        *(_of_prior(posterior, settings) if settings else ()),
        f"We report {level_name(level)}{share} posterior intervals; those of predictions include the noise.",
    ]
    if accuracy:
        sentences.append(f"Predictive accuracy was assessed by {VALIDATIONS[accuracy.manner]}.")
    return " ".join(sentences)


def _of_data(posterior: Posterior, fit: Fit | None) -> str:
    kind = "nonlinear" if posterior.design.equation else "linear"
    names = [axis.name for axis in posterior.x_axes]
    x = joined(names) if len(names) <= 5 else f"{len(names)} predictors"
    data = counted(posterior.count, "observation")
    if fit:
        table, source = fit.project.table, fit.project.source
        excluded = sum(int(block.excluded.sum()) for block in table.blocks)
        data += f" of {name}" if (name := fit.whole and fit.whole.names[fit.code]) else ""
        data += "" if source.drawn else f" from {source.name}"
        data += f" for which {' and '.join(table.shaping.filters)}" * bool(table.shaping.filters)
        data += f", after {counted(excluded, 'row')} had been excluded by hand" * bool(excluded)
        data += f" ({table.changes})" * bool(str(table.changes) and not source.drawn)
    method = f"Bayesian {kind} regression (BLR Explorer {__version__})"
    return f"We modelled {posterior.y_axis.name} as a function of {x} by {method}, using {data}."


def _of_curve(posterior: Posterior, members: list[Posterior]) -> Iterator[str]:
    if equation := posterior.design.equation:
        said = [origin_in_words(posterior), *map(constraint_in_words, equation.constraints)]
        where = f", where {joined(said)}" if (said := list(filter(None, said))) else ""
        yield f"The curve was y = {equation.form.text}{where}."
        return
    terms = dict.fromkeys(_term(basis) for each in members for basis in each.design.bases)
    several = posterior.design.predictors > 1 or (posterior.groups and posterior.groups.apart)
    yield f"The {'terms were drawn from' if several else 'basis comprised'} {joined(list(terms), 12)}."
    if pairs := posterior.design.pairs:
        yield f"The model included interactions ({joined(list(map(posterior.pair_name, pairs)))})."
    if logged := [axis.name for axis in posterior.x_axes if axis.log]:
        yield f"We took the logarithm of {joined(logged)}."
    if warped := dict.fromkeys(each.x_axes[w.column].name for each in members for w in each.model.warps):
        yield f"An inverse hyperbolic sine transformation was applied to {joined(list(warped))}."


def _term(basis: Basis) -> str:
    if not isinstance(basis, Polynomial):
        return basis.technical
    return {0: "a constant", 1: "a linear term"}.get(basis.degree, f"a polynomial of degree {basis.degree}")


def _of_groups(posterior: Posterior) -> Iterator[str]:
    if not (groups := posterior.groups):
        return
    lead = f"Each of {len(groups):,} groups (by {groups.axis.name}) had its own curve"
    apart = len(groups.apart)
    if (equation := posterior.design.equation) and equation.shared:
        yield f"{lead}, with {joined(equation.shared)} and the noise in common."
    elif apart == len(groups):
        yield f"{lead}, fitted separately."
    else:
        others = f", except for {apart:,} that {'was' if apart == 1 else 'were'} fitted separately"
        yield f"{lead}, partially pooled by a hierarchical prior{others if apart else ''}."


def _of_noise(members: list[Posterior], fit: Fit | None) -> Iterator[str]:
    scales_differ = len({each.scale_name() for each in members}) > 1
    kinds = list(dict.fromkeys(_likelihood(each, scales_differ) for each in members))
    noises, known = [each.model.noise for each in members], bool(fit and fit.project.known_errors)
    features = {
        "given standard deviations": known,
        "given relative weights": members[0].typical_error is not None and not known,
        "a variance that changes with the predictors": any(noise.shape for noise in noises),
        "an exponentially decaying correlation": any(noise.correlation for noise in noises),
    }
    having = joined([text for text, has in features.items() if has])
    where = " in some groups or all" * (len({bool(n.shape or n.correlation) for n in noises}) > 1)
    kind = " or ".join(kinds) + ", by group" * bool(kinds[1:])
    yield f"The likelihood was {kind}{f', with {having}{where}' * bool(having)}."
    if count := sum(each.set_aside for each in members):
        yield f"We set aside {counted(count, 'outlying observation')}, which the others contradict."


def _likelihood(posterior: Posterior, named: bool) -> str:
    response = posterior.model.response
    if isinstance(response, Binary):
        return "Bernoulli with a logit link"
    if isinstance(response, Count):
        return f"{'negative binomial' if response.dispersion else 'Poisson'} with a log link"
    scale = posterior.scale_name()
    return "normal" + f" in {scale}" * (named or scale != posterior.y_axis.name)


def _of_prior(posterior: Posterior, settings: Settings) -> Iterator[str]:
    if settings.prior:
        prior = (
            "The prior was an earlier fit's posterior"
            if settings.earlier
            else "The weights had a given normal prior"
        )
    elif settings.flat or math.isinf(posterior.weights.prior_sd):
        prior = "The prior was flat"
    elif settings.broad:
        prior = "The parameters had broad priors"
    else:
        alpha = "inferred from the data" if settings.alpha is None else f"fixed at {numeral(settings.alpha)}"
        weights = "standardized " * settings.standardize + "weights"
        prior = f"The {weights} had a normal prior whose precision was {alpha}"
    yield prior + (
        "." if settings.beta is None else f", and the noise precision was fixed at {numeral(settings.beta)}."
    )
    if not (all(settings.bases) or settings.prior):
        yield "The terms, transformations and noise model were selected automatically by marginal likelihood."
