"""From a spec to its results. Each step is worked out when it is first needed, and kept by its content."""

from dataclasses import dataclass, replace
from typing import Any

from gravida.cohorts.building import cohort_of
from gravida.cohorts.cohort import Cohort
from gravida.decisions.rules import Rule
from gravida.errors import InputError
from gravida.progress import Progress, no_progress
from gravida.reading.choices import ReadingChoices
from gravida.reading.table import Table, read_columns, read_table
from gravida.spec import fits
from gravida.spec.keys import cohort_key, file_key, layout_key, scores_key, second_key
from gravida.spec.results import Results, require_report_columns
from gravida.spec.serialising import content_key
from gravida.spec.spec import Flagging, Source, Spec
from gravida.spec.steps import Steps, step
from gravida.spec.store import Store
from gravida.spec.waiting import Waiting, applied_to
from gravida.validation.adjustment import Adjustment, require_prevalence
from gravida.validation.analysis import Analysis, ValidatedModel
from gravida.validation.comparators import Scores, as_screeners, score_comparators
from gravida.validation.external import ExternalValidation, recalibrate, validate_on
from gravida.validation.optimism import require_resamples, stages
from gravida.validation.own_point import matched_share
from gravida.validation.screeners import Screener, model_screener
from gravida.validation.second_cohort import SecondCohort, second_cohort
from gravida.wording import quoted


