"""The live threshold explorer. It moves in the browser, and reports a choice once it is made."""

from contextlib import suppress
from dataclasses import asdict
from typing import Any

from gravida.decisions.operating_point import OperatingPoint
from gravida.decisions.rules import Rule
from gravida.errors import InputError
from gravida.reporting.threshold.lookup import Exploration
from gravida.reporting.threshold.wording import typed_rule
from gravida_dashboard.state.workspace import widget_value, workspace
from gravida_dashboard.widgets.threshold.explorer import explorer

KEY = "threshold-explorer"
EXPLORER = explorer("threshold")


def show_explorer(exploration: Exploration, point: OperatingPoint) -> None:
    rule, request = point.rule, _last_request()
    lookup = workspace().wait_for(
        KEY, exploration, "Trying every threshold", lambda _: asdict(exploration.lookup)
    )
    EXPLORER(
        key=KEY,
        data={
            "lookup": lookup,
            "chosen": asdict(exploration.chosen_row(point)),
            "presets": [
                asdict(preset) | {"active": rule == Rule("flagged-share", preset.share)}
                for preset in exploration.presets
            ],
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
    if "share" in request:
        return Rule("flagged-share", request["share"])
    return typed_rule(request["rule"], request["typed"])


def _choose() -> None:
    # The explorer itself says what was wrong, beside the box.
    with suppress(InputError):
        if request := _last_request():
            workspace().flag(rule=_rule(request), matched=request.get("label"))


def _problem(request: dict[str, Any]) -> str:
    try:
        if request:
            _rule(request)
    except InputError as error:
        return f"{error} The threshold has not changed."
    return ""
