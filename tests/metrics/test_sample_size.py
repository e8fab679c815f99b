import pytest

from gravida.metrics.sample_size import minimum_sample_size


def test_rileys_worked_example():
    size = minimum_sample_size(24, 0.174, 0.288)
    assert (size.for_shrinkage, size.for_optimism, size.for_overall_risk, size.women) == (623, 662, 221, 662)


def test_with_no_r_squared_it_assumes_a_share_of_the_largest():
    """At a prevalence of a half, Cox and Snell's R² cannot pass 0.75."""
    assert minimum_sample_size(5, 0.5).r_squared == pytest.approx(0.15 * 0.75)
