"""The JSON Schema that ships, against what memstrata really writes."""

import json

import jsonschema
import pytest
from gate_runs import FIXTURES, healthy, save_all


@pytest.fixture(scope="module")
def schema(root):
    return json.loads((root / "reports/result/result.schema.json").read_text())


def undescribed_keys(schema, part, value):
    """Users' files may hold unknown keys, but ours must not."""
    parts = [part]
    for next_part in parts:
        parts += next_part.get("allOf", [])
        if "$ref" in next_part:
            parts.append(schema["$defs"][next_part["$ref"].split("/")[-1]])
    if isinstance(value, list):
        return {key for item in value for next_part in parts
                for key in undescribed_keys(schema, next_part.get("items", {}), item)}
    known = {key: sub for next_part in parts for key, sub in next_part.get("properties", {}).items()}
    if not known:
        return set()
    return (value.keys() - known.keys()).union(
        *(undescribed_keys(schema, known[key], value[key]) for key in value.keys() & known.keys()))


def test_recorded_runs_and_a_baseline_are_valid(memstrata, tmp_path, root, schema):
    assert memstrata("baseline", *save_all(tmp_path, [healthy(0), healthy(1)]), "-o", "base").returncode == 0
    recorded = [*root.glob("reports/reference/*.json"), *FIXTURES.glob("runs/*/*.json")]
    for path in [tmp_path / "base", *recorded]:
        result = json.loads(path.read_text())
        jsonschema.validate(result, schema)
        assert undescribed_keys(schema, schema, result) == set(), path


@pytest.mark.parametrize("change", [
    lambda result: result.update(schema=2),
    lambda result: result["device"].pop("name"),
    lambda result: result["device"].update(row_remap_failed="yes"),
    lambda result: result["device"].update(pcie=0),
    lambda result: result["device"].update(mps_clients="2"),
    lambda result: result["device"].update(gpu_error=True),
    lambda result: result["device"].update(sm_clock_hz="1980 MHz"),
    lambda result: result["device"].update(throttle_reasons=[4]),
    lambda result: result["host"].update(gpus="8"),
    lambda result: result["findings"][0].update(clock=2),
    lambda result: result["findings"][0].update(clock="sm", health={"most": 2}),
    lambda result: result["findings"][0].update(value="4"),
    lambda result: result["findings"][0].update(tolerance=-1),
    lambda result: result["probes"][0].update(status="fine"),
    lambda result: result["probes"][0]["series"][0]["points"][0].pop("x"),
])
def test_the_schema_and_the_reader_refuse_the_same_mistakes(memstrata, tmp_path, schema, change):
    result = healthy()
    change(result)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(result, schema)
    assert memstrata("check", *save_all(tmp_path, [result])).returncode == 2
