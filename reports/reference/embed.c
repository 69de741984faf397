/* A build tool: `embed OUTPUT RESULT...` writes the C source that defines built_in.h. It keeps only
 * what a comparison reads, which is a twentieth of each file, so that gates start quickly. */
#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

/* NULL ends `keys`. */
static void drop_keys(json_t *object, const char *const *keys)
{
    for (; *keys; keys++)
        json_object_del(object, *keys);
}

static void drop_from_each(json_t *list, const char *const *keys)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        drop_keys(json_array_get(list, i), keys);
}

static void abridge(json_t *result)
{
    json_object_del(result, "host");
    drop_keys(json_object_get(result, "device"),
              (const char *const[]){"uuid", "pci_address", NULL});
    drop_from_each(json_object_get(result, "findings"),
                   (const char *const[]){"title", "advice", "samples", NULL});
    drop_from_each(json_object_get(result, "probes"),
                   (const char *const[]){"series", "marks", "summary", "method", "reading",
                                         "param_units", "figure", "seconds", NULL});
}

/* As an array, since C promises no string literal of this length. */
static bool write_result(FILE *out, const char *path)
{
    json_error_t error;
    json_t *result = json_load_file(path, 0, &error);
    if (!result) {
        fprintf(stderr, "%s:%d: %s\n", path, error.line, error.text);
        return false;
    }
    abridge(result);
    char *text = json_dumps(result, JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15));
    json_decref(result);
    if (!text)
        return false;
    fputs("(const char[]){", out);
    for (const char *letter = text; *letter; letter++)
        fprintf(out, "%d,%s", *letter, *letter == '}' ? "\n" : "");
    fputs("0},\n", out);
    free(text);
    return true;
}

int main(int argc, char **argv)
{
    FILE *out = argc > 1 ? fopen(argv[1], "w") : NULL;
    if (!out) {
        perror("embed: the output");
        return EXIT_FAILURE;
    }
    fputs("#include \"reports/reference/built_in.h\"\n"
          "const char *const built_in_references[] = {\n",
          out);
    bool written = true;
    for (int i = 2; written && i < argc; i++)
        written = write_result(out, argv[i]);
    fputs("0};\n", out);
    if (fclose(out) == 0 && written)
        return EXIT_SUCCESS;
    remove(argv[1]);
    return EXIT_FAILURE;
}