@dataclass(frozen=True, eq=False)
class Run(Steps):
    """Only `fitted` and `bootstrapped` fit models. A step raises InputError if its choices cannot be met."""

    spec: Spec
    store: Store

    def read(self, source: Source, progress: Progress = no_progress) -> Table | None:
        """None where neither the file nor a kept copy of it is at hand."""
        files, name, choices = self.store.files, source.name, source.choices
        if source.digest in files:
            content = files[source.digest]
            return self.store.cached(
                "table", file_key(source), lambda: read_table(content, name, choices, progress)
            )
        if kept := self.store.stand_ins.get(layout_key(source)):
            return self.store.cached(
                "table",
                content_key(source),
                lambda: read_columns(replace(kept(), name=name), choices, progress),
            )
        return None

    @step
    def table(self) -> Table | None:
        return self.read(self.spec.source) if self.spec.source else None

    @step
    def _applied(self) -> tuple[Spec, tuple[Waiting, ...]]:
        return (self.spec, ()) if self.table is None else applied_to(self.spec, self.table)

    @property
    def applied(self) -> Spec:
        return self._applied[0]

    @property
    def waiting(self) -> tuple[Waiting, ...]:
        return self._applied[1]

    @property
    def flagging(self) -> Flagging:
        return self.applied.flagging

    @step
    def _key(self) -> str:
        """Of the cohort, with where its rows come from."""
        return content_key(cohort_key(self.applied), self._origin(self.spec.source))

    def _origin(self, source: Source | None) -> tuple[bool, ...]:
        return (
            (source.digest in self.store.files, layout_key(source) in self.store.stand_ins) if source else ()
        )

    @step
    def cohort(self) -> Cohort | None:
        table, columns = self.table, self.applied.columns
        if table is None:
            return self._stand_in("cohort", cohort_key(self.spec))
        if not columns.outcome:
            return None
        return self.store.cached("cohort", self._key, lambda: cohort_of(table, columns))

    def _stand_in(self, name: str, key: str) -> Any | None:
        return (
            self.store.cached(name, key, self.store.stand_ins[key]) if key in self.store.stand_ins else None
        )

    @step
    def fit_keys(self) -> dict[str, str]:
        fitting = self.spec.fitting
        if (cohort := self.cohort) is None or not (cohort.variables and fitting.recipes):
            return {}
        key = content_key(self._key, fitting.split)
        folds = self.store.cached("folds", key, lambda: fits.folds_digest(cohort, fitting.split))
        return fits.fit_keys(self.women, folds, fitting)

    @property
    def women(self) -> str:
        """A digest of the values that the models learn from."""
        cohort = self.cohort
        return self.store.cached("digest", self._key, lambda: fits.women_digest(cohort)) if cohort else ""

    @step
    def analysis(self) -> Analysis | None:
        """None until every model of the spec is fitted."""
        if (cohort := self.cohort) is None:
            return None
        found = {
            n: fit for n, key in self.fit_keys.items() if (fit := fits.find_fit(self.store, key, cohort))
        }
        if len(found) < len(self.fit_keys) or all(isinstance(fit, str) for fit in found.values()):
            return None
        # The analysis holds its fits, so no other can take their ids while it is kept.
        key = content_key(
            self._key,
            [(name, id(getattr(fit, "held_out", 0))) for name, fit in found.items()],
            [*self.fit_keys.values()],
        )
        return self.store.cached("analysis", key, lambda: fits.assemble(cohort, self.spec.fitting, found))

    def fitted(self, progress: Progress = no_progress) -> "Run":
        if (cohort := self.cohort) is None or not self.fit_keys:
            raise InputError("Choose an outcome, at least one predictor and at least one model.")
        fits.fit_missing(self.store, self.fit_keys, cohort, self.spec.fitting, progress)
        return Run(self.spec, self.store)

    @step
    def scores(self) -> tuple[Scores, ...]:
        """Each comparator's, for every woman of the cohort."""
        table, cohort, chosen = self.table, self.cohort, self.applied.comparators
        if cohort is None or not (chosen.published or chosen.own):
            return ()
        if table is None:
            return self._stand_in("scores", scores_key(self.spec)) or ()
        key = content_key(self._key, chosen)
        return self.store.cached("scores", key, lambda: score_comparators(table, cohort, chosen))

    @step
    def comparators(self) -> tuple[Screener, ...]:
        cohort, scores, analysis = self.cohort, self.scores, self.analysis
        if cohort is None or not scores:
            return ()
        key = content_key(
            self._key, self.applied.comparators, [*self.fit_keys.values()] if analysis else None
        )
        return self.store.cached("comparators", key, lambda: as_screeners(scores, cohort, analysis))

    @property
    def _model(self) -> ValidatedModel | None:
        """The chosen one, as it was fitted."""
        if (analysis := self.analysis) is None:
            return None
        return analysis.models.get(self.spec.chosen or "") or analysis[analysis.ranking[0]]

    @property
    def _model_key(self) -> str:
        assert self._model is not None
        return content_key(self._key, self.fit_keys[self._model.model.recipe.name], id(self._model))

    @step
    def second_source(self) -> Source | None:
        """With the first file's choices under its own."""
        if not (self.spec.source and (second := self.spec.second)):
            return None
        return replace(second, choices=_laid_over(second.choices, self.spec.source.choices))

    @step
    def second_table(self) -> Table | None:
        return self.read(self.second_source) if self.second_source else None

    def second_for(self, first: Cohort) -> SecondCohort | None:
        """`first` has the variables that a model uses."""
        if not self.second_source:
            return None
        key = second_key(self.applied, first)
        if (table := self.second_table) is not None:
            key = content_key(key, self._origin(self.second_source), self._origin(self.spec.source))
            own = self.table if self.spec.source and self.spec.source.digest in self.store.files else None
            return self.store.cached("second", key, lambda: second_cohort(first, table, first_table=own))
        if second := self._stand_in("second", key):
            return second
        raise InputError(f"Its file, {quoted(self.second_source.name)}, is not at hand. Give it again.")

    @step
    def second(self) -> SecondCohort | None:
        return self.second_for(self._model.model.cohort) if self._model else None

    @step
    def recalibration(self) -> Adjustment | None:
        """The one that is asked for, if it is to the second cohort that is in hand."""
        model, wanted = self._model, self.flagging
        if model and self._recalibrates and (second := self.second):
            key = content_key(self._model_key, self.spec.second, id(second))
            return self.store.cached(
                "recalibration", key, lambda: recalibrate(validate_on(model, second)).adjustment
            )
        is_saved = model and wanted.saved_for == fits.model_key(self.women, model)
        return wanted.saved_recalibration if is_saved else None

    @property
    def _recalibrates(self) -> bool:
        return bool(self.spec.second and self.flagging.recalibrate_to == self.spec.second.digest)

    @step
    def _adjusted(self) -> ValidatedModel | None:
        if (model := self._model) is None:
            return None
        recalibration, prevalence = self.attempt("recalibration"), self.flagging.prevalence
        return self.store.cached(
            "adjusted",
            content_key(self._model_key, recalibration, prevalence),
            lambda: model.adjusted(recalibration) if recalibration else model.at_prevalence(prevalence),
        )

    @step
    def rule(self) -> Rule | None:
        """One that is matched to a guideline follows it, through any new column or exclusion."""
        flagging = self.flagging
        others = (self.attempt("comparators") or ()) if flagging.matched else ()
        own = (other.weighted_to(flagging.prevalence) for other in others if other.scale == "risk")
        first = model_screener(self._adjusted) if self._adjusted else next(own, None)
        for guideline in (other for other in others if other.label == flagging.matched):
            if first and (share := matched_share(first.held_out, guideline.held_out)):
                return Rule("flagged-share", share)
        return flagging.rule

    @step
    def chosen(self) -> ValidatedModel | None:
        """With its threshold, and any recalibration or stated prevalence."""
        if (adjusted := self._adjusted) is None:
            return None
        key = content_key(self._model_key, adjusted.adjustment, self.rule)
        return self.store.cached("chosen", key, lambda: adjusted.with_rule(self.rule))

    @step
    def external(self) -> ExternalValidation | None:
        """The test on the second cohort, of the model as it was before any recalibration."""
        model, second, prevalence = self._model, self.second, self.flagging.prevalence
        if model is None or second is None:
            return None
        return self.store.cached(
            "external",
            content_key(self._model_key, self.spec.second, id(second), self.rule, prevalence),
            lambda: validate_on(model.with_rule(self.rule).at_prevalence(prevalence), second),
        )

    @step
    def results(self) -> Results | None:
        """With a spec of only those choices that took effect, so that it gives these results again."""
        analysis, chosen, spec = self.analysis, self.chosen, self.applied
        if analysis is None or chosen is None:
            return None
        comparators, external = self.attempt("comparators") or (), self.attempt("external")
        flagging = replace(self.flagging, rule=self.rule)
        if not (self.attempt("recalibration") and self._recalibrates):
            flagging = replace(flagging, recalibrate_to=None)
        if not self.attempt("recalibration") or self._recalibrates:
            flagging = replace(flagging, saved_recalibration=None, saved_for="")
        effective = replace(
            spec,
            source=without_identifiers(spec.source, self.table),
            chosen=chosen.model.recipe.name,
            comparators=spec.comparators if comparators else Spec().comparators,
            second=without_identifiers(spec.second, self.second_table) if external else None,
            by_outcome=(flagging,),
            subgroups=tuple(name for name in spec.subgroups if self._can_group_by(name)),
            baseline=tuple(name for name in spec.baseline if self._can_group_by(name)),
        )
        parts = (
            comparators,
            self.table,
            external,
            self.scores if comparators else (),
            external and self.second,
        )
        key = content_key(effective, id(analysis), id(chosen), id(external))
        return self.store.cached("results", key, lambda: Results(analysis, chosen, effective, *parts))

    def bootstrapped(self, progress: Progress = no_progress) -> Results:
        """The results, with the bootstrap that the spec asks for. It is slow, so `results` goes without."""
        results, resamples = self.results, self.spec.bootstrap
        assert results is not None
        if not resamples:
            return results
        key = content_key(self.fit_keys, [*results.analysis.models], resamples)
        optimism = self.store.cached(
            "optimism", key, lambda: results.analysis.bootstrapped(resamples, progress).optimism
        )
        return replace(results, analysis=replace(results.analysis, optimism=optimism))

    def _can_group_by(self, column: str) -> bool:
        return self.table is None or not self.table.columns[self.table.variable(column).name].questions

    def check(self) -> None:
        """Refuses whatever can be refused before a model is fitted, where a page would let a choice wait."""
        if self.flagging.prevalence is not None:
            require_prevalence(self.flagging.prevalence)
        if (table := self.table) is None:
            raise InputError("The cohort's file is not at hand.")
        for choice in self.waiting:
            table.variable(choice.column)
        if (cohort := self.cohort) is None:
            raise InputError("Choose an outcome.")
        require_report_columns(self.spec, table)
        require_resamples(self.spec.bootstrap)
        as_screeners(self.scores, cohort, None)


def complete(started: Run, progress: Progress = no_progress) -> Results:
    """Every choice takes effect, or is refused."""
    started.check()
    fitting, resampling = stages(progress, started.spec.bootstrap)
    done = started.fitted(fitting)
    for name in ("comparators", "external", "recalibration"):
        getattr(done, name)
    return done.bootstrapped(resampling)


def without_identifiers(source: Source | None, table: Table | None) -> Source | None:
    if source is None or table is None:
        return source
    return replace(source, choices=source.choices.without_values_of(table.identifiers))


def _laid_over(own: ReadingChoices, first: ReadingChoices) -> ReadingChoices:
    inherited, unset = first.for_another_file(), ReadingChoices()
    settings = ("keep_foot", "day_first", "decimal", "visits", "encoding")
    lacking = {
        name: getattr(inherited, name) for name in settings if getattr(own, name) == getattr(unset, name)
    }
    merged = replace(own.over(first), **lacking)
    # A column that only its own choices name must be there.
    return replace(merged, optional=own.optional | inherited.optional)
