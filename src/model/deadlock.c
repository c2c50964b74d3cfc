#include "model/deadlock.h"

static const char *const layout_names[] = {NULL, "old", "new", "mariadb", "too-deep"};

dl_deadlock dl_blank_deadlock(void)
{
    return (dl_deadlock){
        .source.line = DL_UNKNOWN,
        .closer_thread = DL_UNKNOWN,
        .printed_victim = DL_UNKNOWN,
        .victim = DL_UNKNOWN,
        .missed = DL_UNKNOWN,
    };
}

dl_transaction dl_blank_transaction(void)
{
    return (dl_transaction){
        .number = DL_UNKNOWN,
        .active_seconds = DL_UNKNOWN,
        .tables_in_use = DL_UNKNOWN,
        .tables_locked = DL_UNKNOWN,
        .lock_structs = DL_UNKNOWN,
        .heap_size = DL_UNKNOWN,
        .row_locks = DL_UNKNOWN,
        .undo_entries = DL_UNKNOWN,
        .thread_id = DL_UNKNOWN,
        .query_id = DL_UNKNOWN,
    };
}

const char *dl_layout_name(dl_layout layout)
{
    return layout_names[layout];
}

dl_layout dl_layout_named(dl_str name)
{
    for (size_t i = 1; i < DL_COUNT(layout_names); i++)
        if (dl_equal(dl_cstr(layout_names[i]), name))
            return (dl_layout)i;
    return DL_LAYOUT_UNKNOWN;
}

int64_t dl_weight(const dl_transaction *transaction)
{
    if (transaction->lock_structs == DL_UNKNOWN || transaction->undo_entries == DL_UNKNOWN)
        return DL_UNKNOWN;
    return transaction->lock_structs + transaction->undo_entries;
}
