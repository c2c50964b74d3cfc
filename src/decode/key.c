/* A clustered record is its key, two system fields and the other columns. A secondary record is
 * all key. */
#include "decode/key.h"

#include "row.h"
#include "value.h"

enum { ROW_ID_BYTES = 6, TRANSACTION_ID_BYTES = 6, UNDO_POINTER_BYTES = 7, HASH_BYTES = 8 };
enum { SYSTEM_FIELDS = 2 };

static bool is_printable(const dl_field *field)
{
    for (size_t i = 0; i < field->size; i++)
        if (field->bytes[i] < ' ' || field->bytes[i] >= 0x7F)
            return false;
    return true;
}

static bool is_hidden_clustered(const dl_lock *lock)
{
    return dl_equal(lock->index, DL_S("GEN_CLUST_INDEX"));
}

typedef enum { KEY_FIELD, SYSTEM_PAIR, NO_MORE } next_part;

/* Without a schema, the system fields are known by their sizes. On SYSTEM_PAIR, `field` and `undo`
 * are those two. A field that may be the first of them, in a record that stops there, is no key. */
static next_part next_unknown(dl_fields *fields, const dl_record *record, dl_field *field,
                              dl_field *undo)
{
    if (!dl_next_field(fields, field))
        return NO_MORE;
    if (fields->position == 1 || fields->position == record->field_count ||
        !dl_field_has_size(field, TRANSACTION_ID_BYTES))
        return KEY_FIELD;
    dl_fields ahead = *fields;
    if (!dl_next_field(&ahead, undo))
        return NO_MORE;
    if (!dl_field_has_size(undo, UNDO_POINTER_BYTES) || (is_printable(field) && is_printable(undo)))
        return KEY_FIELD;
    *fields = ahead;
    return SYSTEM_PAIR;
}

int64_t dl_record_writer(const dl_record *record, bool *inserted)
{
    dl_fields fields = {record->dump};
    dl_field id, undo;
    next_part part;
    do
        part = next_unknown(&fields, record, &id, &undo);
    while (part == KEY_FIELD);
    if (part != SYSTEM_PAIR)
        return DL_UNKNOWN;
    *inserted = undo.bytes[0] >= 0x80;
    /* MariaDB zeroes the id once no transaction can see an older version. */
    uint64_t writer = dl_big_endian(id.bytes, id.size);
    return writer != 0 ? (int64_t)writer : DL_UNKNOWN;
}

/* Gives the fields after the system ones, if there are any. */
static dl_fields guess_key(dl_arena *arena, const dl_lock *lock, dl_record *record)
{
    dl_fields fields = {record->dump};
    dl_field field, undo;
    next_part part;
    record->key.count = 0;
    while ((part = next_unknown(&fields, record, &field, &undo)) == KEY_FIELD)
        *DL_PUSH(arena, record->key) = dl_guess_value(arena, &field);
    if (part == SYSTEM_PAIR)
        return fields;
    /* A paste may have dropped the system fields and closed the ranks. */
    bool clustered = dl_equal(lock->index, DL_S("PRIMARY")) || is_hidden_clustered(lock);
    if (clustered && (int64_t)record->key.count + SYSTEM_FIELDS > record->field_count)
        record->key.count = dl_min(record->key.count, 1);
    return (dl_fields){0};
}

/* What the schema expects of a record's key, with the hidden fields around it. */
typedef struct {
    dl_key_parts parts;
    bool hash_before, row_id_after, clustered;
} key_layout;

static size_t key_fields(const key_layout *layout)
{
    return layout->hash_before + layout->parts.count + layout->row_id_after;
}

/* MySQL takes USING HASH and builds a tree all the same, so the record has to decide. */
static bool starts_with_hash(const dl_index *index, const dl_record *record,
                             size_t clustered_fields)
{
    dl_fields fields = {record->dump};
    dl_field first;
    return index->hashed && record->field_count == 1 + (int64_t)clustered_fields &&
           dl_next_field(&fields, &first) && dl_field_has_size(&first, HASH_BYTES);
}

