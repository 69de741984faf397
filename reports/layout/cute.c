#include "reports/layout/cute.h"

#include "reports/base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_LEAVES = 32, MOST_DEPTH = 8, MOST_SWIZZLED_BITS = 30, TILE_MODES = 2 };

/* A shape or a stride, flattened. */
struct tuple {
    struct leaf {
        int value, mode, depth;
    } leaves[MOST_LEAVES];
    size_t count;
};

struct reader {
    const char *text, *at;
    struct tile *tile;
    struct failure *failure;
    int bits, base, shift, offset;
    struct tuple shape, stride;
};

/* Also passes over the namespace before a word, and the braces that make a type a value. */
static bool take(struct reader *reader, const char *word)
{
    const char *at = expression_skip_blanks(reader->at);
    at += strncmp(at, "cute::", 6) == 0 ? 6 : 0;
    if (strncmp(at, word, strlen(word)) != 0)
        return false;
    at = expression_skip_blanks(at + strlen(word));
    reader->at = expression_skip_blanks(at + (strncmp(at, "{}", 2) == 0 ? 2 : 0));
    return true;
}

static bool expect(struct reader *reader, const char *word)
{
    const char quoted[] = {'\'', *word, '\'', 0};
    return take(reader, word) ||
           expression_refuse(reader->text, reader->at, quoted, reader->failure);
}

/* Takes "type<" or "function(", and returns what closes it; NULL if neither stands there. */
static const char *take_opening(struct reader *reader, const char *type, const char *function)
{
    return take(reader, type) ? ">" : take(reader, function) ? ")" : NULL;
}

static bool read_number(struct reader *reader, int *number)
{
    bool wrapped = take(reader, "Int<");
    take(reader, "_");
    char *end;
    long value = strtol(reader->at, &end, 10);
    if (end == reader->at || value < -SHARED_ADDRESS_LIMIT || value > SHARED_ADDRESS_LIMIT)
        return expression_refuse(reader->text, reader->at, "a number up to 1048576",
                                 reader->failure);
    *number = (int)value;
    reader->at = end;
    return expect(reader, wrapped ? ">" : "");
}

static bool read_tuple(struct reader *reader, const char *type, const char *function,
                       struct tuple *tuple)
{
    const char *closings[MOST_DEPTH];
    int depth = 0;
    for (int mode = 0; tuple->count < MOST_LEAVES; mode += depth == 1) {
        while (depth < MOST_DEPTH &&
               (closings[depth] = take(reader, "(") ? ")" : take_opening(reader, type, function)))
            depth++;
        struct leaf *leaf = &tuple->leaves[tuple->count++];
        *leaf = (struct leaf){0, mode, depth};
        if (!read_number(reader, &leaf->value))
            return false;
        for (; depth && !take(reader, ","); depth--)
            if (!expect(reader, closings[depth - 1]))
                return false;
        if (!depth)
            return true;
    }
    return FAIL(reader->failure, "it has more than %d extents", MOST_LEAVES);
}

static bool read_layout(struct reader *reader)
{
    const char *closing = take_opening(reader, "Layout<", "make_layout(");
    if (!read_tuple(reader, "Shape<", "make_shape(", &reader->shape))
        return false;
    if (closing && take(reader, closing))
        return true;
    return expect(reader, closing ? "," : ":") &&
           read_tuple(reader, "Stride<", "make_stride(", &reader->stride) &&
           (!closing || expect(reader, closing));
}

/* Such as "16b](unset) o", after "smem_ptr[". The tile is taken to be aligned. */
static bool read_pointer(struct reader *reader)
{
    int bits = 0;
    if (!read_number(reader, &bits) || !expect(reader, "b") || !expect(reader, "]"))
        return false;
    reader->at += strcspn(reader->at, ")");
    if (bits != 8 * (int)reader->tile->element_bytes)
        return FAIL(reader->failure, "its elements have %d bits, but those of --element have %u",
                    bits, 8 * reader->tile->element_bytes);
    return expect(reader, ")") && expect(reader, "o");
}

