#include "reports/result/anonymous.h"
#include "reports/result/read.h"
#include "reports/result/write.h"
#include "tests/unit/unit.h"

#include <string.h>

TEST(identity_leaves_the_facts_and_the_texts)
{
    struct pool pool = {0};
    struct failure failure = {0};
    struct result result;
    assert_true(result_load(&pool, "tests/fixtures/released/0.1.0/h100.json", &result, &failure));
    json_object_set_new(result.host, "name", json_string("vm.example.org"));
    const char *text =
        pool_printf(&pool, "nvml on vm, vm.example.org: %s at %s and 0000:3B:00.0",
                    fact_text(result.device, "uuid"), fact_text(result.device, "pci_address"));
    json_object_set_new(result.device, "unavailable", json_pack("{s[s]}", "ecc", text));
    result.run.label = result.run.error = result.findings[0].reason = text;
    result.probes[0].reason = result.probes[0].series[0].points[0].reason = text;
    *POOL_APPEND(&pool, result.run.warnings, result.run.warning_count) = text;
    result.path = "results/vm.json";

    result_anonymize(&result, &pool);
    assert_string_equal(result.run.label,
                        "nvml on [host], [host]: [UUID] at [PCI address] and [PCI address]");
    assert_string_equal(result.path, "results/[host].json");
    const char *written = document_text(&pool, pool_keep(&pool, result_to_json(&result)));
    static const char *const hidden[] = {"example.org", " vm", "7efe82f5", "00:06.0", "3B:00"};
    for (size_t i = 0; i < COUNT_OF(hidden); i++)
        assert_null(strstr(written, hidden[i]));
    assert_string_equal(fact_text(result.device, "name"), "NVIDIA H100 80GB HBM3");
    pool_free(&pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(identity_leaves_the_facts_and_the_texts)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
