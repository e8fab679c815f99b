import pytest

from gravida.errors import InputError
from gravida.validation.analysis import validate
from tests.invented import planted


def test_a_model_too_heavy_for_the_cohort_says_so_before_any_fit():
    cohort, _ = planted(women=3001)
    with pytest.raises(InputError, match="too slow for 3,001 women: it takes up to 3,000"):
        validate(cohort, ["per-sample-network"], progress=lambda share: pytest.fail("a fit was run"))
