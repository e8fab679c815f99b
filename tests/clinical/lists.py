"""A table, as the clinic's code takes it."""

from gravida.clinical import visits
from gravida.clinical.alerts import alert_notes
from gravida.clinical.note_wording import in_words
from gravida.clinical.worst_readings import triage
from gravida.matching.columns import match_columns
from gravida.reporting.clinic import list_wording


def read_visits(table):
    return visits.read_visits(match_columns(table))


def screened_list(table):
    return list_wording.screened_list(match_columns(table))


def scored_list(validated, table):
    return list_wording.scored_list(validated, match_columns(table, validated.model.cohort))


def notes_unasked(table):
    """Her alerts and the remarks on them, with no question answered, as beside a local model's risk."""
    checked = triage(match_columns(table))
    return (alert_notes(checked.worst) + checked.notes).worded(in_words).tolist()
