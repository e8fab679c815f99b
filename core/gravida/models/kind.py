"""What a row of the catalogue says."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib.util import find_spec
from itertools import product
from pkgutil import resolve_name
from typing import Any

from gravida.decisions.rules import DEFAULT_RULE, Rule

Setting = Mapping[str, Any]


def grid(**choices: Sequence[Any]) -> tuple[Setting, ...]:
    """Every combination, the last name varying fastest. List the plainest choice first: it wins near-ties."""
    return tuple(dict(zip(choices, values, strict=True)) for values in product(*choices.values()))


@dataclass(frozen=True)
class Cost:
    """Roughly how much work one fit is, with its tuning, as `tests.benchmarks.width` measures it.

    A unit is twice the work of a logistic regression, so that it means the same on any machine.
    """

    units: float
    """For 50,000 women and 18 encoded columns."""
    power: float = 1.0
    """The work grows as this power of the columns."""
    without_shortcut: float = 1.0
    """How many times longer it takes when SMOTE or selection rules out `out_of_fold_scores`."""

    def units_for(self, women: int, columns: int) -> float:
        # Where columns outnumber women, solving for them takes longer than reading the women.
        return float(self.units * (women + columns) / 50_000 * (columns / 18) ** self.power)


@dataclass(frozen=True)
class ModelKind:
    name: str
    label: str
    summary: str
    estimator: str
    """Its class, or a function that makes one, as "module:name". It is imported only when it is fitted.

    It is a scikit-learn classifier, from a library or built on `estimators.base`. It may offer
    `out_of_fold_scores(X, y, folds, grid)` as a shortcut for a fit in each fold with each setting, and
    `scores_by_setting(X, y, new, grid)` as one for a single fold.
    """
    cost: Cost
    fixed: Setting = field(default_factory=dict)
    grid: tuple[Setting, ...] = ({},)
    """The settings to tune over. Saved analyses hold them as JSON."""
    margin: float = 1.0
    """The log-likelihood by which a later setting must win. Akaike's criterion charges 1 for a parameter."""
    settings_mean: str = ""
    """For a report, where a reader would not know them by their names."""
    uses_unlabelled: bool = False
    needs_start: bool = False
    """Whether it reads a larger model's log-odds, as its last column."""
    memorises: bool = False
    """Whether its score of a training woman leans on her own outcome, as that of deep trees does."""
    takes_weight: bool = True
    """Whether its `fit` takes `sample_weight`, through which the training weight acts."""
    rule: Rule = DEFAULT_RULE
    most_women: int | None = None
    """Beyond this it would take too long, and says so before it starts."""
    extra: str = ""
    """The optional dependencies that it needs."""

    @property
    def installed(self) -> bool:
        return find_spec(self.estimator.partition(":")[0].partition(".")[0]) is not None

    @property
    def how_to_install(self) -> str:
        return f'{self.label} is not installed. In Gravida\'s folder, run: pip install ".[{self.extra}]"'

    def bare(self, setting: Setting) -> Any:
        """Without its seed, which is slow to set."""
        return resolve_name(self.estimator)(**{**self.fixed, **setting})

    def build(self, setting: Setting, seed: int) -> Any:
        estimator = self.bare(setting)
        seeded = [name for name in estimator.get_params() if name.endswith("random_state")]
        return estimator.set_params(**dict.fromkeys(seeded, seed))
