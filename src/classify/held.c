/* What took the lock that a member holds. The statement that did is seldom the one printed, so this
 * goes by the shape of the lock, the counters and the schema. */
#include "cycle.h"

#include "decode/key.h"
#include "graph/graph.h"

enum { FEW_ROWS = 3, MANY_ROWS = 8, HUGE_RATIO = 1000 };

static const dl_origin ordinary = {DL_BY_STATEMENT, DL_LIKELY};
static const dl_origin unwritten = {
    DL_BY_SHARED_READ, DL_LIKELY,
    "{member} had changed no row, so no foreign-key check can have taken its lock."};

static const dl_origin read_range = {
    DL_BY_SOURCE_READ, DL_POSSIBLE,
    "{member} had changed {writes}, and its shared lock covers a range.", DL_OR_BY(SHARED_READ)};

/* Each lock struct is a table lock or holds at least one row lock, so with few row locks the number
 * of table locks is known. A shared read takes one of its own, apart from the one for writing. */
static int64_t table_locks(const dl_party *party)
{
    const dl_transaction *member = party->transaction;
    int64_t structs = member->row_locks - (int64_t)dl_max(party->held->records.count, 1) + 1;
    bool known = member->lock_structs != DL_UNKNOWN && structs > 0 && structs <= FEW_ROWS;
    return known && member->lock_structs > structs ? member->lock_structs - structs : DL_UNKNOWN;
}

static bool has_deleted_record(const dl_lock *lock)
{
    DL_EACH (record, lock->records)
        if (dl_record_delete_marked(record))
            return true;
    return false;
}

static bool may_be_unique(const dl_cycle *cycle, const dl_lock *lock)
{
    const dl_index *index = dl_locked_index(cycle, lock);
    return index != NULL ? index->unique : !dl_is_keyless(lock);
}

static dl_confidence with_schema(const dl_cycle *cycle, const dl_lock *lock)
{
    return dl_locked_table(cycle, lock) != NULL ? DL_LIKELY : DL_POSSIBLE;
}

/* A lookup by a unique key locks no gap, and a check of that key does; in MariaDB both do. An
 * insert also spares its transaction the table lock that a shared read takes. */
static bool looks_like_failed_insert(const dl_cycle *cycle, const dl_party *party)
{
    const dl_lock *held = party->held;
    if (!may_be_unique(cycle, held) || held->records.count > 1)
        return false;
    bool with_gap = held->scope == DL_SCOPE_NEXT_KEY, secondary = !dl_is_clustered(cycle, held);
    bool by_key = party->request->scope == DL_SCOPE_RECORD;
    if (with_gap && secondary && by_key)
        return true;
    if (party->transaction->undo_entries == 0 && table_locks(party) != DL_UNKNOWN)
        return table_locks(party) == 1 && (with_gap || party->transaction->row_locks == 2);
    return with_gap && (by_key || (secondary && cycle->deadlock->mariadb &&
                                   party->transaction->undo_entries > 0));
}

/* Members that upgrade one row mostly run the same code, so one with no write speaks for all. */
static bool fellow_wrote_nothing(const dl_party *party)
{
    const dl_party *fellow = party->blocker;
    return fellow != NULL && fellow->upgrades && !fellow->held->inferred &&
           fellow->transaction->undo_entries == 0;
}

/* Rows are mostly copied in order to be deleted, and read in order to be updated. */
static dl_origin shared_range_after_write(const dl_party *party)
{
    if (!party->upgrades || dl_starts(party->transaction->normalised, DL_S("delete ")))
        return read_range;
    return (dl_origin){DL_BY_SHARED_READ, DL_POSSIBLE, read_range.why, DL_OR_BY(SOURCE_READ)};
}

static dl_origin shared_row_after_write(const dl_cycle *cycle, const dl_party *party)
{
    const dl_lock *held = party->held;
    unsigned reads = DL_OR_BY(SHARED_READ) | DL_OR_BY(SOURCE_READ);
    if (dl_keys_locking(cycle, held, NULL).count > 0 &&
        (held->scope == DL_SCOPE_RECORD || !dl_is_clustered(cycle, held)))
        return (dl_origin){
            DL_BY_FOREIGN_KEY, DL_LIKELY,
            "{member} had changed {writes}, and {constraint} links {child} to {parent}.", reads};
    if (held->scope != DL_SCOPE_RECORD)
        return shared_range_after_write(party);
    if (dl_locked_table(cycle, held) != NULL)
        return (dl_origin){DL_BY_SHARED_READ, DL_POSSIBLE,
                           "No foreign key in the schema references this key of {table}.",
                           DL_OR_BY(SOURCE_READ) | DL_OR_BY(UNIQUE_CHECK)};
    return (dl_origin){DL_BY_FOREIGN_KEY, DL_POSSIBLE,
                       "{member} had changed {writes}, and holds the lock that a foreign-key "
                       "check takes.",
                       reads};
}

