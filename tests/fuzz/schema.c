/* The input is read as statements and as DDL. What follows its first form feed is the fields of a
 * record of table `t`, each a length byte and that many bytes, and is decoded for every index. */
#include "decode/key.h"
#include "sql/lexer.h"
#include "sql/normalise.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool holds)
{
    if (!holds)
        abort();
}

static void check_statement(dl_arena *arena, dl_str text)
{
    dl_str whole = dl_sql_normalise(arena, text, false);
    dl_sql_normalise(arena, text, true);
    dl_sql_redact(arena, text);
    dl_str commented = dl_format(arena, "/* note */ %.*s", DL_F(text));
    if (!dl_contains(text, DL_S("\0")) && !dl_contains(text, DL_S("(")))
        require(dl_equal(dl_sql_normalise(arena, commented, false), whole));
}

/* A length past 30 is a value that the server cut, and 255 is NULL. */
static dl_record record_of(dl_arena *arena, dl_str bytes)
{
    enum { LONGEST = 30, IS_NULL = 255 };
    dl_buf dump = {arena};
    int count = 0;
    for (size_t at = 0; at < bytes.size; count++) {
        size_t total = (uint8_t)bytes.data[at++];
        size_t size = dl_min(dl_min(total, LONGEST), bytes.size - at);
        if (total == IS_NULL) {
            dl_add_format(&dump, " %d: SQL NULL;\n", count);
            continue;
        }
        dl_add_format(&dump, " %d: len %zu; hex ", count, size);
        for (size_t end = at + size; at < end; at++)
            dl_add_format(&dump, "%02x", (uint8_t)bytes.data[at]);
        dl_add_format(&dump, "; asc %*s;", (int)size, "");
        dl_add_format(&dump, total > LONGEST ? " (total %zu bytes);\n" : ";\n", total);
    }
    return (dl_record){.heap_no = 2, .field_count = count, .dump = dl_text(&dump)};
}

static void check_record(dl_arena *arena, const dl_schema *schema, dl_str index, dl_record record)
{
    dl_lock lock = {.schema = DL_S("db"), .table = DL_S("t"), .index = index};
    bool inserted;
    dl_record_writer(&record, &inserted);
    dl_decode_record(arena, schema, &lock, &record, DL_ROW_MAYBE_REORDERED);
    require((int64_t)(record.key.count + record.row.count) <= record.field_count);
    DL_EACH (value, record.key)
        require(record.mismatch.data == NULL || (value->guessed && value->column.data == NULL));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    dl_arena arena = {0};
    dl_str input = {(const char *)data, size};
    const char *feed = memchr(input.data, '\f', size);
    dl_str text = dl_slice(input, 0, feed ? (size_t)(feed - input.data) : size);
    check_statement(&arena, text);

    dl_schema *schema = dl_schema_new();
    dl_error err;
    dl_schema_add(schema, DL_NULL, text, &err);
    dl_record record = record_of(&arena, dl_after(input, text.size + (feed != NULL)));
    check_record(&arena, schema, DL_S("GEN_CLUST_INDEX"), record);
    const dl_table *table = dl_schema_table(schema, DL_S("db"), DL_S("t"));
    if (table != NULL)
        DL_EACH (index, table->indexes)
            check_record(&arena, schema, index->name, record);
    dl_schema_free(schema);
    dl_arena_free(&arena);
    return 0;
}
