#include "bench/workloads/transfer/host_copy.h"
#include "tests/unit/chance.h"
#include "tests/unit/unit.h"

#include <string.h>

enum { MOST_BYTES = 80000 };

TEST(a_copy_of_any_length_writes_its_bytes_and_no_others)
{
    static _Alignas(16) char from[MOST_BYTES];
    static _Alignas(16) char to[MOST_BYTES];
    static const char zeros[MOST_BYTES];
    uint64_t seed = 1;
    for (size_t i = 0; i < MOST_BYTES; i++)
        from[i] = (char)(1 + chance_below(&seed, 127));
    for (int round = 0; round < 400; round++) {
        uint32_t first = 16 * chance_below(&seed, 300);
        size_t bytes =
            round < 8 ? (size_t)round / 2 * 16384 : chance_below(&seed, MOST_BYTES - first);
        memset(to, 0, sizeof to);
        host_copy(to + first, from, bytes, round % 2 ? STORES_CACHED : STORES_UNCACHED);
        assert_memory_equal(to, zeros, first);
        assert_memory_equal(to + first, from, bytes);
        assert_memory_equal(to + first + bytes, zeros, MOST_BYTES - first - bytes);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_copy_of_any_length_writes_its_bytes_and_no_others),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
