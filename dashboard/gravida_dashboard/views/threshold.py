"""Whom do I flag, and what does that cost in misses and false alarms?"""

import streamlit as st

from gravida.reporting.wording import describe_split
from gravida_dashboard.navigation import link_to
from gravida_dashboard.widgets.needs import need_model
from gravida_dashboard.widgets.threshold import show_explorer

TERMS = """
- A woman is **flagged** when her risk is at or above the threshold. She is **missed** when she is affected
  but not flagged.
- The **cost ratio** is how many false alarms you would accept to avoid one miss. A ratio of C puts the
  threshold at 1 in C + 1. It does not refit the model.
- The **threshold shift** is how far the threshold lies below a risk of 50%.
- **Youden's cut** makes sensitivity plus specificity as high as it can be.
- A dash stands for a figure that does not exist, such as the share affected when nobody is flagged.
"""


def show() -> None:
    st.title("Threshold")
    # In a container, a progress bar that comes or goes does not move the explorer and so restart it.
    with st.container():
        validated = need_model()
    if validated is None:
        return
    show_explorer(validated)
    with st.expander("What these figures mean"):
        st.markdown(TERMS)
        st.caption(
            f"The risks are of women whom the model had not seen, by {describe_split(validated.split)}. "
            "Where that was repeated, the table holds the mean counts, rounded."
        )
    link_to("assess", "Assess a woman at this threshold")
