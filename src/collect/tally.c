#include "collect/tally.h"

enum { MOST_ROWS = 1000, MOST_NAMES = 4 };

static uint64_t key_of(dl_tally_row row)
{
    return dl_hash(row.table, dl_hash(row.schema, dl_hash(row.pattern, 0)));
}

void dl_tally_add(dl_tally *tally, dl_tally_row row)
{
    dl_arena *arena = &tally->arena;
    tally->positions.value_size = sizeof(size_t);
    if (tally->rows.count >= MOST_ROWS && dl_map_get(&tally->positions, key_of(row)) == NULL)
        row.schema = row.table = DL_S("(other)");
    bool added;
    size_t *position = dl_map_put(&tally->positions, key_of(row), &added);
    if (added) {
        *position = tally->rows.count;
        *DL_PUSH(arena, tally->rows) = (dl_tally_row){
            dl_copy(arena, row.pattern), dl_copy(arena, row.schema), dl_copy(arena, row.table)};
    }
    tally->rows.items[*position].count += row.count;
}

/* The first awaited name that sorts after `previous`. */
static dl_str next_name(const dl_deadlock *deadlock, bool of_schema, dl_str previous)
{
    dl_str next = DL_NULL;
    DL_EACH (member, deadlock->transactions) {
        const dl_lock *lock = member->waits;
        dl_str name = lock == NULL ? DL_NULL : of_schema ? lock->schema : lock->table;
        if (dl_compare(name, previous) > 0 && (next.data == NULL || dl_compare(name, next) < 0))
            next = name;
    }
    return next;
}

/* Valid UTF-8, as the state will hand it back. */
static dl_str awaited_names(dl_arena *arena, const dl_deadlock *deadlock, bool of_schema)
{
    dl_buf names = {arena};
    dl_str name = next_name(deadlock, of_schema, DL_S(""));
    for (int count = 0; name.size > 0 && count <= MOST_NAMES; count++) {
        dl_add_repeat(&names, ',', count > 0);
        dl_add(&names, count < MOST_NAMES ? name : DL_S("..."));
        name = next_name(deadlock, of_schema, name);
    }
    return dl_valid_utf8(arena, dl_text(&names));
}

dl_tally_row dl_tally_row_of(dl_arena *arena, const dl_deadlock *deadlock)
{
    return (dl_tally_row){deadlock->diagnosis.pattern, awaited_names(arena, deadlock, true),
                          awaited_names(arena, deadlock, false), 1};
}

void dl_tally_free(dl_tally *tally)
{
    dl_arena_free(&tally->arena);
    dl_map_free(&tally->positions);
}
