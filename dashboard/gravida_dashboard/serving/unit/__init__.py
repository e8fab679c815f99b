"""A maternity unit's one server, behind the hospital's sign-in."""
