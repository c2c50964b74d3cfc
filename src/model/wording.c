#include "model/wording.h"

static void add_value(dl_buf *out, const dl_value *value)
{
    if (value->text.data == NULL) {
        dl_add(out, DL_S("NULL"));
        return;
    }
    dl_add_repeat(out, '\'', value->quoted);
    for (size_t at = 0; at < value->text.size; at++) {
        if (value->quoted && value->text.data[at] == '\'')
            dl_add_char(out, '\'');
        dl_add_char(out, value->text.data[at]);
    }
    if (value->cut)
        dl_add(out, DL_S("…"));
    dl_add_repeat(out, '\'', value->quoted);
}

void dl_add_values(dl_buf *out, dl_values values)
{
    bool tuple = values.count > 1 && values.items[0].column.data == NULL;
    dl_add_repeat(out, '(', tuple);
    DL_EACH (value, values) {
        if (value != values.items)
            dl_add(out, DL_S(", "));
        if (value->column.data != NULL) {
            dl_add(out, value->column);
            dl_add(out, DL_S(" = "));
        }
        add_value(out, value);
    }
    dl_add_repeat(out, ')', tuple);
}

void dl_add_key(dl_buf *out, const dl_record *record)
{
    dl_add_values(out, record->key);
}

static void add_code(dl_buf *out, const char *before, dl_str name)
{
    dl_add_cstr(out, before);
    dl_add_char(out, '`');
    dl_add(out, name);
    dl_add_char(out, '`');
}

static void add_table(dl_buf *out, const char *before, const dl_lock *lock)
{
    if (lock->table.data != NULL) {
        add_code(out, before, lock->table);
    } else {
        dl_add_cstr(out, before);
        dl_add(out, DL_S("a table"));
    }
}

static void add_key_code(dl_buf *out, const char *before, const dl_record *record)
{
    dl_add_cstr(out, before);
    dl_add_char(out, '`');
    dl_add_key(out, record);
    dl_add_char(out, '`');
}

static bool names_index(const dl_lock *lock)
{
    return lock->index.size > 0 && !dl_equal(lock->index, DL_S("PRIMARY")) &&
           !dl_equal(lock->index, DL_S("GEN_CLUST_INDEX"));
}

static void add_record_place(dl_buf *out, const dl_lock *lock, const dl_record *record)
{
    bool gap = dl_names_gap(lock);
    bool deleted = record != NULL && dl_record_delete_marked(record);
    if (record != NULL && record->supremum) {
        add_table(out, "the gap at the end of a page of ", lock);
    } else if (record == NULL || record->key.count == 0) {
        add_table(out, gap ? "a gap in " : deleted ? "a delete-marked row of " : "a row of ", lock);
    } else if (gap) {
        add_key_code(out, deleted ? "the gap before delete-marked " : "the gap before ", record);
        add_table(out, " in ", lock);
    } else {
        add_table(out, deleted ? "delete-marked " : "", lock);
        add_key_code(out, " row ", record);
    }
}

void dl_add_place(dl_buf *out, const dl_lock *lock, const dl_record *record)
{
    if (lock->scope == DL_SCOPE_TABLE) {
        add_table(out, lock->table.data != NULL ? "the table " : "", lock);
        return;
    }
    add_record_place(out, lock, record);
    if (names_index(lock)) {
        add_code(out, " (index ", lock->index);
        dl_add_char(out, ')');
    }
    if (lock->scope == DL_SCOPE_NEXT_KEY && record != NULL && !record->supremum)
        dl_add(out, DL_S(" and the gap before it"));
}

const char *dl_lock_words(const dl_lock *lock)
{
    static const char *const words[] = {
        [DL_MODE_UNKNOWN] = "a lock",
        [DL_MODE_S] = "a shared lock",
        [DL_MODE_X] = "an exclusive lock",
        [DL_MODE_IS] = "a shared intention lock",
        [DL_MODE_IX] = "an exclusive intention lock",
        [DL_MODE_AUTO_INC] = "the auto-increment lock",
    };
    return lock->scope == DL_SCOPE_INSERT_INTENTION ? "room to insert" : words[lock->mode];
}
