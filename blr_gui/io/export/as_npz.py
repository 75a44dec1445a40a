"""The posterior and its curve as arrays that numpy loads without pickle."""

from typing import Any, BinaryIO

import numpy as np

from blr_gui.io.export.subject import Subject
from blr_gui.io.stored.posterior_file import POSTERIOR, posterior_fields


def write(subject: Subject, file: BinaryIO) -> None:
    posterior, rows = subject.posterior, subject.curve_rows()
    weights, fields = posterior.weights, posterior_fields(posterior)
    small = {name: value for name, value in fields.items() if name not in ("mean", "covariance", "weights")}
    arrays: dict[str, Any] = {
        "labels": np.array(posterior.labels(), str),
        "mean": posterior.coefficients()["estimate"],
        "covariance": posterior.covariance(),
        "weights_mean": weights.mean,
        "weights_root": weights.root,
        "noise": weights.noise,
        "dof": weights.dof,
        "alpha": posterior.alpha,
        "beta": posterior.beta,
        "log_evidence": weights.log_evidence,
        "description": POSTERIOR.encode(small | {"notices": subject.all_notices}).decode(),
        "level": subject.level,
        "x": rows,
    }
    arrays |= {} if weights.deviation is None else {"weights_deviation": weights.deviation}
    arrays |= {f"predicted_{name}": values for name, values in posterior.predict(rows, subject.level).items()}
    np.savez(file, allow_pickle=False, **arrays)
