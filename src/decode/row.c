#include "row.h"

#include "value.h"

enum { OFF_PAGE_POINTER_BYTES = 20, FULLTEXT_ID_BYTES = 8, INFO_ROW_VERSION = 64 };

/* DYNAMIC rows print the pointer to an off-page value as if it were the value. */
static bool is_off_page(const dl_field *field)
{
    return dl_field_has_size(field, OFF_PAGE_POINTER_BYTES) &&
           dl_big_endian(field->bytes + 8, 2) == 0 &&
           (dl_big_endian(field->bytes + 12, 4) & 0x1FFFFFFF) == 0 &&
           dl_big_endian(field->bytes + 16, 4) > 2 * (uint64_t)OFF_PAGE_POINTER_BYTES;
}

/* The value of a column that the record does not hold. */
static dl_value unprinted(bool guessed)
{
    return (dl_value){.text = DL_S(""), .guessed = guessed, .cut = true};
}

static dl_value guess_column(dl_arena *arena, const dl_field *field)
{
    /* MySQL prints junk, and a size near 4 GB, for a column that was dropped instantly. */
    bool absent = field->kind == DL_FIELD_DEFAULT || is_off_page(field) || field->total > INT32_MAX;
    return absent ? unprinted(true) : dl_guess_value(arena, field);
}

void dl_guess_row(dl_arena *arena, dl_record *record, dl_fields fields)
{
    record->row.count = 0;
    for (dl_field field; fields.rest.size > 0 && dl_next_field(&fields, &field);)
        *DL_PUSH(arena, record->row) = guess_column(arena, &field);
}

static bool decode_column(dl_arena *arena, const dl_key_part *part, const dl_field *field,
                          dl_value *value)
{
    if (part->column->type.bytes > 0 || !is_off_page(field))
        return dl_decode_part(arena, part, field, value);
    *value = unprinted(false);
    value->column = part->name;
    value->quoted = true;
    return true;
}

/* Its document id is a hidden last field. */
static bool has_fulltext(const dl_table *table)
{
    DL_EACH (index, table->indexes)
        if (index->fulltext)
            return true;
    return false;
}

/* An instant ALTER leaves the stored order as it was, whatever the table now says. MySQL marks the
 * rows written since; in the older ones, a new column is SQL DEFAULT, and a dropped one is extra.
 */
static bool may_be_in_order(const dl_table *table, const dl_record *record, int64_t first)
{
    int64_t extra = record->field_count - first - (int64_t)table->row.count;
    return !table->reordered && record->info_bits != DL_UNKNOWN &&
           (record->info_bits & INFO_ROW_VERSION) == 0 &&
           (extra == 0 || (extra == 1 && has_fulltext(table)));
}

/* Whether a column from `from` up to `to` could hold the field. */
static bool fits_any(const dl_table *table, size_t from, size_t to, const dl_field *field)
{
    dl_arena scratch = {0};
    dl_value ignored;
    while (from < to && !decode_column(&scratch, &table->row.items[from], field, &ignored))
        from++;
    dl_arena_free(&scratch);
    return from < to;
}

/* MySQL 8.0 and 8.4 print a plain NULL, last, for a nullable column that was added anywhere since
 * the row was written. Each value after its place then belongs to a later column. */
static void unname_shifted(dl_arena *arena, const dl_table *table, dl_values row,
                           const dl_field *fields)
{
    size_t values = row.count, first = 0;
    while (values > 0 && fields[values - 1].kind == DL_FIELD_NULL)
        values--;
    while (first < values && !table->row.items[first].column->nullable)
        first++;
    if (first == values || !fits_any(table, values, row.count, &fields[values - 1]))
        return;
    size_t nulls = row.count - values;
    for (size_t at = first; at < row.count; at++)
        if (at >= values || fits_any(table, at + 1, at + 1 + nulls, &fields[at]))
            row.items[at] = guess_column(arena, &fields[at]);
}

static bool read_row(dl_arena *arena, const dl_table *table, dl_record *record, dl_fields rest,
                     bool maybe_reordered)
{
    size_t count = table->row.count;
    dl_field *fields = dl_alloc_uninitialised(arena, count * sizeof *fields), hidden;
    for (size_t at = 0; at < count; at++) {
        dl_value *value = DL_PUSH(arena, record->row);
        if (!dl_next_field(&rest, &fields[at]) ||
            !decode_column(arena, &table->row.items[at], &fields[at], value))
            return false;
        value->guessed |= maybe_reordered && (fits_any(table, 0, at, &fields[at]) ||
                                              fits_any(table, at + 1, count, &fields[at]));
    }
    unname_shifted(arena, table, record->row, fields);
    return !dl_next_field(&rest, &hidden) || dl_field_has_size(&hidden, FULLTEXT_ID_BYTES);
}

void dl_decode_row(dl_arena *arena, const dl_table *table, dl_record *record, dl_fields fields,
                   bool maybe_reordered)
{
    if (!may_be_in_order(table, record, fields.position) ||
        !read_row(arena, table, record, fields, maybe_reordered))
        dl_guess_row(arena, record, fields);
}
