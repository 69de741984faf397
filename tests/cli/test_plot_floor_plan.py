"""The floor plan, which is drawn from a point's lists of SMs."""

import pytest
from drawn_runs import made_up, probe, series
from plotting import plot, texts  # noqa: F401 (plot is a fixture)


def mapped(**facts):
    curve = series("sms", "count", [0], lambda x: 12)
    curve["points"][0]["facts"] = {"sm_ids": list(range(100, 112)), **facts}
    axis = {"name": "part", "unit": "", "scale": "category", "labels": ["chip"]}
    return {**made_up(), "findings": [], "probes": [probe("any.plan", axis, [curve], figure="floor_plan")]}


GROUPED = mapped(sm_sides=[1] * 4 + [2] * 8, sm_groups=[1] * 4 + [2] * 6 + [0] * 2)
WITHOUT_GROUPS = mapped(sm_sides=[1] * 12, sm_groups=[0] * 12)


def test_every_sm_stands_in_its_side_and_group(plot):
    out = plot(GROUPED)
    assert {"L2 side 1, 4 SMs", "L2 side 2, 8 SMs", "Group 1", "Group 2", "Unknown",
            *map(str, range(100, 112))} <= set(texts(out, "any.plan"))
    cells = [line.split() for line in (out / "any.plan.dat").read_text().splitlines() if line[:1].isdigit()]
    assert len({(x, y, side) for x, y, _, side, _ in cells}) == 12


def test_a_gpu_without_groups_shows_its_sides(plot):
    shown = texts(plot(WITHOUT_GROUPS), "any.plan")
    assert "L2 side 1, 12 SMs" in shown and "Unknown" not in shown


def test_each_run_gets_panels_of_its_own(plot):
    assert texts(plot(GROUPED, WITHOUT_GROUPS), "any.plan").count("111") == 2


@pytest.mark.parametrize("sides", [None, [1], [1] * 11 + [-1], ["1"] * 12])
def test_without_sound_lists_it_is_a_bar(plot, sides):
    assert "chip" in texts(plot(mapped(sm_sides=sides, sm_groups=[0] * 12)), "any.plan")
