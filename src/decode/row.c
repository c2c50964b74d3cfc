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

void dl_guess_row(dl_arena *arena, dl_record *record, dl_fields fields)
{
    record->row.count = 0;
    for (dl_field field; fields.rest.size > 0 && dl_next_field(&fields, &field);) {
        /* MySQL prints junk, and a size near 4 GB, for a column that was dropped instantly. */
        bool absent =
            field.kind == DL_FIELD_DEFAULT || is_off_page(&field) || field.total > INT32_MAX;
        *DL_PUSH(arena, record->row) = absent ? unprinted(true) : dl_guess_value(arena, &field);
    }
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

static bool fits_another(const dl_table *table, const dl_key_part *own, const dl_field *field)
{
    dl_arena scratch = {0};
    dl_value ignored;
    bool fits = false;
    DL_EACH (part, table->row)
        fits = fits || (part != own && decode_column(&scratch, part, field, &ignored));
    dl_arena_free(&scratch);
    return fits;
}

static bool read_row(dl_arena *arena, const dl_table *table, dl_record *record, dl_fields fields,
                     bool maybe_reordered)
{
    dl_field field;
    DL_EACH (part, table->row) {
        if (!dl_next_field(&fields, &field))
            return false;
        dl_value *value = DL_PUSH(arena, record->row);
        if (!decode_column(arena, part, &field, value))
            return false;
        value->guessed |= maybe_reordered && fits_another(table, part, &field);
    }
    return !dl_next_field(&fields, &field) || dl_field_has_size(&field, FULLTEXT_ID_BYTES);
}

void dl_decode_row(dl_arena *arena, const dl_table *table, dl_record *record, dl_fields fields,
                   bool maybe_reordered)
{
    if (!may_be_in_order(table, record, fields.position) ||
        !read_row(arena, table, record, fields, maybe_reordered))
        dl_guess_row(arena, record, fields);
}