static dl_origin shared_row(const dl_cycle *cycle, const dl_party *party)
{
    if (party->upgrades && party->of_request.by == DL_BY_UNIQUE_CHECK)
        return party->of_request;
    if (party->upgrades && looks_like_failed_insert(cycle, party))
        return (dl_origin){DL_BY_UNIQUE_CHECK, DL_LIKELY,
                           "The locks of {member} are those that an insert keeps when it fails "
                           "with error 1062.",
                           DL_OR_BY(SHARED_READ)};
    if (dl_earlier_writes(cycle, party) == 0)
        return unwritten;
    if (fellow_wrote_nothing(party) || party->transaction->undo_entries == DL_UNKNOWN)
        return (dl_origin){DL_BY_SHARED_READ, DL_POSSIBLE, NULL,
                           DL_OR_BY(FOREIGN_KEY) | DL_OR_BY(SOURCE_READ)};
    return shared_row_after_write(cycle, party);
}

static bool differ(dl_arena *arena, dl_str operand, dl_str other)
{
    dl_value value = dl_literal(arena, other);
    return value.text.data != NULL && dl_match_operand(arena, operand, &value) == DL_DIFFERENT;
}

/* Whether two inserts cannot have met on one unique key. */
static bool insert_other_keys(const dl_cycle *cycle, dl_party *party)
{
    const dl_statement *one = dl_statement_of(cycle, party);
    const dl_statement *other =
        dl_statement_of(cycle, party->waiter != NULL ? party->waiter : party);
    const dl_table *table = dl_locked_table(cycle, party->held);
    const dl_index *index = dl_locked_index(cycle, party->held);
    size_t count = one->assignments.count;
    if (one->more_rows || other->more_rows || count == 0 || count != other->assignments.count)
        return false;
    if (index != NULL) {
        DL_EACH (part, index->parts)
            if (part->column && differ(cycle->arena, dl_assigned(one, table, part->column->name),
                                       dl_assigned(other, table, part->column->name)))
                return true;
        return false;
    }
    for (size_t at = 0; at < count; at++)
        if (!differ(cycle->arena, one->assignments.items[at].operand,
                    other->assignments.items[at].operand))
            return false;
    return true;
}

/* With no schema, the name of an index is the only sign of what it is for. */
static bool is_named_like(const dl_lock *lock, const char *const *marks)
{
    for (; *marks != NULL; marks++) {
        dl_str mark = dl_cstr(*marks);
        for (size_t at = 0; at + mark.size <= lock->index.size; at++)
            if (dl_equal_fold(dl_slice(lock->index, at, at + mark.size), mark))
                return true;
    }
    return false;
}

/* Whoever deleted a parent has that row locked, besides the gap and its wait. To add a child there
 * it needs a parent too: another row that it has locked, or the same one written anew. */
static bool can_have_deleted_parent(const dl_cycle *cycle, const dl_party *party)
{
    int64_t row_locks = party->transaction->row_locks;
    bool adds_child = dl_wants_to_insert(party) && dl_same_table(party->request, party->held);
    return row_locks == DL_UNKNOWN || row_locks > FEW_ROWS ||
           (row_locks == FEW_ROWS && (!adds_child || dl_earlier_writes(cycle, party) > 1));
}

static bool is_parent(const dl_cycle *cycle, const dl_lock *lock)
{
    return dl_schema_keys_to(cycle->schema, lock->schema, lock->table).count > 0;
}

/* A uniqueness check that met no rival would have left the entries around its own key locked. */
static bool seems_foreign(const dl_cycle *cycle, dl_party *party)
{
    static const char *const unique[] = {"uniq", "uq", "uk", "ux", NULL};
    static const char *const foreign[] = {"fk", "foreign", "_id", NULL};
    const dl_lock *held = party->held;
    bool deleted_parent = can_have_deleted_parent(cycle, party);
    if (dl_locked_table(cycle, held) != NULL)
        return dl_keys_locking(cycle, held, NULL).count > 0 &&
               (may_be_unique(cycle, held)
                    ? table_locks(party) > 2 && (deleted_parent || is_parent(cycle, held))
                    : deleted_parent);
    if (!deleted_parent || is_named_like(held, unique) || dl_is_clustered(cycle, held))
        return false;
    bool one_gap = held->records.count == 1 &&
                   (held->scope == DL_SCOPE_GAP || held->records.items[0].supremum);
    return (one_gap && insert_other_keys(cycle, party)) ||
           (is_named_like(held, foreign) && !has_deleted_record(held));
}

