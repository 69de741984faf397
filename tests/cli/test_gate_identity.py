"""Which results the gates take for those of one card."""

import json

import pytest
from gate_runs import healthy, save_all

OTHER_VENDOR = {"backend": "opencl", "platform": "Made-up OpenCL", "pci_address": "0000:03:00.0"}


@pytest.mark.parametrize("facts, host, same", [
    ({}, "elsewhere", True),
    ({"backend": "opencl", "platform": "NVIDIA CUDA"}, "elsewhere", True),
    (OTHER_VENDOR, "node0", True),
    (OTHER_VENDOR, "elsewhere", False),
    ({"integrated": True}, "node0", True),
    ({"integrated": True}, "elsewhere", False),
    ({"uuid": ""}, "node0", False),
])
def test_only_a_discrete_nvidia_card_keeps_its_identity_on_another_host(memstrata, tmp_path, facts,
                                                                        host, same):
    results = [healthy(), healthy()]
    for result in results:
        result["device"].update(facts)
    results[1]["host"]["name"] = host
    results[1]["run"]["started"] = "2027-03-01T02:00:00Z"
    paths = save_all(tmp_path, results)
    assert json.loads(memstrata("compare", *paths, "--format=json").stdout)["same_card"] == same
    assert ("uuid" in json.loads(memstrata("baseline", *paths, "-o", "-").stdout)["device"]) == same
