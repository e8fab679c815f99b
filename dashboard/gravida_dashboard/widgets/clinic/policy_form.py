"""Choosing the unit's policy."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from gravida.clinical.dating import Dating
from gravida.clinical.policy import ASPIRIN_RULES, CUTOFFS, UNIT_CHOICES, Policy, usual_companions
from gravida.errors import InputError
from gravida.reporting.clinic.visit_wording import policy_name
from gravida.variables.known import MEASURES
from gravida_dashboard.context import context
from gravida_dashboard.state import unit
from gravida_dashboard.widgets.text import plain

SIDE_BY_SIDE = {"": "None yet: show them all"}
ASPIRIN = SIDE_BY_SIDE | {name: rule.label.removesuffix(" rule") for name, rule in ASPIRIN_RULES.items()}
GLUCOSE = SIDE_BY_SIDE | {"nice": "NICE NG3: test by risk factors", "us": "US practice: screen everyone"}
RULES = {"scan": "By the scan", "acog": "By the period, unless ACOG redates"}
FORMULAS = {"robinson": "Robinson and Fleming", "intergrowth": "INTERGROWTH-21st"}
DAY_FIRST = {None: "Ask each time", True: "7 October", False: "10 July"}


def policy_in_force() -> Policy:
    try:
        return unit.current_policy()
    except InputError as error:
        st.warning(f"{plain(str(error))} Until it is set again, every guideline is shown.")
        return Policy()


def may_choose() -> bool:
    return unit.may_edit_policy() or unit.may_try_a_policy()


def adopt(aspirin: str, policy: Policy) -> None:
    """The one-click choice of a unit that has none."""
    usual = usual_companions(aspirin)
    dating = usual["dating"] if policy.dating == Dating() else policy.dating
    unit.set_policy(
        replace(policy, aspirin=aspirin, glucose=policy.glucose or usual["glucose"], dating=dating)
    )


def offer_policy(policy: Policy) -> None:
    if may_choose() and st.button(f"Policy and units: {policy_name(policy) or 'not chosen'}", key="policy"):
        _edit(policy)


@st.dialog("This unit's policy", width="medium")
def _edit(policy: Policy) -> None:
    with st.form("policy-form", border=False):
        left, right = st.columns(2)
        aspirin = _choice(left, "Aspirin", ASPIRIN, policy.aspirin)
        cutoff = right.number_input(
            "Cut-off of the FMF model: 1 in", CUTOFFS[0], CUTOFFS[-1], policy.cutoff, 10
        )
        left, right = st.columns(2)
        glucose = _choice(left, "Glucose", GLUCOSE, policy.glucose)
        day_first = _choice(right, "On the form, 7/10 is", DAY_FIRST, policy.day_first)
        left, right = st.columns(2)
        rule = _choice(left, "Dating", RULES, policy.dating.rule)
        formula = _choice(right, "Crown-rump formula", FORMULAS, policy.dating.formula)
        with st.container(horizontal=True, gap="medium"):
            other_units = tuple(
                key
                for key, units in UNIT_CHOICES.items()
                if st.radio(MEASURES[key].label, units, int(key in policy.other_units)) != units[0]
            )
        models = list(policy.local_models)
        if not unit.is_shared() and (saved := list(dict.fromkeys([*unit.saved_models(), *models]))):
            models = st.multiselect("Saved local models to show for every woman", saved, models)
        kept = (
            f"It is kept {context().where_kept}" if unit.may_edit_policy() else "In class it is yours alone"
        )
        st.caption(f"{kept}. Notes and records name its version, which is now {policy.version}.")
        if st.form_submit_button("Save the policy", type="primary"):
            dating = Dating(rule, formula)
            unit.set_policy(Policy(aspirin, cutoff, glucose, dating, other_units, day_first, tuple(models)))
            st.rerun()


def _choice(place: Any, label: str, options: Mapping[Any, str], chosen: Any) -> Any:
    labels = list(options.values())
    return list(options)[labels.index(place.selectbox(label, labels, list(options).index(chosen)))]
