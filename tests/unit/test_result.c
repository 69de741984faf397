/* A result passes between processes as JSON, so reading and writing must lose nothing. */
#include "reports/result/read.h"
#include "reports/result/write.h"
#include "tests/unit/unit.h"

#include <math.h>
#include <string.h>

/* Every key that the writer knows, with ' for each ". */
static const char everything[] =
    "{'schema': 1, 'tool': {'version': 'v'}, 'host': {'name': 'h'}, 'device': {'name': 'd'},"
    " 'run': {'started': 't', 'seconds': 1.5, 'preset': 'p', 'seed': 4294967295, 'label': 'l',"
    "  'merged_runs': 2, 'fingerprints': ['f', 'g'],"
    "  'complete': true, 'error': 'e', 'shared_gpu': true, 'warnings': ['w']},"
    " 'findings': [{'id': 'i', 'probe': 'p', 'title': 't', 'value': 9007199254740991, 'low': 1,"
    "  'high': null, 'samples': 3, 'unit': 'B', 'better': 'equal', 'tolerance': 0,"
    "  'tolerance_other_card': 0.5, 'source': 'inferred', 'reported': 4, 'reason': 'r',"
    "  'advice': 'a', 'limit': 5, 'limit_nominal': true, 'run_values': [6, 7],"
    "  'level': {'name': 'n', 'place': 'chip', 'rank': 1}, 'role': 'latency', 'clock': 'sm',"
    "  'bracket': true, 'health': {'check': 'c', 'least_share': 0.5, 'most': 2, 'cause': 'c'}}],"
    " 'probes': [{'name': 'p', 'version': 2, 'status': 'failed', 'reason': 'r', 'seconds': null,"
    "  'section': 'c', 'summary': 's', 'method': 'm', 'reading': 'g', 'settings': {'a': [1, 'b']},"
    "  'param_units': {'a': 'B'}, 'figure': 'map', 'leads': true,"
    "  'x': {'name': 'x', 'unit': '', 'scale': 'category', 'labels': ['u', 'v']},"
    "  'marks': [{'label': 'k', 'x': 1, 'y': 2}, {'label': 'e', 'x': 0}],"
    "  'series': [{'params': {'a': 1}, 'metric': {'name': 'n', 'unit': 's', 'better': 'lower'},"
    "   'limit': 8, 'limit_nominal': false, 'points': ["
    "    {'x': 0, 'value': null, 'low': null, 'high': null, 'samples': 0, 'reason': 'r'},"
    "    {'x': 1, 'value': 2, 'low': 1, 'high': 3, 'samples': 2, 'noisy': true,"
    "     'throttled': true, 'facts': {'f': 1}, 'raw': [1, 3]}]}]}]}";

static json_t *full_document(struct pool *pool)
{
    char *text = pool_printf(pool, "%s", everything);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    return pool_keep(pool, json_loads(text, 0, NULL));
}

static json_t *read_and_written(struct pool *pool, json_t *document)
{
    struct failure failure = {0};
    struct result result;
    assert_true(result_from_json(pool, document, &result, &failure));
    return pool_keep(pool, result_to_json(&result));
}

static json_t *first(const json_t *object, const char *list)
{
    return json_array_get(json_object_get(object, list), 0);
}

TEST(every_key_survives)
{
    struct pool pool = {0};
    assert_true(json_equal(read_and_written(&pool, full_document(&pool)), full_document(&pool)));
    pool_free(&pool);
}

TEST(points_are_put_in_order)
{
    struct pool pool = {0};
    json_t *document = full_document(&pool);
    json_t *points = json_object_get(first(first(document, "probes"), "series"), "points");
    json_array_append(points, json_array_get(points, 0));
    json_array_remove(points, 0);
    assert_true(json_equal(read_and_written(&pool, document), full_document(&pool)));
    pool_free(&pool);
}

TEST(what_is_not_finite_is_null)
{
    assert_ptr_equal(number_to_json(NAN), json_null());
    assert_ptr_equal(number_to_json(-INFINITY), json_null());
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_key_survives),
        cmocka_unit_test(points_are_put_in_order),
        cmocka_unit_test(what_is_not_finite_is_null),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
