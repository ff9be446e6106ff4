import math

import pandas as pd
import pytest

import workbench as wb
from workbench.tools.study.plots import bars, panels
from workbench.tools.study.result import Study, in_parts


def test_a_cell_with_a_missing_number_says_so(ashdeck):
    table = pd.DataFrame({"low": [0.1, math.nan], "high": [0.25, 0.5]}, pd.Index(["a", "b"], name="row"))
    study = Study("Found.", table, {"high": ".0%", "range": "{low:.1f} to {high:.2f}"}, None, ashdeck)
    assert [line.split() for line in repr(study).splitlines()[1:4]] == [
        ["row", "high", "range"],
        ["a", "25%", "0.1", "to", "0.25"],
        ["b", "50%", "no", "value"],
    ]
    assert repr(study).endswith(f"{ashdeck.hash}, computed")


def test_an_interrupt_keeps_the_parts_that_were_finished():
    def parts():
        yield from (2, 3)
        raise KeyboardInterrupt

    with pytest.raises(wb.Interrupted):
        in_parts("sum", 3, "parts", parts(), sum)
    assert wb.partial_result() == 5


def test_bars_stack_or_stand_side_by_side():
    table, (_, (left, right)) = pd.DataFrame({"a": [1, 2], "b": [3, 5]}, [10, 14]), panels("stacked", "grouped")
    _, upper = bars(left, table, "rb", stacked=True)
    assert [(bar.get_center()[0], bar.get_y(), bar.get_height()) for bar in upper] == [(10, 1, 3), (14, 2, 5)]
    first, second = bars(right, table, "rb")
    assert first[1].get_corners()[1].tolist() == second[1].get_corners()[0].tolist() == [14, 0]