/* A child that was refused leaves no change behind, but it does leave a lock on its own table. */
static bool missed_parent(const dl_cycle *cycle, dl_party *party)
{
    if (table_locks(party) <= 2 || !dl_is_clustered(cycle, party->held))
        return false;
    return dl_locked_table(cycle, party->held) != NULL
               ? dl_keys_locking(cycle, party->held, NULL).count > 0
               : insert_other_keys(cycle, party);
}

/* Some statement looked for a key that is not there, in shared mode. */
static dl_origin shared_gap(const dl_cycle *cycle, dl_party *party)
{
    const dl_lock *held = party->held;
    dl_confidence confidence = with_schema(cycle, held);
    bool wrote = dl_earlier_writes(cycle, party) > 0, deleted = has_deleted_record(held);
    bool range = held->records.count > 1 && !deleted;
    if (wrote && seems_foreign(cycle, party))
        return (dl_origin){DL_BY_FOREIGN_KEY, confidence,
                           "{member} had changed {writes}, and shares a gap in the index that a "
                           "foreign-key check searches.",
                           DL_OR_BY(SHARED_READ)};
    if (!wrote && !range && missed_parent(cycle, party))
        return (dl_origin){DL_BY_FOREIGN_KEY, DL_POSSIBLE,
                           "{member} has used another table without changing it, as an insert does "
                           "that fails with error 1452.",
                           DL_OR_BY(SHARED_READ)};
    if (may_be_unique(cycle, held) && !range &&
        (deleted || (wrote && !dl_is_clustered(cycle, held)) || !insert_other_keys(cycle, party)))
        return (dl_origin){DL_BY_UNIQUE_CHECK, confidence,
                           "{member} shares the gap, as a uniqueness check does once the row that "
                           "it met is deleted or rolled back.",
                           DL_OR_BY(SHARED_READ)};
    if (wrote && range)
        return read_range;
    return (dl_origin){DL_BY_SHARED_READ, DL_LIKELY, .rivals = wrote ? DL_OR_BY(SOURCE_READ) : 0};
}

/* An upsert that locked a gap locked a row as well, or waited for one that was then rolled back,
 * which leaves an empty lock struct. MySQL 5.7's locks a gap in a unique index even when it meets
 * no row. With no more than the gap and the wait, a locking read came first. */
static bool upsert_locked_gap(const dl_cycle *cycle, dl_party *party)
{
    const dl_transaction *member = party->transaction;
    if (!dl_is_upsert(member->normalised) || !may_be_unique(cycle, party->held))
        return false;
    return member->row_locks != 2 || (table_locks(party) > 1 && !insert_other_keys(cycle, party)) ||
           (cycle->deadlock->layout == DL_LAYOUT_OLD && !dl_is_clustered(cycle, party->held));
}

static bool has_second_unique_key(const dl_table *table)
{
    DL_EACH (index, table->indexes)
        if (index->unique && index != table->clustered)
            return true;
    return false;
}

/* From MySQL 8.0 on, an insert that meets a duplicate in another index takes its row back out of
 * the primary key, and keeps the gap that the row leaves. */
static bool kept_gap_of_duplicate(const dl_cycle *cycle, dl_party *party)
{
    const dl_record *record = dl_wanted_record(party->held);
    if (cycle->deadlock->layout != DL_LAYOUT_NEW || party->transaction->row_locks < FEW_ROWS ||
        party->held->records.count != 1 || !record->supremum ||
        !dl_is_clustered(cycle, party->held))
        return false;
    const dl_table *table = dl_locked_table(cycle, party->held);
    bool wrote = party->transaction->undo_entries != 0;
    if (table != NULL ? !has_second_unique_key(table) : wrote)
        return false;
    return dl_statement_of(cycle, party)->ignores || (table_locks(party) == 1 && !wrote);
}

static dl_origin exclusive_gap(const dl_cycle *cycle, dl_party *party)
{
    if (upsert_locked_gap(cycle, party))
        return (dl_origin){DL_BY_UPSERT, DL_LIKELY,
                           "{member} holds the gap exclusively, and runs an upsert.",
                           DL_OR_BY(STATEMENT)};
    if (kept_gap_of_duplicate(cycle, party))
        return (dl_origin){DL_BY_UNIQUE_CHECK, DL_POSSIBLE,
                           "{member} holds the end of the primary key, as an insert does after it "
                           "meets a duplicate.",
                           DL_OR_BY(STATEMENT)};
    return ordinary;
}

