"""A published model's risk for one woman, in words."""

from math import isnan

from gravida.assessment.visit import VisitResult
from gravida.clinical.note_wording import in_words
from gravida.clinical.published.kinds import POSITIVE, RiskModel
from gravida.notes import Note
from gravida.reporting.clinic.card_wording import RiskCard, chance
from gravida.reporting.clinic.plan_wording import describe_markers_due
from gravida.reporting.wording import figure
from gravida.wording import listed

LEFT_OUT = ("marker_unread", "marker_needs", "early_plgf", "likely_higher")
OF_CERTIFICATES = (
    "It knows her age, height, BMI, earlier births, twins, and diabetes or hypertension before pregnancy. "
    "It knows nothing of other disease, her family or today's readings, and never changes the plan."
)
OF_THE_USUAL = "The usual risk is that of a white woman of 30, 164 cm and 69 kg, in her first pregnancy."


def precedence_warning(result: VisitResult, high: bool) -> str:
    advised = result.seems_to_overrule(high)
    if result.alerts:
        named = "; ".join(alert.title.partition(" (")[0].lower() for alert in result.alerts)
        also = ", as do the guidelines" if advised else ""
        return f"Whatever this risk, the alert above stands ({named}){also}."
    return "This risk does not overrule the guidelines." if advised else ""


def risk_card(model: RiskModel, result: VisitResult) -> RiskCard:
    risks, named = result.plan.risks[model], (model.topic, model.source)
    risk, notes, high = float(risks.risk[0]), risks.notes.of(0), bool(result.plan.is_high(model)[0])
    if isnan(risk):
        needs = [note.variable for note in notes if note.code == "needs"]
        why = f"It needs: {listed(needs, 3)}." if needs else in_words(notes)
        return RiskCard(*named, "No estimate", "none", (in_words(notes),), "", model.short_name, why)
    if model.fitted:
        name, lines, remark = model.short_name, list[str](), _of_certificates(notes)
    else:
        assert risks.history_risk is not None
        moms = [f"{marker} {figure(mom)} MoM" for marker, [mom] in risks.moms.items() if not isnan(mom)]
        name = f"{model.short_name}, {'with her markers' if moms else 'from history alone'}"
        lines = [f"From history alone, {chance(risks.history_risk[0])}. {'; '.join(moms)}."] if moms else []
        mistimed = any(note.code == "history_alone" for note in notes)
        due = describe_markers_due(result.woman) or "She is past 14+1, so markers no longer count."
        left_out = in_words([note for note in notes if note.code in LEFT_OUT])
        remark = f"{due if mistimed else ''} {left_out}".strip()
    return RiskCard(
        *(*named, chance(risk), POSITIVE if high else "none"),
        tuple(filter(None, (in_words(notes), *lines))),
        precedence_warning(result, high),
        name,
        remark,
        risk=risk,
        usual=model.usual_risk(),
        cutoff=result.plan.cutoff(model),
        about=OF_CERTIFICATES if model.fitted else OF_THE_USUAL,
        understated=any(note.code == "likely_higher" for note in notes),
    )


def _of_certificates(notes: tuple[Note, ...]) -> str:
    if higher := [note.variable for note in notes if note.code == "likely_higher"]:
        return f"Likely higher, as it leaves out: {listed(higher, 1)}."
    if unasked := [note.variable for note in notes if note.code == "holds_without"]:
        return f"It holds only without: {listed(unasked, 1)}."
    return ""
