/* Every remedy, when it really helps, and how each pattern ranks them. */
#include "patterns.h"

typedef struct {
    const char *id;
    dl_condition condition;
    const char *text, *cost, *sql;
} remedy;

#define LOCK_THE_ROW "SELECT 1 FROM {table} WHERE {where} FOR UPDATE;"
#define SET_READ_COMMITTED "SET TRANSACTION ISOLATION LEVEL READ COMMITTED;"
#define READ_COMMITTED_COST                                                                        \
    "Repeated reads can differ. A binary log must be in ROW or MIXED format."

// clang-format off
static const remedy
update_parent_first = {"update-parent-first", {0},
    "Update {table} before you write to {child}, so that the exclusive lock comes first.",
    "Writers of one parent row take turns until they commit."},
lock_parent_first = {"lock-parent-first", {0},
    "Where the order cannot change, as with an ORM, lock the parent first.",
    "One more round trip, and it serialises the writers of that row.",
    LOCK_THE_ROW},
counter_table = {"counter-table", {0},
    "Move {column} to a 1:1 counter table that no foreign key references.",
    "Reads need a join, and the hot row remains."},
sharded_counter = {"sharded-counter", {0},
    "Shard {column}: keep several rows for each parent in such a table, and add to a random one.",
    "Reads must sum the shards."},
outbox = {"outbox", {0},
    "Insert the change into an outbox table, and let one worker apply it to {table}.",
    "The value lags, and the worker must be run."},
message_queue = {"message-queue", {0},
    "Publish the change to a message queue after the commit, partitioned by parent.",
    "The value lags; lost or repeated messages skew it."},
redis_deltas = {"redis-deltas", {0},
    "Buffer deltas in Redis, flush them in batches, and reconcile from a checkpoint.",
    "One more system; a crash loses deltas until they are reconciled."},

lock_for_update = {"lock-for-update", {DL_UPGRADE},
    "Take the exclusive lock at once: read the row FOR UPDATE before anything shares it.",
    "Transactions on that row take turns.",
    LOCK_THE_ROW},
single_update = {"single-update", {0},
    "Drop the locking read, and put its check in the WHERE of one UPDATE of {table}.",
    "The logic must fit in SQL, and the caller must check the rows changed."},
optimistic_locking = {"optimistic-locking", {0},
    "Use optimistic locking: read with no lock, update only if a version column is unchanged, and "
    "retry a bounded number of times.",
    "Hot rows retry often, updates must still keep one order, and it does not cure a "
    "foreign-key parent upgrade.",
    "ALTER TABLE {table} ADD COLUMN `version` BIGINT NOT NULL DEFAULT 0;"},

upsert_instead = {"upsert-instead", {DL_UPGRADE, DL_REINSERT},
    "Replace the insert and the update by one INSERT ... ON DUPLICATE KEY UPDATE on {table}, which "
    "locks exclusively at once.",
    "It uses up auto-increment values, and is ambiguous with two unique keys."},
update_in_place = {"update-in-place", {DL_REINSERT},
    "Update the row of {table} in place, rather than delete it and insert its key again.",
    "A row that stands for a lock or lease needs a column that says it is free."},
one_upsert = {"one-upsert-per-commit", {DL_GAP},
    "Upsert one row of {table} at a time, and commit it before the next.",
    "More commits, and the batch is no longer atomic."},
one_unique_key = {"one-unique-key", {DL_GAP},
    "Make the key that the upsert matches the primary key of {table}, and its only unique key.",
    "A table rebuild, and wider secondary indexes."},
sorted_keys = {"sorted-batches", {0, DL_GAP | DL_UPGRADE},
    "Sort each batch by its key in {table}, across all statements of the transaction.",
    "The keys must be known before the first write."},

read_committed_source = {"read-committed", {0, DL_ALWAYS_LOCKS | DL_READ_COMMITTED | DL_GAP},
    "Run the transaction under READ COMMITTED, where INSERT ... SELECT and the subqueries of an "
    "UPDATE lock nothing that they read.",
    READ_COMMITTED_COST, SET_READ_COMMITTED},
read_first = {"read-then-write", {0, DL_GAP},
    "Read {table} with a plain SELECT, which locks nothing, and write the values that it gave.",
    "They can change in between."},