static key_layout layout_of(const dl_table *table, const dl_index *index, const dl_record *record)
{
    if (index == NULL)
        return (key_layout){.row_id_after = true, .clustered = true};
    key_layout layout = {index->fields, false, table->clustered == NULL, index == table->clustered};
    dl_key_parts clustered = table->clustered ? table->clustered->fields : (dl_key_parts){0};
    if (starts_with_hash(index, record, clustered.count + layout.row_id_after)) {
        layout.hash_before = true;
        layout.parts = clustered;
    }
    return layout;
}

static bool decode_key_field(dl_arena *arena, const key_layout *layout, size_t at,
                             const dl_field *field, dl_value *value)
{
    static const dl_column hash = {.type = {DL_TYPE_BINARY}};
    static const dl_column row_id = {.type = {DL_TYPE_INTEGER, ROW_ID_BYTES, .is_unsigned = true}};
    if (layout->hash_before && at == 0)
        return dl_decode_part(arena, &(dl_key_part){&hash, 0, DL_S("DB_ROW_HASH")}, field, value);
    at -= layout->hash_before;
    if (at == layout->parts.count)
        return dl_decode_part(arena, &(dl_key_part){&row_id, 0, DL_S("DB_ROW_ID")}, field, value);
    return dl_decode_part(arena, &layout->parts.items[at], field, value);
}

/* Says what does not match, or gives NULL. Fields that a paste left out contradict nothing. */
static const char *read_key(dl_arena *arena, const key_layout *layout, dl_record *record,
                            dl_fields *fields)
{
    int64_t count = (int64_t)key_fields(layout), printed = record->field_count;
    if (printed != DL_UNKNOWN &&
        (layout->clustered ? printed < count + SYSTEM_FIELDS : printed != count))
        return "the record has another number of key fields";
    dl_field field;
    while (fields->position < count && dl_next_field(fields, &field))
        if (!decode_key_field(arena, layout, (size_t)fields->position - 1, &field,
                              DL_PUSH(arena, record->key)))
            return "a field of the record does not fit its column";
    if (layout->clustered && dl_next_field(fields, &field) &&
        (!dl_field_has_size(&field, TRANSACTION_ID_BYTES) ||
         (dl_next_field(fields, &field) && !dl_field_has_size(&field, UNDO_POINTER_BYTES))))
        return "the record has another primary key";
    return NULL;
}

static dl_str mismatch(dl_arena *arena, const dl_lock *lock, const char *reason)
{
    dl_buf out = {arena};
    dl_add(&out, DL_S("the schema does not match index `"));
    dl_add(&out, lock->index);
    dl_add(&out, DL_S("` of `"));
    dl_add(&out, lock->table);
    dl_add(&out, DL_S("`: "));
    dl_add_cstr(&out, reason);
    return dl_text(&out);
}

/* False if the record has to be guessed. */
static bool apply_schema(dl_arena *arena, const dl_table *table, const dl_lock *lock,
                         dl_record *record, dl_columns wanted)
{
    const dl_index *index = dl_table_index(table, lock->index);
    if (index != NULL && index->fulltext)
        return false; /* a spatial index holds a bounding box */
    key_layout layout = layout_of(table, index, record);
    dl_fields fields = {record->dump};
    bool known = index != NULL || (is_hidden_clustered(lock) && table->clustered == NULL);
    const char *reason = known ? read_key(arena, &layout, record, &fields) : "it has no such index";
    if (reason != NULL)
        record->mismatch = mismatch(arena, lock, reason);
    else if (layout.clustered && wanted != DL_KEY_ONLY)
        dl_decode_row(arena, table, record, fields, wanted == DL_ROW_MAYBE_REORDERED);
    return reason == NULL;
}

void dl_decode_record(dl_arena *arena, const dl_schema *schema, const dl_lock *lock,
                      dl_record *record, dl_columns wanted)
{
    bool holds_row = !record->supremum && record->heap_no != 0 && record->dump.size > 0;
    bool needed = !record->decoded && holds_row;
    record->decoded = true;
    if (!needed)
        return;
    const dl_table *table = dl_schema_table(schema, lock->schema, lock->table);
    if (table != NULL && lock->index.size > 0 && apply_schema(arena, table, lock, record, wanted))
        return;
    dl_fields row = guess_key(arena, lock, record);
    if (wanted != DL_KEY_ONLY)
        dl_guess_row(arena, record, row);
}
