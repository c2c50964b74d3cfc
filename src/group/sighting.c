#include "group/sighting.h"

#include "model/wording.h"

static uint64_t hash_if_known(dl_str text, uint64_t seed)
{
    return text.data ? dl_hash(text, seed) : 0;
}

/* A row and the gap before it have one key, but are two places. */
static uint64_t hash_key(const dl_lock *lock, uint64_t index)
{
    if (lock->records.count == 0)
        return 0;
    const dl_record *record = &lock->records.items[0];
    bool gap = dl_names_gap(lock);
    uint64_t hash = record->supremum ? dl_hash(DL_S("supremum"), index) : index + gap;
    DL_EACH (value, record->key)
        hash = dl_hash(value->text, hash + (value->text.data == NULL));
    return record->supremum || record->key.count > 0 ? hash : 0;
}

static void sight_member(uint64_t *hashes, const dl_transaction *member, bool hidden)
{
    hashes[DL_STATEMENTS] = hash_if_known(member->normalised, 0);
    hashes[DL_USERS] = hidden ? 0 : hash_if_known(member->user, 0);
    const dl_lock *lock = member->waits;
    if (lock == NULL || lock->table.data == NULL)
        return;
    hashes[DL_TABLES] = dl_hash(lock->table, dl_hash(lock->schema, 0));
    hashes[DL_INDEXES] = dl_hash(lock->index, hashes[DL_TABLES]);
    hashes[DL_KEYS] = hidden ? 0 : hash_key(lock, hashes[DL_INDEXES]);
}

/* A thing counts once for a deadlock, and members mostly share their user, table and index. A
 * statement stays, because it also counts how often it lost. */
static void drop_repeats(uint64_t *hashes, const uint64_t *first)
{
    for (dl_aspect aspect = DL_INDEXES; aspect < DL_ASPECTS; aspect++)
        hashes[aspect] = hashes[aspect] == first[aspect] ? 0 : hashes[aspect];
}

dl_sighting *dl_sight(dl_arena *arena, const dl_deadlock *deadlock, bool redact)
{
    size_t count = deadlock->transactions.count;
    dl_sighting *sighting = dl_alloc(arena, sizeof *sighting + count * sizeof *sighting->members);
    sighting->kind = dl_hash(deadlock->fingerprint, 0);
    sighting->pattern = dl_hash(deadlock->diagnosis.pattern, 0);
    for (size_t i = 0; i < count; i++)
        sight_member(sighting->members[i], &deadlock->transactions.items[i],
                     redact || deadlock->redacted);
    for (size_t i = 1; i < count; i++)
        drop_repeats(sighting->members[i], sighting->members[0]);
    if (count > 0 && !redact)
        sighting->members[0][DL_SERVERS] = hash_if_known(deadlock->server, 0);
    return sighting;
}

static void label_key(dl_arena *arena, dl_entry *entry, dl_arena *scratch, const dl_lock *lock)
{
    dl_buf key = {scratch}, place = {scratch};
    dl_add_key(&key, &lock->records.items[0]);
    dl_lock on_row = *lock; /* waits for one row count together, with its gap or without */
    on_row.scope = lock->scope == DL_SCOPE_NEXT_KEY ? DL_SCOPE_RECORD : lock->scope;
    dl_add_place(&place, &on_row, &lock->records.items[0]);
    dl_str parts[] = {lock->schema, lock->table, lock->index, key.size ? dl_text(&key) : DL_NULL,
                      dl_text(&place)};
    dl_entry_label(arena, entry, parts, DL_COUNT(parts));
}

void dl_label_aspect(dl_arena *arena, dl_entry *entry, dl_aspect aspect, dl_arena *scratch,
                     const dl_deadlock *deadlock, const dl_transaction *member)
{
    const dl_lock *lock = member->waits;
    if (aspect == DL_STATEMENTS)
        dl_entry_label(arena, entry, &member->normalised, 1);
    else if (aspect == DL_USERS)
        dl_entry_label(arena, entry, &member->user, 1);
    else if (aspect == DL_SERVERS)
        dl_entry_label(arena, entry, &deadlock->server, 1);
    else if (aspect == DL_KEYS)
        label_key(arena, entry, scratch, lock);
    else
        dl_entry_label(arena, entry, (dl_str[]){lock->schema, lock->table, lock->index},
                       aspect == DL_TABLES ? DL_PART_INDEX : DL_PART_KEY);
}
