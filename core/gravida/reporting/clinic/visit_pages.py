"""A visit's form, screen, note, record and handout, from their templates."""

from collections.abc import Mapping, Sequence

from gravida.clinical.policy import ASPIRIN_RULES
from gravida.reporting.clinic.form_layout import Field
from gravida.reporting.clinic.pictures import TICKS, on_scale
from gravida.reporting.clinic.visit_wording import VisitWords
from gravida.reporting.templates import render
from gravida.reporting.wording import percent

_DRAWING = {"on_scale": on_scale, "ticks": TICKS, "percent": percent}


def render_form(fields: Mapping[str, Sequence[Field]]) -> str:
    return render("visit_form.html", fields=fields)


def visit_pages(
    words: VisitWords, blank: bool = False, may_choose: bool = False, typing: str = ""
) -> dict[str, str]:
    """While she is `typing`, a value that cannot be read yet is no news. Any other alert is."""
    alerts = [alert for alert in words.alerts if not (typing and alert.code == "check_value")]
    choices = ASPIRIN_RULES if may_choose and not words.policy else {}
    note = render("visit_note.txt", words=words)
    return {
        "dating": words.dating,
        "summary": words.summary,
        "alerts": render("alerts.html", alerts=alerts),
        "result": render("visit.html", words=words, blank=blank, choices=choices, note=note, **_DRAWING),
        "note": "" if blank else note,
        "record": "" if blank else render("visit_record.html", words=words, **_DRAWING),
        "handout": "" if blank else render("visit_handout.html", words=words, **_DRAWING),
    }
