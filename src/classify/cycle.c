#include "cycle.h"

#include "graph/graph.h"
#include "model/conflict.h"

static dl_doing doing_of(dl_str operation)
{
    switch (operation.size > 1 ? operation.data[0] : 0) {
    case 's':
        return operation.data[1] == 't' ? DL_SEEKING : DL_DOING_UNKNOWN; /* starting index read */
    case 'f':
        return DL_FETCHING; /* fetching rows */
    case 'i':
        return DL_INSERTING;
    case 'u':
        return DL_CHANGING; /* updating or deleting */
    default:
        return DL_DOING_UNKNOWN;
    }
}

const dl_statement *dl_statement_of(const dl_cycle *cycle, dl_party *party)
{
    if (party->statement == NULL) {
        dl_statement *read = dl_alloc_uninitialised(cycle->arena, sizeof *read);
        *read = dl_outline_statement(cycle->arena, party->transaction->statement);
        party->statement = read;
    }
    return party->statement;
}

/* A definition that lacks the index proves nothing about the table. */
const dl_table *dl_locked_table(const dl_cycle *cycle, const dl_lock *lock)
{
    if (cycle->schema == NULL)
        return NULL;
    const dl_table *table = dl_schema_table(cycle->schema, lock->schema, lock->table);
    if (table == NULL || lock->index.size == 0)
        return table;
    bool fits =
        dl_is_keyless(lock) ? table->clustered == NULL : dl_table_index(table, lock->index) != NULL;
    return fits ? table : NULL;
}

const dl_index *dl_locked_index(const dl_cycle *cycle, const dl_lock *lock)
{
    return dl_table_index(dl_locked_table(cycle, lock), lock->index);
}

const dl_record *dl_wanted_record(const dl_lock *request)
{
    return request != NULL && request->records.count > 0 ? request->records.items : NULL;
}

bool dl_is_clustered(const dl_cycle *cycle, const dl_lock *lock)
{
    if (dl_equal(lock->index, DL_S("PRIMARY")) || dl_is_keyless(lock))
        return true;
    const dl_table *table = dl_locked_table(cycle, lock);
    return table && table->clustered && dl_equal_fold(table->clustered->name, lock->index);
}

bool dl_wants_to_insert(const dl_party *party)
{
    return party != NULL && party->request != NULL &&
           party->request->scope == DL_SCOPE_INSERT_INTENTION;
}

const dl_lock *dl_contested(const dl_party *party)
{
    bool own = party->upgrades && dl_equal(party->held->index, party->request->index);
    return own || party->waiter == NULL ? party->request : party->waiter->request;
}

/* A row is written to its clustered index first, and counted from then on. */
int64_t dl_earlier_writes(const dl_cycle *cycle, const dl_party *party)
{
    int64_t undo = party->transaction->undo_entries;
    bool half_written =
        party->doing == DL_CHANGING ||
        (party->doing == DL_INSERTING && party->request && !dl_is_clustered(cycle, party->request));
    return undo > 0 && half_written ? undo - 1 : undo;
}

/* A secondary record ends in the primary key, so the row can be known in both. */
static bool is_same_row(const dl_lock *clustered, const dl_lock *secondary)
{
    const dl_record *row = dl_wanted_record(clustered), *entry = dl_wanted_record(secondary);
    if (row == NULL || entry == NULL || row->key.count == 0 || entry->key.count <= row->key.count ||
        !dl_same_table(clustered, secondary))
        return false;
    return dl_equal(DL_LAST(row->key)->text, DL_LAST(entry->key)->text);
}

static void find_upgrade(dl_party *party)
{
    if (party->request == NULL || party->request->mode != DL_MODE_X || dl_wants_to_insert(party))
        return;
    const dl_lock *own = dl_own_lock(party->transaction);
    if (own != NULL && own->mode == DL_MODE_S) {
        party->held = own;
        party->upgrades = true;
    } else if (party->held && party->held->mode == DL_MODE_S && party->waiter->request) {
        const dl_lock *other = party->waiter->request;
        party->upgrades = (other->records.count > 0 && dl_lock_covers(other, party->request)) ||
                          is_same_row(other, party->request) || is_same_row(party->request, other);
    }
}

