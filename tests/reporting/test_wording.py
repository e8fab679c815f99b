import pytest

from gravida.reporting.wording import one_in


@pytest.mark.parametrize(
    ("risk", "words"),
    [
        (1 / 250, "1 in 250"),
        (1 / 6.4, "about 1 in 6"),
        (1 / 3, "1 in 3"),
        (0.41, "about 4 in 10"),
        (0.99, "over 9 in 10"),
    ],
)
def test_a_risk_is_put_in_whole_women(risk, words):
    assert one_in(risk) == words
