import numpy as np

from gravida.decisions.rescaling import Rescaling, rescaling

OUTCOME, RISK = np.array([0.0, 1, 0, 1]), np.array([[0.1, 0.3, 0.4, 0.6]])


def test_the_same_women_are_flagged_from_the_lowest_of_their_new_risks():
    assert rescaling(0.25, OUTCOME, RISK, RISK / 2) == Rescaling(0.25, 1.0, 0.5, 0.15)


def test_there_is_nothing_to_offer_if_nobody_was_flagged_or_nobody_has_crossed():
    assert rescaling(0.7, OUTCOME, RISK, RISK * 1.5) is None
    assert rescaling(0.25, OUTCOME, RISK, RISK * 1.1) is None
