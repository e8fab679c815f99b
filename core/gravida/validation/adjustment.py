"""Carrying a model's risks to a population other than its cohort's."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, logit

from gravida.arrays import Floats
from gravida.errors import InputError
from gravida.estimators.risk_map import RiskMap
from gravida.metrics.discrimination import RocCurve
from gravida.models.fitting import FittedModel, rounded
from gravida.validation.held_out import HeldOutPredictions


@dataclass(frozen=True)
class Adjustment:
    """Log-odds become `intercept + slope * log-odds`. The slope is positive, so women keep their order."""

    intercept: float
    slope: float
    prevalence: float
    """In that population. Predictive values and net benefit are given for it."""
    recalibrated_to: str = ""
    """The second cohort that it was fitted to, if any."""

    def __call__(self, risk: Floats) -> Floats:
        return rounded(expit(self.intercept + self.slope * logit(risk)))

    def of_model(self, model: FittedModel) -> FittedModel:
        old = model.risk_map
        unreached = float(self(np.array(old.prevalence)))
        risk_map = RiskMap(self.intercept + self.slope * old.intercept, self.slope * old.slope, unreached)
        return replace(model, risk_map=risk_map)

    def of_predictions(self, held_out: HeldOutPredictions) -> HeldOutPredictions:
        curves = tuple(tuple(map(self._of_curve, repeat)) for repeat in held_out.training_curves)
        return replace(held_out, risk=self(held_out.risk), training_curves=curves, prevalence=self.prevalence)

    def _of_curve(self, curve: RocCurve) -> RocCurve:
        thresholds = self(curve.thresholds[:-1])
        return replace(curve, thresholds=np.append(thresholds, np.nextafter(thresholds[-1], np.inf)))


def require_prevalence(prevalence: float) -> None:
    if not 0 < prevalence < 1:
        raise InputError(f"A prevalence lies between 0 and 1 (0.03 for 3%), and {prevalence:g} does not.")


def for_prevalence(sampled: float, prevalence: float) -> Adjustment:
    """Sampling by outcome shifts every woman's log-odds by the same amount, and this shifts them back."""
    require_prevalence(prevalence)
    return Adjustment(float(logit(prevalence) - logit(sampled)), 1.0, prevalence)
