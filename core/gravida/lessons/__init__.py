"""Six lessons on why a rare outcome is hard to predict. Some fit models wrongly, on purpose."""