covering_index = {"covering-index", {0, DL_UPGRADE | DL_GAP},
    "Give the read a covering index on {table}, so that it locks index entries and not the rows.",
    "Updates of the indexed columns still wait."},

lock_parents_first = {"lock-parents-first", {0},
    "Start each transaction by locking the rows of {parent} that it will change or refer to, FOR "
    "UPDATE and in key order.",
    "Writers under one parent take turns."},
delete_children_first = {"delete-children-first", {DL_FROM_PARENT},
    "Delete the rows of {child} yourself, in small sorted batches, before their parent.",
    "More statements, and the delete is no longer atomic."},

add_index = {"add-index", {0, DL_NO_NEW_INDEX},
    "Add the missing index on {columns}, so that only matching rows are locked.",
    "Each write keeps up one more index.",
    "ALTER TABLE {table} ADD INDEX ({columns});"},
usable_filter = {"usable-filter", {0},
    "Let the filter use an index: no function around the column, no leading wildcard, and quotes "
    "around a value for a text column. Check with EXPLAIN.",
    "The statement must be rewritten."},
by_primary_key = {"lock-by-primary-key", {0},
    "Find the rows of {table} with a plain SELECT, then lock or change them by primary key, in "
    "order.",
    "One more query, and the filter must be checked again under the lock."},
composite_index = {"composite-index", {DL_MERGE},
    "Add one index for the whole filter, so that the server does not merge two.",
    "Each write keeps up one more index.",
    "ALTER TABLE {table} ADD INDEX ({columns});"},
no_index_merge = {"no-index-merge", {DL_MERGE},
    "Turn the index merge off.",
    "Other queries of the session may get slower plans.",
    "SET optimizer_switch = 'index_merge_intersection=off';"},
skip_locked = {"skip-locked", {DL_JOB_QUEUE, DL_OLD_SERVER},
    "If {table} is a job queue: claim with FOR UPDATE SKIP LOCKED, commit at once, and work outside "
    "the transaction.",
    "Jobs may run out of order, and a claim needs a timeout."},
claim_and_commit = {"claim-and-commit", {DL_JOB_QUEUE | DL_OLD_SERVER},
    "If {table} is a job queue: claim a job by primary key, commit at once, and work outside the "
    "transaction. SKIP LOCKED needs MySQL 8.0 or MariaDB 10.6.",
    "Workers race for the same job, and a claim needs a timeout."},

insert_first = {"insert-first", {DL_MUTUAL},
    "Do not lock, update or delete a row of {table} that may be missing. Insert it, and let a "
    "unique key reject a duplicate.",
    "It needs a unique key on what is checked, and error 1062 must be handled."},
read_committed_gaps = {"read-committed", {0, DL_READ_COMMITTED},
    "Use READ COMMITTED in both transactions: a search then locks no gap.",
    "Only a unique key then keeps duplicates out. A binary log must be in ROW or MIXED format.",
    SET_READ_COMMITTED},

widest_lock_first = {"widest-lock-first", {0},
    "Run the statement that locks the most of {table} first, or touch each row only once.",
    "More is locked for longer."},
newer_server = {"upgrade-server", {DL_OLD_SERVER},
    "Upgrade: from MySQL 8.0.18, and in MariaDB 10.11, this does not deadlock.",
    "A major upgrade."},
table_order = {"lock-order", {0},
    "Choose one lock order for {places}, and keep to it in every transaction.",
    "Every code path must agree, triggers and ORM flushes included."},
row_order = {"lock-order", {0},
    "Keep one lock order: change the rows of {table} in key order, or first lock them all with one "
    "SELECT ... ORDER BY ... FOR UPDATE.",
    "The rows must be known before the first is locked."},

interleaved = {"interleaved-auto-inc", {0},
    "Set innodb_autoinc_lock_mode = 2 in the server's option file: inserts then take no table lock.",
    "A restart. A binary log must be in ROW format, and one statement's ids may have gaps."},
small_copies = {"small-batches", {0},
    "Read the rows first, and insert them into {table} as short VALUES lists, which take their ids "
    "at once.",
    "The copy is no longer one statement."},
