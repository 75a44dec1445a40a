"""The posterior and its curve as arrays that numpy loads without pickle."""

from typing import Any, BinaryIO

import numpy as np

from blr_gui.io.export.subject import Subject
from blr_gui.io.posterior_file import POSTERIOR, model_fields


def write(subject: Subject, file: BinaryIO) -> None:
    model, rows = subject.model, subject.curve_rows()
    posterior, fields = model.posterior, model_fields(model)
    small = {name: value for name, value in fields.items() if name not in ("mean", "covariance", "weights")}
    arrays: dict[str, Any] = {
        "labels": np.array(model.labels(), str),
        "mean": model.coefficients()["estimate"],
        "covariance": model.covariance(),
        "weights_mean": posterior.mean,
        "weights_root": posterior.root,
        "noise": posterior.noise,
        "dof": posterior.dof,
        "alpha": model.alpha,
        "beta": model.beta,
        "log_evidence": posterior.log_evidence,
        "description": POSTERIOR.encode(small | {"notices": subject.all_notices}).decode(),
        "level": subject.level,
        "x": rows,
    }
    arrays |= {f"predicted_{name}": values for name, values in model.predict(rows, subject.level).items()}
    np.savez(file, allow_pickle=False, **arrays)
