"""The energy probe, which default runs leave out."""

import pytest
from bands import ENERGY_BANDS, assert_in_bands, probe, value


def test_energy_repeats_and_is_in_its_bands(measure):
    first, second = measure("energy"), measure("energy", "--seed", 2)
    if probe(first, "energy.read")["status"] == "skipped":
        pytest.skip(probe(first, "energy.read")["reason"])
    for name in ENERGY_BANDS:
        assert value(second, name) == pytest.approx(value(first, name), rel=0.03), name
    assert_in_bands([first, second], ENERGY_BANDS)