no_table_locks = {"no-table-locks", {0},
    "Replace LOCK TABLES on {table} by a transaction that locks the rows it needs.",
    "Other rows can change meanwhile."},
keep_checks = {"keep-key-checks", {DL_MARIADB},
    "Keep unique_checks or foreign_key_checks on while loading: with both off, MariaDB locks an "
    "empty table whole.",
    "The load is slower."},
short_transactions = {"short-transactions", {0},
    "Commit sooner, so that no transaction holds one row while it waits for another.",
    "Work that was atomic is split."},
fewer_writers = {"fewer-writers", {0},
    "Keep the connection pools well under 200 writers in all.",
    "Requests queue in the application."},

named_lock = {"named-lock", {0},
    "Take a named lock (GET_LOCK, Redis, Hazelcast) keyed by the contended row, such as {key}, "
    "never by the caller. Release it after the commit.",
    "Every writer must take it, and they take turns."},
retry = {"retry", {0},
    "On error 1213, retry the whole transaction a bounded number of times, with exponential "
    "backoff and jitter.",
    "It hides the cause, and wastes the work that was rolled back."};

/* Best first. Every pattern ends with `retry`. */
static const remedy *const rankings[DL_NO_PATTERN + 1][10] = {
    [DL_SEARCH_TOO_DEEP] = {&short_transactions, &fewer_writers, &newer_server},
    [DL_AUTO_INC] = {&interleaved, &small_copies},
    [DL_TABLE_LOCK] = {&no_table_locks, &keep_checks},
    [DL_FK_PARENT_UPGRADE] = {&update_parent_first, &lock_parent_first, &counter_table,
        &sharded_counter, &outbox, &message_queue, &redis_deltas, &named_lock},
    [DL_SHARED_UPGRADE] = {&lock_for_update, &single_update, &optimistic_locking, &named_lock},
    [DL_DUPLICATE_KEY] = {&upsert_instead, &update_in_place, &sorted_keys, &named_lock},
    [DL_UPSERT] = {&sorted_keys, &one_upsert, &one_unique_key, &named_lock},
    [DL_SOURCE_READ] = {&lock_for_update, &read_committed_source, &read_first, &covering_index,
        &named_lock},
    [DL_FK_CHECK_ORDER] = {&lock_parents_first, &delete_children_first, &named_lock},
    [DL_UNINDEXED_SCAN] = {&add_index, &usable_filter, &by_primary_key, &skip_locked,
        &claim_and_commit},
    [DL_GAP_INSERT] = {&insert_first, &read_committed_gaps, &skip_locked, &claim_and_commit,
        &named_lock},
    [DL_QUEUED_WAITER] = {&widest_lock_first, &newer_server, &named_lock},
    [DL_INDEX_ORDER] = {&composite_index, &by_primary_key, &no_index_merge, &skip_locked,
        &claim_and_commit},
    [DL_TABLE_ORDER] = {&table_order, &short_transactions, &named_lock},
    [DL_ROW_ORDER] = {&row_order, &sorted_keys, &skip_locked, &claim_and_commit,
        &optimistic_locking},
};
// clang-format on

static void add(dl_arena *arena, const remedy *cure, const dl_facts *facts, dl_remedies *remedies)
{
    dl_remedy *added = DL_PUSH(arena, *remedies);
    added->id = dl_cstr(cure->id);
    added->text = dl_prose(arena, cure->text, facts);
    added->cost = dl_cstr(cure->cost);
    added->sql = dl_sql(arena, cure->sql, facts);
    added->constant = added->text.data == cure->text && added->sql.data == cure->sql ? cure : NULL;
}

void dl_add_remedies(dl_arena *arena, dl_pattern pattern, const dl_facts *facts, bool all,
                     dl_remedies *remedies)
{
    for (const remedy *const *each = rankings[pattern]; *each != NULL; each++)
        if (dl_meets(facts, (*each)->condition))
            add(arena, *each, facts, remedies);
    for (const remedy *const *each = rankings[pattern]; all && *each != NULL; each++)
        if (!dl_meets(facts, (*each)->condition))
            add(arena, *each, facts, remedies);
    add(arena, &retry, facts, remedies);
}
