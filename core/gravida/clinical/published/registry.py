"""Every published model, in the order in which results are shown."""

from importlib import import_module

from gravida.clinical.published.kinds import Guideline, PublishedModel, RiskModel

# Each is a file of this folder, with underscores for its hyphens, that defines MODEL.
NAMES = (
    "acog",
    "nice_preeclampsia",
    "nice_gdm",
    "competing_risks",
    "us-gestational-hypertension",
    "us-gestational-diabetes",
)

MODELS: dict[str, PublishedModel] = {
    name: import_module(f"{__package__}.{name.replace('-', '_')}").MODEL for name in NAMES
}
GUIDELINES = [model for model in MODELS.values() if isinstance(model, Guideline)]
RISK_MODELS = [model for model in MODELS.values() if isinstance(model, RiskModel)]
FACTORS = [factor for guideline in GUIDELINES for factor in guideline.factors]