static bool read_swizzle(struct reader *reader)
{
    if (!read_number(reader, &reader->bits) || !expect(reader, ",") ||
        !read_number(reader, &reader->base))
        return false;
    reader->shift = reader->bits;
    if ((take(reader, ",") && !read_number(reader, &reader->shift)) || !expect(reader, ">"))
        return false;
    return (reader->bits >= 0 && reader->base >= 0 && abs(reader->shift) >= reader->bits &&
            reader->bits + reader->base + abs(reader->shift) <= MOST_SWIZZLED_BITS) ||
           FAIL(reader->failure, "Swizzle<B,M,S> needs 0 <= B <= |S|, 0 <= M and B + M + |S| <= %d",
                MOST_SWIZZLED_BITS);
}

/* A pointer's swizzle and a tensor map's work on bytes. */
static bool swizzle_bytes(struct reader *reader)
{
    reader->base -= __builtin_ctz(reader->tile->element_bytes);
    return reader->base >= 0 || FAIL(reader->failure, "its swizzle splits an element");
}

static bool use_rows_of_tile(struct reader *reader)
{
    int columns = (int)reader->tile->columns;
    reader->shape = (struct tuple){{{(int)reader->tile->rows}, {columns, 1}}, TILE_MODES};
    reader->stride = (struct tuple){{{columns}, {1, 1}}, TILE_MODES};
    return columns || FAIL(reader->failure, "a swizzle alone has no shape, so it needs --tile");
}

static bool read_tensor_map_swizzle(struct reader *reader)
{
    int span = 0;
    if (!read_number(reader, &span) || !expect(reader, "B") || !use_rows_of_tile(reader))
        return false;
    if ((span != 32 && span != 64 && span != 128) ||
        span != (int)(reader->tile->columns * reader->tile->element_bytes))
        return FAIL(reader->failure, "it must span the bytes of a row, which are 32, 64 or 128");
    reader->bits = __builtin_ctz((unsigned)span / 16);
    reader->base = 4;
    reader->shift = 3;
    return swizzle_bytes(reader);
}

static bool read_whole(struct reader *reader)
{
    if (take(reader, "CU_TENSOR_MAP_SWIZZLE_"))
        return read_tensor_map_swizzle(reader);
    if (take(reader, "S<"))
        return FAIL(reader->failure,
                    "CuTe's Python prints S<B,M,S> for swizzles of elements and of bytes alike; "
                    "write 'Sw<B,M,S> o 0 o' for elements, or 'Sw<B,M,S> o smem_ptr[%ub](unset) o' "
                    "for bytes, as wgmma and TMA have them",
                    8 * reader->tile->element_bytes);
    if (take(reader, "smem_ptr[") && !read_pointer(reader))
        return false;
    const char *closing = take_opening(reader, "ComposedLayout<", "composition(");
    if (!take(reader, "Sw<") && !take(reader, "Swizzle<"))
        return closing ? expression_refuse(reader->text, reader->at, "a Swizzle", reader->failure)
                       : read_layout(reader);
    if (!read_swizzle(reader))
        return false;
    const char *separator = closing ? "," : "o";
    if (!closing && !*reader->at)
        return use_rows_of_tile(reader);
    if (!take(reader, "_") && !expect(reader, separator))
        return false;
    bool has_offset = *reader->at == '_' || *reader->at == 'I' || isdigit(*reader->at & 0xFF);
    if (take(reader, "smem_ptr[")
            ? !read_pointer(reader) || !swizzle_bytes(reader)
            : has_offset && (!read_number(reader, &reader->offset) || !expect(reader, separator)))
        return false;
    return read_layout(reader) && (!closing || expect(reader, closing));
}

/* Without strides, CuTe packs the first extent innermost. A mode after the tile's, such as a
 * pipeline's stages, is left out if each of its copies of the tile costs the same. */
