"""What a unit has chosen once, for every woman whom it books."""

import json
from dataclasses import asdict, dataclass, field
from hashlib import sha256
from typing import Any, Literal

from gravida.clinical.dating import Dating
from gravida.clinical.published.registry import MODELS
from gravida.errors import InputError
from gravida.variables.known import BOXES, MEASURES

UNIT_CHOICES = {key: (MEASURES[key].unit, box.other_unit) for key, box in BOXES.items() if box.other_unit}
ASPIRIN_RULES = {name: model for name, model in MODELS.items() if model.regimen}
GLUCOSE_RULES = {"nice": "NICE NG3", "us": "US practice"}
CUTOFFS = range(10, 1001)


@dataclass(frozen=True)
class Policy:
    aspirin: str = ""
    """A key of ASPIRIN_RULES. While it is blank, they are all shown side by side."""
    cutoff: int = 100
    """The competing-risks model advises aspirin from a risk of 1 in this many."""
    glucose: Literal["", "nice", "us"] = ""
    dating: Dating = field(default_factory=Dating)
    other_units: tuple[str, ...] = ()
    """The keys of UNIT_CHOICES whose bare numbers are in their second unit."""
    day_first: bool | None = None
    """How a date such as 7/10/26 is read on the form. With None, it is asked about."""
    local_models: tuple[str, ...] = ()
    """By their names in the library."""

    def __post_init__(self) -> None:
        if self.aspirin not in ("", *ASPIRIN_RULES) or not set(self.other_units) <= set(UNIT_CHOICES):
            raise InputError("The policy names a guideline or a unit that Gravida does not have.")
        if self.cutoff not in CUTOFFS:
            raise InputError(f"The cut-off must be from 1 in {CUTOFFS[0]} to 1 in {CUTOFFS[-1]:,}.")

    @property
    def units(self) -> dict[str, str]:
        units = {key: choices[key in self.other_units] for key, choices in UNIT_CHOICES.items()}
        return units | {"weight_before": units["weight"]}

    @property
    def version(self) -> str:
        """A short name for the record, which changes with any choice."""
        return sha256(self.to_json().encode()).hexdigest()[:6]

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=2, sort_keys=True)

    @classmethod
    def from_json(cls, text: str | bytes) -> "Policy":
        from pydantic import TypeAdapter, ValidationError

        try:
            return TypeAdapter(cls).validate_json(text, strict=True, extra="forbid")
        except ValidationError:
            raise InputError("The unit's policy is damaged, or is from a newer Gravida.") from None


def usual_companions(aspirin: str) -> dict[str, Any]:
    """That rule, with the glucose and dating rules of the country where it is used."""
    american = aspirin == "acog"
    dating = Dating("acog" if american else "scan")
    return {"aspirin": aspirin, "glucose": "us" if american else "nice", "dating": dating}
