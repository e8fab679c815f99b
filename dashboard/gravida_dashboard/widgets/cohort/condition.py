"""Stating one condition on a column."""

import streamlit as st

from gravida.reading.columns.comparisons import COMPARISONS_FOR
from gravida.reading.conditions import Condition
from gravida.reading.table import Table


def choose_condition(table: Table, label: str, key: str) -> Condition | None:
    """None until it is complete."""
    names = [variable.name for variable in table.variables if variable.kind != "text"]
    name = st.selectbox(label, names, index=None, placeholder="Column", key=key)
    if name is None:
        return None
    variable, key = table.variable(name), f"{key}-{name}"
    comparison = st.selectbox("Comparison", COMPARISONS_FOR[variable.kind], key=f"{key}-how", width=120)
    if comparison == "is missing":
        return Condition(name, comparison)
    if variable.kind in ("binary", "category"):
        value = st.selectbox("Value", variable.levels or ("yes", "no"), key=f"{key}-value", width=120)
    else:
        hint = "2024-01-31" if variable.kind == "date" else variable.unit
        value = st.text_input("Value", placeholder=hint, key=f"{key}-value", width=120, live=True)
    return Condition(name, comparison, value) if value.strip() else None
