"""The live threshold explorer. It moves in the browser, and reports a choice once it is made."""

from contextlib import suppress
from dataclasses import asdict
from typing import Any

from gravida.decisions.rules import Rule
from gravida.errors import InputError
from gravida.reporting.threshold_lookup import chosen_row, threshold_lookup
from gravida.reporting.threshold_words import typed_rule
from gravida.validation.analysis import ValidatedModel
from gravida_dashboard.widgets.explorer import explorer
from gravida_dashboard.workspace import widget_value, workspace

KEY = "threshold-explorer"
EXPLORER = explorer("threshold")


def show_explorer(validated: ValidatedModel) -> None:
    held_out, rule, request = validated.held_out, validated.rule, _last_request()
    EXPLORER(
        key=KEY,
        data={
            "lookup": workspace().keep(KEY, held_out, lambda: asdict(threshold_lookup(held_out))),
            "chosen": asdict(chosen_row(held_out, validated.operating_point)),
            "texts": {f"{rule.name}-target": f"{100 * rule.value:g}", "problem": _problem(request)},
            # By this the script tells the answer to its latest request from the answer to an earlier one.
            "turn": request.get("turn", 0),
        },
        on_request_change=_choose,
    )


def _last_request() -> dict[str, Any]:
    return (widget_value(KEY) or {}).get("request") or {}


def _rule(request: dict[str, Any]) -> Rule:
    if "threshold" in request:
        return Rule("risk", request["threshold"])
    return typed_rule(request["rule"], request["typed"])


def _choose() -> None:
    # The explorer itself says what was wrong, beside the box.
    with suppress(InputError):
        if (request := _last_request()) and workspace().work.chosen:
            workspace().choose_rule(_rule(request))


def _problem(request: dict[str, Any]) -> str:
    try:
        if request:
            _rule(request)
    except InputError as error:
        return f"{error} The threshold has not changed."
    return ""
