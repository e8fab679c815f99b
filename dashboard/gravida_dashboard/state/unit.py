"""What the unit has decided, and what this visitor may see and change of it. Pages ask only here."""

from dataclasses import replace

from gravida.clinical.policy import Policy
from gravida.storage import library, publications
from gravida.storage.policy import load_policy, save_policy
from gravida.storage.publications import Publication
from gravida_dashboard.context import context
from gravida_dashboard.state.workspace import workspace


def is_shared() -> bool:
    """Whether all the unit's staff sign in here. Only a lead then decides, and she publishes its model."""
    return context().person is not None


def may_edit_policy() -> bool:
    return context().is_lead if is_shared() else context().may_use_real_data


def may_try_a_policy() -> bool:
    """For herself alone, and in memory, as a student does."""
    return not context().may_use_real_data


def current_policy() -> Policy:
    """Raises InputError if the unit's cannot be read."""
    if may_try_a_policy():
        return workspace().form.own_policy or Policy()
    # A name would mean another model in each person's Library.
    return replace(load_policy(), local_models=()) if is_shared() else load_policy()


def publication() -> Publication | None:
    """The unit's model, if one is in use. Raises InputError if that cannot be told."""
    return publications.register().in_use if is_shared() else None


def set_policy(policy: Policy) -> None:
    if may_edit_policy():
        save_policy(policy)
    elif may_try_a_policy():
        workspace().form.own_policy = policy


def saved_models() -> dict[str, library.Entry]:
    """By name, those that a policy can give to every woman."""
    entries = library.entries() if context().may_use_real_data else ()
    return {entry.name: entry for entry in entries if entry.contents}
