#include "model/lock.h"

static const char *const mode_names[] = {NULL, "S", "X", "IS", "IX", "AUTO-INC"};
static const char *const scope_names[] = {NULL,       "record",           "gap",
                                          "next-key", "insert-intention", "table"};

static size_t position(const char *const *names, size_t count, dl_str name)
{
    for (size_t i = 1; i < count; i++)
        if (dl_equal(dl_cstr(names[i]), name))
            return i;
    return 0;
}

const char *dl_mode_name(dl_mode mode)
{
    return mode_names[mode];
}

const char *dl_scope_name(dl_scope scope)
{
    return scope_names[scope];
}

dl_mode dl_mode_named(dl_str name)
{
    return (dl_mode)position(mode_names, DL_COUNT(mode_names), name);
}

dl_scope dl_scope_named(dl_str name)
{
    return (dl_scope)position(scope_names, DL_COUNT(scope_names), name);
}

bool dl_record_delete_marked(const dl_record *record)
{
    return record->info_bits != DL_UNKNOWN && (record->info_bits & DL_INFO_DELETE_MARKED) != 0;
}

bool dl_names_gap(const dl_lock *lock)
{
    return lock->scope == DL_SCOPE_GAP || lock->scope == DL_SCOPE_INSERT_INTENTION;
}

bool dl_same_table(const dl_lock *a, const dl_lock *b)
{
    return dl_equal(a->table, b->table) && dl_equal(a->schema, b->schema);
}
