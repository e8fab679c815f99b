"""What the unit has decided, and what this visitor may see and change of it. Pages ask only here."""

from gravida.clinical.policy import Policy
from gravida.storage import library
from gravida.storage.policy import load_policy, save_policy
from gravida_dashboard.context import context
from gravida_dashboard.state.workspace import workspace


def may_edit_policy() -> bool:
    return context().may_use_real_data


def may_try_a_policy() -> bool:
    """For herself alone, and in memory, as a student does."""
    return not context().may_use_real_data


def may_see_local_women() -> bool:
    """One by one. Otherwise the similar women of a local cohort are only counted."""
    return True


def current_policy() -> Policy:
    """Raises InputError if the unit's cannot be read."""
    return (workspace().form.own_policy or Policy()) if may_try_a_policy() else load_policy()


def set_policy(policy: Policy) -> None:
    if may_edit_policy():
        save_policy(policy)
    elif may_try_a_policy():
        workspace().form.own_policy = policy


def saved_models() -> dict[str, library.Entry]:
    """By name, those that a policy can give to every woman."""
    entries = library.entries() if context().may_use_real_data else ()
    return {entry.name: entry for entry in entries if entry.contents}
