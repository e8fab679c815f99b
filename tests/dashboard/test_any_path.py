"""Whatever she has done, her results are those of a fresh run of her spec."""

import numpy as np
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from gravida import CrossValidation, DateSplit, Exclusion, Rule, open_analysis
from gravida.reading.choices import ReadingChoices
from gravida.reading.questions import Answer
from gravida.reporting.report.predictions import predictions_csv
from gravida.spec.run import Run, complete
from gravida.spec.serialising import as_json, from_json
from gravida.spec.spec import Source, Spec
from gravida.spec.store import Store
from gravida.storage.saved.files import to_bytes
from gravida.validation.comparators import Comparators, OwnColumn
from gravida_dashboard.state.workspace import Workspace
from tests.dashboard.working import (
    FILE,
    SECOND,
    THIRD,
    file_of,
    finish,
    fit,
    fitted_workspace,
    restarted,
    upload,
    women,
)

UPLOADS = [FILE, file_of(women(260)), file_of(women().drop(columns="mheight"))]
FILES = {Source.of("", content, ReadingChoices()).digest: content for content in (*UPLOADS, SECOND, THIRD)}
COLUMNS = [
    {"predictors": ("marker", "mheight")},
    {"predictors": ("mheight", "marker")},
    {"predictors": ("marker", "-ward")},
    {"exclusions": ()},
    {"exclusions": (Exclusion("site", "above", "5"),)},
    *({"date": date} for date in ("seen", None)),
    *({"mother": mother} for mother in ("MRN", None)),
    *({"event": event} for event in ("0", None)),
]
ANSWERS = [("missing", ("58",), "mheight"), ("measure", "height:in", "mheight"), ("label", "Unwell", "ill")]
FLAGGING = [
    *({"rule": rule} for rule in (Rule("youden"), Rule("risk", 0.3), None)),
    *({"prevalence": prevalence} for prevalence in (0.05, None)),
]
CHOICES = [
    *({"chosen": name} for name in ("graph", "logistic")),
    *({"comparators": Comparators(own=own)} for own in ((), (OwnColumn("mheight", "lower"),))),
    {"second": None},
    {"subgroups": ("-ward",)},
]


def numbers(results):
    point, external = results.chosen.operating_point, results.external
    return (
        (point.threshold, point.counts, results.chosen.adjustment, results.cohort.variables),
        [(screener.name, screener.held_out.auroc) for screener in results.screeners],
        external and (external.counts, external.screener.held_out.auroc),
    )


class Afternoon(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.space = fitted_workspace("logistic", "graph")

    @rule(change=st.sampled_from(COLUMNS), and_fit=st.booleans())
    def select(self, change, and_fit):
        self.space.select(**change)
        if and_fit:
            fit(self.space, "logistic", "graph")

    @rule(parts=st.sampled_from(ANSWERS))
    def answer(self, parts):
        self.space.answer(Answer("", *parts))

    @rule(content=st.sampled_from(UPLOADS), name=st.sampled_from(["ward.csv", "ward v2.csv"]))
    def correct_the_file(self, content, name):
        upload(self.space, content, name)

    @rule(
        kinds=st.sampled_from([("logistic",), ("graph", "logistic")]),
        split=st.sampled_from([CrossValidation(2, 1), DateSplit()]),
    )
    def fit(self, kinds, split):
        fit(self.space, *kinds, split=split)

    @rule(change=st.sampled_from(FLAGGING))
    def flag(self, change):
        self.space.flag(**change)

    @rule(change=st.sampled_from(CHOICES))
    def choose(self, change):
        self.space.choose(**change)

    @rule(content=st.sampled_from([SECOND, THIRD]), and_recalibrate=st.booleans())
    def add_second(self, content, and_recalibrate):
        self.space.add_second(content, "ward.csv", ReadingChoices())
        if and_recalibrate:
            self.space.edit(lambda spec: spec.recalibrated("logistic"))

    @rule(steps=st.sampled_from([-1, -1, 1]))
    def undo_or_redo(self, steps):
        expected = self.space.work.history.moved(steps).spec
        self.space.step(steps)
        assert finish(self.space).work.spec == expected

    @rule()
    def return_to_fitted(self):
        self.space.return_to_fitted()
        assert finish(self.space).work.analysis is not None

    @rule(restart=st.booleans())
    def come_back(self, restart):
        """After a reload, what was worked out is still in memory."""
        before = self.space.work
        self.space = restarted(self.space) if restart else Workspace(work=before.at(before.history))
        after = self.space.work
        assert (after.history, after.analysis is None) == (before.history, before.analysis is None)

    @precondition(lambda self: self.space.work.analysis)
    @rule()
    def save(self):
        results = self.space.work.run.results
        assert numbers(open_analysis(to_bytes(results)).results) == numbers(results)

    @invariant()
    def results_are_those_of_a_fresh_run(self):
        work = finish(self.space).work
        assert from_json(Spec, as_json(work.spec)) == work.spec
        fresh = Run(work.spec, Store(dict(FILES)))
        assert (work.waiting, work.problem is None) == (fresh.waiting, fresh.refusal("cohort") is None)
        if work.analysis is None:
            return
        shown = work.run.results
        # The spec as she has it, and as the report states it, without the choices that wait.
        for again in (fresh.fitted().results, complete(Run(shown.spec, Store(dict(FILES))))):
            assert numbers(again) == numbers(shown)
            assert predictions_csv(again) == predictions_csv(shown)
            values = shown.chosen.model.cohort.values
            np.testing.assert_allclose(
                *(r.chosen.model.predict(values).risk for r in (again, shown)), atol=1e-9
            )


Afternoon.TestCase.settings = settings(
    max_examples=12,
    stateful_step_count=15,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=list(HealthCheck),
)
TestAfternoon = Afternoon.TestCase
