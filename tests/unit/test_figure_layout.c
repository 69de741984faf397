#include "plots/parts/axis.h"
#include "plots/parts/captions.h"
#include "plots/parts/label_placement.h"
#include "tests/unit/unit.h"

#include <math.h>
#include <stdlib.h>

static double uniform(unsigned *seed)
{
    return rand_r(seed) / (double)RAND_MAX;
}

TEST(an_axis_has_its_unit_in_its_title_unless_its_ticks_have_it)
{
    struct pool pool = {0};
    struct drawn_axis rate = axis_make((struct axis_request){"rate", "B/s", {0, 3.35e12}}, &pool);
    assert_string_equal(rate.title, "Rate (GB/s)");
    assert_true(rate.divisor == 1e9);
    struct drawn_axis size =
        axis_make((struct axis_request){"size", "B", {0x1p10, 0x1p30}, .log = true}, &pool);
    assert_string_equal(size.title, "Size");
    assert_int_equal(size.ticks, TICKS_OCTAVE_SIZES);
    pool_free(&pool);
}

TEST(any_axis_holds_its_values)
{
    static const char *const units[] = {"B", "B/s", "s", "cycles", "count", "fraction"};
    unsigned seed = 1;
    for (size_t round = 0; round < 20000; round++) {
        struct pool pool = {0};
        double least = pow(10, 16 * uniform(&seed) - 6);
        double most = least * pow(10, 9 * pow(uniform(&seed), 4));
        struct axis_request request = {
            "x", units[round % COUNT_OF(units)], {least, most}, round % 5 < 3, round % 7 < 3};
        struct drawn_axis axis = axis_make(request, &pool);
        assert_true(axis_fraction(&axis, least) > 0 && axis_fraction(&axis, most) < 1);
        pool_free(&pool);
    }
}

static bool holds(struct box box, double x, double y)
{
    return x > box.left && x < box.right && y > box.bottom && y < box.top;
}

TEST(no_label_covers_a_line_or_another_label)
{
    enum { LABELS = 8 };
    unsigned seed = 1;
    size_t placed_in_panel = 0;
    for (int round = 0; round < 100; round++) {
        struct pool pool = {0};
        struct figure_layout layout = {
            .panel_width = 24, .panel_height = 14, .left = 3, .right = 1};
        struct label_space space = label_space_make(&layout, &pool);
        double start = 14 * uniform(&seed);
        double slope = (14 * uniform(&seed) - start) / 24;
        label_space_add_line(&space, 0, start, 24, start + 24 * slope);
        struct box box;
        for (int i = 0; i < LABELS; i++) {
            double x = 24 * uniform(&seed);
            if (label_place_near(&space, "L2: 280", x, start + slope * x, &box))
                placed_in_panel++;
            else
                label_place_on_pole(&space, "L2: 280", label_space_add_pole(&space, x, x), &box);
        }
        assert_int_equal(space.label_count, LABELS);
        for (size_t i = 0; i < LABELS; i++) {
            struct box one = space.labels[i];
            for (int step = 0; step <= 240; step++)
                assert_false(holds(one, step / 10.0, start + slope * step / 10));
            for (const struct box *other = space.labels; other < space.labels + i; other++)
                assert_true(one.left >= other->right || other->left >= one.right ||
                            one.bottom >= other->top || other->bottom >= one.top);
        }
        pool_free(&pool);
    }
    assert_true(placed_in_panel > 700);
}

TEST(long_text_is_shortened_in_the_middle_between_characters)
{
    struct pool pool = {0};
    assert_string_equal(text_fit(&pool, "一二三四五六七八九", 5), "一二...八九");
    assert_string_equal(text_fit(&pool, "short", 5), "short");
    pool_free(&pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_axis_has_its_unit_in_its_title_unless_its_ticks_have_it),
        cmocka_unit_test(any_axis_holds_its_values),
        cmocka_unit_test(no_label_covers_a_line_or_another_label),
        cmocka_unit_test(long_text_is_shortened_in_the_middle_between_characters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