/* The old layout prints no lock of (1). If that has one row locked, which it did not write, and
 * three tables in play, then it wrote to a table where it locked nothing: it inserted a child. */
static bool seems_to_share_parent(const dl_cycle *cycle, const dl_party *party)
{
    const dl_record *record = dl_wanted_record(party->held);
    if (record == NULL || party->transaction->row_locks != 2 || table_locks(party) <= 2 ||
        dl_earlier_writes(cycle, party) <= 0 ||
        dl_keys_locking(cycle, party->held, NULL).count == 0)
        return false;
    bool inserted;
    return dl_record_writer(record, &inserted) != dl_number(party->transaction->id) &&
           is_parent(cycle, party->held);
}

/* Heap numbers count a page's records from 2, and 1 is its end. */
static bool covers_whole_page(const dl_lock *lock)
{
    return lock->records.count > FEW_ROWS && lock->records.items[0].supremum &&
           DL_LAST(lock->records)->heap_no == (int64_t)lock->records.count;
}

/* A scan that is over shows only in how much it left locked. */
static bool has_scanned(const dl_cycle *cycle, const dl_party *party)
{
    const dl_transaction *member = party->transaction;
    if (party->upgrades || member->row_locks <= FEW_ROWS + 2 * member->undo_entries ||
        member->undo_entries == DL_UNKNOWN || !dl_is_clustered(cycle, party->held))
        return false;
    if (party->held->inferred)
        return party->doing != DL_FETCHING && member->row_locks > MANY_ROWS &&
               member->row_locks > 2 * member->lock_structs;
    return party->held->scope == DL_SCOPE_NEXT_KEY &&
           (covers_whole_page(party->held) ||
            member->row_locks > HUGE_RATIO * (1 + member->undo_entries));
}

/* A statement that waits in the middle of its rows holds those before. */
static bool taken_by_waiting_statement(const dl_cycle *cycle, dl_party *party, dl_origin *origin)
{
    const dl_lock *held = party->held, *request = party->request;
    if (held->mode == DL_MODE_S && party->transaction->tables_in_use > 1 &&
        dl_statement_reads(dl_statement_of(cycle, party), held->table) &&
        party->statement->verb >= DL_INSERT && (!party->upgrades || party->statement->selects)) {
        *origin = (dl_origin){DL_BY_SOURCE_READ, DL_LIKELY,
                              "The statement of {member} reads {table} while it writes."};
        party->culprit = party->statement;
        return true;
    }
    if (party->doing != DL_FETCHING || party->upgrades || request == NULL ||
        request->scope != DL_SCOPE_NEXT_KEY || held->scope == DL_SCOPE_GAP ||
        (held->scope == DL_SCOPE_RECORD && !held->inferred) || !dl_same_table(held, request) ||
        !dl_equal(held->index, request->index) || dl_wanted_record(dl_contested(party)) == NULL)
        return false;
    bool scans = party->of_request.by <= DL_BY_SHARED_READ &&
                 dl_scans_into(cycle, party, dl_statement_of(cycle, party), dl_contested(party),
                               DL_SCOPE_NEXT_KEY);
    *origin = scans ? (dl_origin){DL_BY_SCAN, with_schema(cycle, held),
                                  "{member} locked that row on its way to another."}
                    : party->of_request;
    party->culprit = party->statement;
    return true;
}

dl_origin dl_origin_of_held(const dl_cycle *cycle, dl_party *party)
{
    dl_origin origin = ordinary;
    if (party->held->scope == DL_SCOPE_TABLE || taken_by_waiting_statement(cycle, party, &origin))
        return origin;
    bool own_gap = dl_wants_to_insert(party) && party->held == dl_own_lock(party->transaction);
    bool gap = !party->upgrades &&
               (dl_wants_to_insert(party->waiter) || (own_gap && party->held->mode == DL_MODE_S));
    if (party->held->mode == DL_MODE_S)
        origin = gap ? shared_gap(cycle, party) : shared_row(cycle, party);
    else if (gap && !party->held->inferred)
        origin = exclusive_gap(cycle, party);
    else if (!gap && party->held->mode == DL_MODE_UNKNOWN && seems_to_share_parent(cycle, party))
        origin = (dl_origin){DL_BY_FOREIGN_KEY, DL_POSSIBLE,
                             "{member} had changed {writes}, but not the one that it holds.",
                             DL_OR_BY(STATEMENT)};
    if (origin.by > DL_BY_SHARED_READ || !has_scanned(cycle, party))
        return origin;
    return (dl_origin){DL_BY_SCAN, DL_POSSIBLE,
                       "{member} has {locked} locked, but has changed {writes}.",
                       DL_OR_BY(STATEMENT)};
}