static bool check_modes(struct reader *reader)
{
    bool packed = !reader->stride.count;
    int64_t sizes[TILE_MODES] = {1, 1};
    int period = 1 << (reader->bits ? reader->bits + reader->base + abs(reader->shift) : 0);
    for (size_t i = 0; i < reader->shape.count; i++) {
        struct leaf extent = reader->shape.leaves[i];
        struct leaf *stride = &reader->stride.leaves[i];
        if (packed)
            *stride = (struct leaf){(int)(sizes[0] * sizes[1]), extent.mode, extent.depth};
        else if (reader->stride.count != reader->shape.count || stride->mode != extent.mode ||
                 stride->depth != extent.depth)
            return FAIL(reader->failure, "its shape and its stride are not nested alike");
        if (extent.mode < TILE_MODES)
            sizes[extent.mode] *= extent.value;
        else if (extent.value > 1 &&
                 (stride->value % period ||
                  stride->value * (int)reader->tile->element_bytes % WIDEST_VECTOR_BYTES))
            return FAIL(reader->failure, "mode %d moves the tile off its alignment; give two modes",
                        extent.mode);
        if (extent.value < 1 ||
            sizes[0] * sizes[1] * reader->tile->element_bytes > SHARED_ADDRESS_LIMIT)
            return FAIL(reader->failure, "its shape is empty, or larger than 1 MiB");
    }
    if (!reader->shape.leaves[reader->shape.count - 1].mode)
        return FAIL(reader->failure, "it has one mode, but a tile has rows and columns");
    struct tile *tile = reader->tile;
    if (!tile->rows)
        *tile = (struct tile){(unsigned)sizes[0], (unsigned)sizes[1], tile->element_bytes};
    /* A shape may include the padding of its rows. */
    return (sizes[0] == tile->rows && sizes[1] >= tile->columns) ||
           FAIL(reader->failure, "its shape is %d x %d, but --tile is %u x %u", (int)sizes[0],
                (int)sizes[1], tile->rows, tile->columns);
}

/* A coordinate is split over the extents of its mode, with the first one changing fastest. */
static void add_terms(const struct reader *reader, int mode, int size, struct text_list *terms,
                      struct pool *pool)
{
    int inner = 1;
    for (size_t i = 0; i < reader->shape.count; i++) {
        int extent = reader->shape.leaves[i].value;
        int stride = reader->stride.leaves[i].value;
        if (reader->shape.leaves[i].mode != mode || extent == 1)
            continue;
        text_list_add(terms, pool, "%s%s%s%s", mode ? "col" : "row",
                      inner > 1 ? pool_printf(pool, "/%d", inner) : "",
                      inner * extent < size ? pool_printf(pool, "%%%d", extent) : "",
                      stride == 1 ? "" : pool_printf(pool, "*%d", stride));
        inner *= extent;
    }
}

bool cute_is_meant(const char *text)
{
    static const char *const marks[] = {"Sw<",          "Swizzle<",      "Layout<",
                                        "make_layout(", "CU_TENSOR_MAP", " o "};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (strstr(text, marks[i]))
            return true;
    return strchr(text, ':') && !strchr(text, '?') && !strstr(text, "::");
}

bool cute_to_c(const char *text, struct tile *tile, struct pool *pool, const char **formula,
               struct failure *failure)
{
    struct reader reader = {text, expression_skip_blanks(text), tile, failure};
    if (!read_whole(&reader) || !expression_check_end(text, reader.at, failure) ||
        !check_modes(&reader))
        return false;
    struct text_list terms = {0};
    add_terms(&reader, 0, (int)tile->rows, &terms, pool);
    add_terms(&reader, 1, (int)tile->columns, &terms, pool);
    if (reader.offset || !terms.count)
        text_list_add(&terms, pool, "%d", reader.offset);
    const char *sum = text_list_join(&terms, pool, " + ");
    int mask = ((1 << reader.bits) - 1) << (reader.base + (reader.shift < 0 ? -reader.shift : 0));
    *formula = reader.bits ? pool_printf(pool, "(%s) ^ (((%s) %s %d) & %d)", sum, sum,
                                         reader.shift < 0 ? "<<" : ">>", abs(reader.shift), mask)
                           : sum;
    return true;
}
