/* Finding L2's sides, on made-up chips. */
#include "reports/analysis/sides.h"
#include "tests/unit/chance.h"
#include "tests/unit/unit.h"

#include <math.h>
#include <stdbool.h>

enum { LINES = 128, MAX_SMS = 190, TRIALS = 50 };

/* SMs and lines lie at random places from 0 to 1 across the chip. */
struct chip {
    size_t sms;
    double sm_places[MAX_SMS], line_places[LINES];
    double times[MAX_SMS * LINES];
};

static double chance_share(uint64_t *seed)
{
    return chance_below(seed, 10000) / 1e4;
}

static bool lie_across(double one, double other)
{
    return (one < 0.5) != (other < 0.5);
}

/* A time is 300 cycles, `distance` more for the chip's whole width, `crossing` more across its
 * middle, and 2% of noise. */
static void make_chip(struct chip *chip, uint64_t *seed, double distance, double crossing)
{
    chip->sms = 20 + chance_below(seed, MAX_SMS - 20);
    for (size_t line = 0; line < LINES; line++)
        chip->line_places[line] = chance_share(seed);
    for (size_t sm = 0; sm < chip->sms; sm++) {
        double place = chip->sm_places[sm] = chance_share(seed);
        for (size_t line = 0; line < LINES; line++) {
            double there = chip->line_places[line];
            chip->times[sm * LINES + line] =
                (300 + distance * fabs(place - there) + crossing * lie_across(place, there)) *
                (1 + 0.02 * chance_share(seed));
        }
    }
}

TEST(two_sides_give_each_sm_its_side_and_each_line_its_home)
{
    static struct chip chip;
    for (uint64_t trial = 0, seed = 1; trial < TRIALS; trial++) {
        struct pool pool = {0};
        make_chip(&chip, &seed, 60, 130 + 300 * chance_share(&seed));
        struct sides sides = sides_find(chip.times, chip.sms, LINES, &pool);
        assert_int_equal(sides.count, 2);
        for (size_t sm = 0; sm < chip.sms; sm++) {
            assert_int_equal(sides.of_sm[sm], lie_across(chip.sm_places[sm], chip.sm_places[0]));
            for (size_t line = 0; line < LINES; line++)
                assert_int_equal(chip.times[sm * LINES + line] > sides.thresholds[sm],
                                 lie_across(chip.sm_places[sm], chip.line_places[line]));
        }
        pool_free(&pool);
    }
}

TEST(distance_alone_is_never_two_sides)
{
    static struct chip chip;
    for (uint64_t trial = 0, seed = 2; trial < TRIALS; trial++) {
        struct pool pool = {0};
        double distance = 8.0 * (double)trial;
        make_chip(&chip, &seed, distance, 0);
        unsigned count = sides_find(chip.times, chip.sms, LINES, &pool).count;
        assert_true(distance <= 70 ? count == 1 : count < 2);
        pool_free(&pool);
    }
}

TEST(two_kinds_of_line_seen_from_one_side_are_not_one_partition)
{
    static struct chip chip;
    struct pool pool = {0};
    uint64_t seed = 3;
    make_chip(&chip, &seed, 0, 200);
    assert_int_equal(sides_find(chip.times, 1, LINES, &pool).count, 0);
    pool_free(&pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_sides_give_each_sm_its_side_and_each_line_its_home),
        cmocka_unit_test(distance_alone_is_never_two_sides),
        cmocka_unit_test(two_kinds_of_line_seen_from_one_side_are_not_one_partition),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
