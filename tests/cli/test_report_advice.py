"""The advice in a report reads as a person would write it."""

import json
import re

from drawn_runs import finding, made_up
from opencl_runs import through_opencl
from report_pages import prose, report  # report is a fixture

SENTENCES = [
    (1.004, "ratio", "It takes {} as long", "It takes about as long"),
    (0.98, "ratio", "It takes {} as long", "It takes about as long"),
    (1.004, "ratio", "The gain is {}", "The gain is 1×"),
    (1.062, "ratio", "{} as fast", "1.06× as fast"),
    (1.39, "ratio", "{} as fast", "1.4× as fast"),
    (1.959, "ratio", "{} as fast", "2× as fast"),
    (31.98, "ratio", "{} as fast", "32× as fast"),
    (0.613, "ratio", "{} as fast", "0.61× as fast"),
    (32.6, "SMs", "{}", "33 SMs"),
    (0.4, "SMs", "{}", "1 SM"),
    (0.61, "copies", "{}", "1 copy"),
    (2.2, "copies", "{}", "3 copies"),
    (2, "count", "{}", "2"),
    (1.005, "cycles", "{}", "1 cycle"),
    (4.039, "cycles", "{}", "4 cycles"),
    (462.6, "cycles", "{}", "463 cycles"),
    (0.1385, "fraction", "{} of it", "14% of it"),
    (0.0042, "fraction", "{} of it", "0.42% of it"),
    (32, "B", "{}", "32 bytes"),
    (15070, "B", "{}", "15 KiB"),
    (1 << 30, "B", "{}", "1 GiB"),
    (5.973e-6, "s", "{}", "6 µs"),
    (55.13e9, "B/s", "{}", "55 GB/s"),
    (127.96, "B/cycle/SM", "{}", "128 bytes per cycle in each SM"),
]


def advice(page):
    boxes = re.findall(r'(?s)<div class="advice">.*?</div>', page)
    return [prose(re.sub("</?b>", "", each)) for each in re.findall("<li>(.*)</li>", "".join(boxes))]


def advising(result, sentences):
    result["probes"] = result["probes"][1:2]
    result["findings"] = [finding(f"a.b{i}", value, unit, "shared.tile", advice=template)
                          for i, (value, unit, template, *_) in enumerate(sentences)]
    return result


def test_values_are_rounded_and_counts_are_whole(report):
    assert advice(report(advising(made_up(), SENTENCES))) == [each[3] for each in SENTENCES]


def test_a_cpu_has_cores(report):
    assert advice(report(advising(through_opencl(), [(1.7, "SMs", "{}")]))) == ["2 logical cores"]


def test_runs_share_a_value_where_they_round_alike(report):
    runs = [advising(made_up(name), [(ratio, "ratio", "{} as long"), (cycles, "cycles", "{}")])
            for name, ratio, cycles in (("A", 1.0, 26.1), ("B", 1.5, 25.9))]
    assert advice(report(*runs)) == ["1× (A) or 1.5× (B) as long", "26 cycles"]


def test_the_advice_of_a_released_file_reads_well(report, root):
    sentences = advice(report(json.loads((root / "tests/fixtures/released/0.1.0/h200.json").read_text())))
    assert "Starting one float off alignment takes about as long." in sentences
    assert "Registering a 4 MiB buffer pays for itself after 1 copy to the device." in sentences
    assert "CUB's single-pass scan gets 71%." in sentences
    assert not [each for each in sentences if re.search(r"\.\d+ SMs|\.0+\D", each)]


def test_todays_advice_says_what_each_share_and_ratio_is_of(memstrata, root, tmp_path):
    done = memstrata("analyze", root / "reports/reference/h200.json", "-o", "new.json")
    assert done.returncode == 0
    result = json.loads((tmp_path / "new.json").read_text())
    for unit, form in (("fraction", r"\{\} of "), ("ratio", r"\{\} as \w+ .*\bas ")):
        templates = [each["advice"] for each in result["findings"]
                     if each["unit"] == unit and each.get("advice")]
        assert templates and not [each for each in templates if not re.search(form, each)]
    leading = [probe["section"] for probe in result["probes"] if probe.get("leads")]
    assert {leading.count(probe["section"]) for probe in result["probes"]} <= {1, 2}
