"""What the unit's leads have put in force, beside the title of a clinic page."""

import streamlit as st

from gravida.clinical.policy import Policy
from gravida.reporting.clinic.visit_wording import policy_version
from gravida_dashboard.state import unit
from gravida_dashboard.state.unit_model import UnitModel


def show_versions(policy: Policy, model: UnitModel | None) -> None:
    if unit.is_shared():
        named = f" · The unit's model, version {model.publication.version}" if model else ""
        st.caption(policy_version(policy).capitalize() + named, width="content")
