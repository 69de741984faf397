#include "harness/device/host.h"
#include "reports/base/text.h"
#include "tests/unit/unit.h"

#include <stdlib.h>
#include <unistd.h>

/* The domain of bus C3, slot 0, in a driver's folder that lists these cards. */
static long domain_among(const char *const *cards)
{
    struct pool pool = {0};
    char *folder = pool_printf(&pool, "%s/pci-XXXXXX", text_or(getenv("TMPDIR"), "/tmp"));
    assert_non_null(mkdtemp(folder));
    for (const char *const *card = cards; *card; card++)
        assert_int_equal(symlink(".", pool_printf(&pool, "%s/%s", folder, *card)), 0);
    long domain = host_pci_domain(folder, 0xC3, 0);
    for (const char *const *card = cards; *card; card++)
        unlink(pool_printf(&pool, "%s/%s", folder, *card));
    rmdir(folder);
    pool_free(&pool);
    return domain;
}

#define DOMAIN_AMONG(...) domain_among((const char *const[]){__VA_ARGS__, NULL})

TEST(the_card_at_that_bus_and_slot_gives_its_domain)
{
    assert_int_equal(DOMAIN_AMONG("0000:03:00.0", "001a:c3:00.0", "0002:c3:01.0", "bind"), 0x1A);
    assert_int_equal(DOMAIN_AMONG("10000:c3:00.0"), 0x10000);
}

TEST(any_function_of_the_card_gives_it)
{
    assert_int_equal(DOMAIN_AMONG("0002:c3:00.1", "0002:c3:00.2"), 2);
}

TEST(cards_that_differ_only_in_their_domain_give_none)
{
    assert_int_equal(DOMAIN_AMONG("0001:c3:00.0", "0002:c3:00.0", "0003:c3:00.0"), -1);
}

TEST(a_card_that_is_not_listed_is_in_the_first_domain)
{
    assert_int_equal(DOMAIN_AMONG("0001:03:00.0"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_card_at_that_bus_and_slot_gives_its_domain),
        cmocka_unit_test(any_function_of_the_card_gives_it),
        cmocka_unit_test(cards_that_differ_only_in_their_domain_give_none),
        cmocka_unit_test(a_card_that_is_not_listed_is_in_the_first_domain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
