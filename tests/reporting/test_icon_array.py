import re

import pytest

from gravida.reporting.icon_array import dotted_paths


@pytest.mark.parametrize("groups", [(0, 0, 1000), (1, 39, 960), (37, 0, 86, 877), (1000,), (3, 2)])
def test_each_woman_has_one_mark_in_her_own_group(groups):
    marks = [
        [
            40 * int(row) + int(column) + step
            for column, row, length in re.findall(r"M(\d+) (\d+)h([\d.]+)", path)
            for step in range(int(float(length)) + 1)
            if int(column) + step < 40
        ]
        for path in dotted_paths(groups, 40)
    ]
    assert tuple(map(len, marks)) == groups
    assert [place for group in marks for place in group] == list(range(sum(groups)))
