#include "plots/figures/lettering.h"
#include "plots/figures/ruler.h"
#include "tests/unit/unit.h"

#include <math.h>
#include <stdlib.h>

static const char *labels(const struct ruler *ruler, struct pool *pool)
{
    struct text_list list = {0};
    for (size_t i = 0; i < ruler->tic_count; i++)
        if (ruler->tics[i].label)
            text_list_add(&list, pool, "%s", ruler->tics[i].label);
    return text_list_join(&list, pool, "|");
}

TEST(sizes_read_as_powers_of_two)
{
    struct pool pool = {0};
    struct ruler ruler =
        ruler_make((struct ruler_request){"size", "B", {0x1p10, 0x1p30}, true, false, 24}, &pool);
    assert_string_equal(labels(&ruler, &pool), "1 KiB|32 KiB|1 MiB|32 MiB|1 GiB");
    pool_free(&pool);
}

TEST(a_linear_axis_has_its_unit_in_its_title)
{
    struct pool pool = {0};
    struct ruler ruler =
        ruler_make((struct ruler_request){"rate", "B/s", {0, 3.35e12}, false, true, 8}, &pool);
    assert_string_equal(ruler.title, "Rate (GB/s)");
    assert_string_equal(labels(&ruler, &pool), "0|1000|2000|3000");
    pool_free(&pool);
}

static double uniform(unsigned *seed)
{
    return rand_r(seed) / (double)RAND_MAX;
}

TEST(any_ruler_holds_its_values_and_has_labels_that_do_not_touch)
{
    static const char *const units[] = {"B", "B/s", "s", "cycles", "count", "fraction"};
    unsigned seed = 1;
    for (size_t round = 0; round < 20000; round++) {
        struct pool pool = {0};
        double least = pow(10, 16 * uniform(&seed) - 6);
        double most = least * pow(10, 9 * pow(uniform(&seed), 4));
        struct ruler_request request = {"x",
                                        units[round % COUNT_OF(units)],
                                        {least, most},
                                        uniform(&seed) < 0.5,
                                        uniform(&seed) < 0.5,
                                        11 + 40 * uniform(&seed)};
        struct ruler ruler = ruler_make(request, &pool);
        assert_true(ruler_fraction(&ruler, least) >= 0 && ruler_fraction(&ruler, most) <= 1);
        double taken = -INFINITY;
        for (const struct tic *tic = ruler.tics; tic < ruler.tics + ruler.tic_count; tic++) {
            if (!tic->label)
                continue;
            double centre = ruler_fraction(&ruler, tic->at) * request.length;
            double half = request.upright ? 0.5 : lettering_width(tic->label) / 2;
            assert_true(centre - half > taken);
            taken = centre + half;
        }
        assert_true(isfinite(taken));
        pool_free(&pool);
    }
}

TEST(long_text_is_shortened_in_the_middle_between_characters)
{
    struct pool pool = {0};
    assert_string_equal(lettering_fit(&pool, "一二三四五六七八九", 5), "一二...八九");
    assert_string_equal(lettering_fit(&pool, "short", 5), "short");
    pool_free(&pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_read_as_powers_of_two),
        cmocka_unit_test(a_linear_axis_has_its_unit_in_its_title),
        cmocka_unit_test(any_ruler_holds_its_values_and_has_labels_that_do_not_touch),
        cmocka_unit_test(long_text_is_shortened_in_the_middle_between_characters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