static bool shares_and_wants_exclusively(const dl_party *party)
{
    return party->held != NULL && party->held->mode != DL_MODE_X && party->request != NULL &&
           party->request->mode == DL_MODE_X && party->request->scope == DL_SCOPE_RECORD;
}

/* Two that have equally many locks, with one to spare, and wait in different tables for what the
 * other shares, have most likely both shared both rows. */
static bool share_both_rows(const dl_party *party, const dl_party *other)
{
    const dl_transaction *a = party->transaction, *b = other->transaction;
    return shares_and_wants_exclusively(party) && party->held->mode == DL_MODE_S &&
           shares_and_wants_exclusively(other) && !dl_same_table(party->request, other->request) &&
           a->row_locks > 2 && a->row_locks == b->row_locks && a->lock_structs == b->lock_structs;
}

/* One statement, run twice: the second run stops behind the first, on its way to the row that it
 * shares. Having run the same code, the first shares that row too. */
static bool is_followed_to_shared_row(const dl_party *party, const dl_party *other)
{
    const dl_transaction *a = party->transaction, *b = other->transaction;
    return other->held != NULL && other->held->mode == DL_MODE_S && !other->upgrades &&
           party->request != NULL && party->request->mode == DL_MODE_X &&
           !dl_wants_to_insert(party) && other->request != NULL &&
           dl_same_table(party->request, other->request) && a->row_locks > b->row_locks &&
           a->statement.size > 0 && dl_equal(a->statement, b->statement);
}

/* MySQL prints one lock of each member, which need not be the one that it upgrades. */
static void infer_upgrade(dl_cycle *cycle, dl_party *party)
{
    const dl_party *other = party->blocker;
    if (party->upgrades || cycle->deadlock->layout == DL_LAYOUT_MARIADB || other == NULL ||
        other->blocker != party)
        return;
    bool followed = is_followed_to_shared_row(party, other);
    if (!followed && !share_both_rows(party, other))
        return;
    dl_lock *unprinted = DL_NEW(cycle->arena, dl_lock);
    *unprinted = *party->request;
    unprinted->mode = DL_MODE_S;
    unprinted->scope = followed ? other->held->scope : DL_SCOPE_RECORD;
    unprinted->inferred = true;
    party->held = unprinted;
    party->upgrades = true;
}

dl_cycle dl_study(dl_arena *arena, dl_deadlock *deadlock, const dl_schema *schema)
{
    size_t count = deadlock->transactions.count;
    dl_party *parties = dl_alloc(arena, count * sizeof *parties);
    dl_cycle cycle = {arena, deadlock, schema, {parties, count, count}};
    for (size_t at = 0; at < count; at++) {
        parties[at].transaction = &deadlock->transactions.items[at];
        parties[at].doing = doing_of(parties[at].transaction->operation);
        parties[at].request = parties[at].transaction->waits;
        const dl_record *record = dl_wanted_record(parties[at].request);
        if (record != NULL && record->mismatch.data != NULL) /* it is out of date */
            cycle.schema = NULL;
    }
    DL_EACH (edge, deadlock->edges) {
        dl_party *blocker = parties[edge->waiter].blocker = &parties[edge->blocker];
        blocker->waiter = &parties[edge->waiter];
        blocker->queued = edge->queued;
        blocker->held = edge->queued ? NULL : edge->blocking;
    }
    DL_EACH (party, cycle.parties)
        find_upgrade(party);
    DL_EACH (party, cycle.parties)
        infer_upgrade(&cycle, party);
    DL_EACH (party, cycle.parties) {
        if (party->request != NULL && party->request->scope != DL_SCOPE_TABLE)
            party->of_request = dl_origin_of_request(&cycle, party);
        if (party->held != NULL && !dl_origin_in_history(&cycle, party, &party->of_held))
            party->of_held = dl_origin_of_held(&cycle, party);
    }
    return cycle;
}
