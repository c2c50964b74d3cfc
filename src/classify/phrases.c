#include "phrases.h"

#include "patterns.h"

#define IN(pattern) (1U << DL_##pattern)
#define ANY (~0U)
#define ORDERS (IN(INDEX_ORDER) | IN(TABLE_ORDER) | IN(ROW_ORDER))
#define TAKEN                                                                                      \
    (IN(DUPLICATE_KEY) | IN(UPSERT) | IN(SOURCE_READ) | IN(FK_CHECK_ORDER) | IN(UNINDEXED_SCAN))

// clang-format off
const dl_phrase dl_causes[] = {
    {IN(AUTO_INC), {0},
     "{member} waits for the auto-increment lock of {table}. {other} keeps that lock until its "
     "insert ends, and that insert is waiting too."},
    {IN(TABLE_LOCK), {0},
     "{member} waits for {other} on the whole table {table}, where one of them locks every row "
     "at once."},

    {IN(FK_PARENT_UPGRADE), {DL_MUTUAL | DL_GUESSED},
     "Both transactions wrote a row that references {table}. Its foreign-key check took a shared "
     "lock on {place}."},
    {IN(FK_PARENT_UPGRADE), {DL_GUESSED},
     "{member} wrote a row that references {table}. Its foreign-key check took a shared lock on "
     "{place}."},
    {IN(FK_PARENT_UPGRADE), {DL_MUTUAL | DL_INSERTED},
     "Both transactions inserted into {child}. The check of {constraint} took a shared lock on "
     "{place}."},
    {IN(FK_PARENT_UPGRADE), {DL_MUTUAL},
     "Both transactions wrote to {child}. The check of {constraint} took a shared lock on {place}."},
    {IN(FK_PARENT_UPGRADE), {0},
     "{member} wrote to {child}. The check of {constraint} took a shared lock on {place}."},

    {IN(SHARED_UPGRADE), {DL_MUTUAL | DL_SERIALIZABLE},
     "Both transactions read {place}, which takes a shared lock under SERIALIZABLE."},
    {IN(SHARED_UPGRADE), {DL_MUTUAL},
     "Both transactions read {place} with a shared lock (FOR SHARE, or SERIALIZABLE)."},
    {IN(SHARED_UPGRADE), {0},
     "{member} read {place} with a shared lock (FOR SHARE, or SERIALIZABLE)."},

    {IN(DUPLICATE_KEY), {DL_UPGRADE | DL_MUTUAL},
     "Both transactions tried to insert a key that {table} already had. The uniqueness check left "
     "each with a shared lock on {place}."},
    {IN(DUPLICATE_KEY), {DL_UPGRADE},
     "{member} tried to insert a key that {table} already had. The uniqueness check left it with "
     "a shared lock on {place}."},
    {IN(DUPLICATE_KEY), {DL_AWAITED},
     "{member} writes a key that {table} already has, so its uniqueness check needs a shared lock "
     "on {place}."},
    {IN(DUPLICATE_KEY), {DL_MUTUAL},
     "Both transactions met a duplicate key, and each uniqueness check kept a lock on {place}."},
    {IN(DUPLICATE_KEY), {0},
     "{member} met a duplicate key, and its uniqueness check kept a lock on {place}."},

    {IN(UPSERT), {DL_AWAITED},
     "The upsert of {member} meets an existing key, and needs an exclusive lock on {place}."},
    {IN(UPSERT), {DL_MUTUAL},
     "Both transactions ran an upsert, which locks the gaps around a unique key, such as {place}."},
    {IN(UPSERT), {0}, "An upsert by {member} locked {place}."},

    {IN(SOURCE_READ), {DL_AWAITED},
     "{member} only reads {table}, but a statement that writes also locks what it reads, so "
     "{statement} needs a shared lock on {place}."},
    {IN(SOURCE_READ), {DL_MUTUAL},
     "Both transactions read {table} in a statement that writes, which took a shared lock on "
     "{place}."},
    {IN(SOURCE_READ), {0},
     "{member} read {table} in a statement that writes, which took a shared lock on {place}."},

    {IN(FK_CHECK_ORDER), {DL_AWAITED | DL_FROM_PARENT},
     "{member} deletes or changes a row of {parent}, so {constraint} makes it lock {place}."},
    {IN(FK_CHECK_ORDER), {DL_AWAITED},
     "{member} writes to {child}, so the check of {constraint} needs a shared lock on {place}."},
    {IN(FK_CHECK_ORDER), {DL_FROM_PARENT},
     "{member} deleted or changed a row of {parent}, so {constraint} made it lock {place}."},
    {IN(FK_CHECK_ORDER), {0},
     "{member} wrote to {child}, and the check of {constraint} took a shared lock on {place}."},

    {IN(UNINDEXED_SCAN), {DL_AWAITED},
     "{member} uses no index for {statement}, so it locks every row that it passes, and has come "
     "to {place}."},
    {IN(UNINDEXED_SCAN), {0},
     "{member} searched {table} without an index, so it locked every row that it passed, "
     "including {place}."},

    {IN(GAP_INSERT), {DL_MUTUAL},
     "Both transactions searched {table} with a lock, which covers the gaps where no row is yet, "
     "such as {place}."},
    {IN(GAP_INSERT), {0},
     "{member} wants to insert into {place}, but {other} has locked that gap or is queued for it."},
    {IN(QUEUED_WAITER), {0},
     "{member} holds {place}, and {other} queued for it. Then {member} needed a wider lock on the "
     "same row for {statement}, and had to queue behind its own waiter."},
    {IN(INDEX_ORDER), {DL_MERGE},
     "The server combines two indexes of {table} for {statement} (an index merge), so the "
     "transactions locked {places} in opposite orders."},
    {IN(INDEX_ORDER), {0},
     "The transactions reached rows of {table} through different indexes, and so locked {places} "
     "in opposite orders."},
    {IN(TABLE_ORDER) | IN(ROW_ORDER), {DL_RING},
     "The transactions locked {places} in different orders, so each waited for the next."},
    {IN(TABLE_ORDER) | IN(ROW_ORDER), {0},
     "The transactions locked {places} in opposite orders, so each waited for the other."},
    {0},
};

const dl_phrase dl_effects[] = {
    {ANY, {DL_UPGRADE | DL_MUTUAL},
     " Each then needed that row exclusively for {statement}, so each waited for the other."},
    {ANY, {DL_UPGRADE},
     " It then needed that row exclusively for {statement}, but {other} was already waiting for it."},
    {TAKEN | IN(GAP_INSERT), {DL_MUTUAL},
     " Each then wanted to insert into a gap that the other had locked."},
    {TAKEN, {DL_AWAITED}, " It waits there for {other}, which is waiting too."},
    {TAKEN, {0}, " {other} waits there, and {member} is waiting too."},
    {0},
};

const dl_phrase dl_advice[] = {
    {IN(SEARCH_TOO_DEEP), {0}, " Shorten the queue: commit sooner, or run fewer writers at once."},
    {IN(AUTO_INC), {0}, " Set innodb_autoinc_lock_mode to 2."},
    {IN(TABLE_LOCK), {0}, " Lock rows, not tables."},
    {IN(FK_PARENT_UPGRADE), {0, DL_MOVED}, " Update {table} before the insert."},
    {IN(FK_PARENT_UPGRADE), {0}, " Update {table} before the child row."},
    {IN(SHARED_UPGRADE) | IN(SOURCE_READ), {DL_UPGRADE}, " Lock the row FOR UPDATE from the start."},
    {IN(DUPLICATE_KEY), {DL_UPGRADE, DL_REINSERT}, " Use one upsert in place of both statements."},
    {IN(DUPLICATE_KEY), {DL_REINSERT}, " Update the row, rather than delete and insert it."},
    {IN(DUPLICATE_KEY) | IN(UPSERT), {0, DL_GAP}, " Write keys in sorted order."},
    {IN(DUPLICATE_KEY), {0}, " Let one transaction at a time insert a given key."},
    {IN(UPSERT), {0}, " Commit each upsert on its own."},
    {IN(SOURCE_READ), {DL_GAP}, " Let one transaction at a time check and insert."},
    {IN(SOURCE_READ), {0, DL_ALWAYS_LOCKS | DL_READ_COMMITTED}, " Run it under READ COMMITTED."},
    {IN(SOURCE_READ), {0}, " Read with a plain SELECT first."},
    {IN(FK_CHECK_ORDER), {0}, " Lock the rows of {parent} first, in key order."},
    {IN(UNINDEXED_SCAN), {0}, " Give the filter an index."},
    {IN(GAP_INSERT), {DL_MUTUAL}, " Insert first, and handle the duplicate."},
    {IN(GAP_INSERT), {0, DL_READ_COMMITTED}, " READ COMMITTED would lock no gap."},
    {IN(QUEUED_WAITER), {0}, " Take the widest lock first."},
    {IN(INDEX_ORDER), {DL_MERGE}, " Add one index for the whole filter."},
    {IN(INDEX_ORDER), {0}, " Lock rows by primary key only."},
    {IN(TABLE_ORDER), {0}, " Use the tables in one order everywhere."},
    {IN(ROW_ORDER), {0}, " Lock rows in key order."},
    {0},
};

const dl_phrase dl_signs[] = {
    {IN(SEARCH_TOO_DEEP), {0}, "The report says TOO DEEP OR LONG SEARCH, and shows no cycle."},
    {IN(AUTO_INC) | IN(TABLE_LOCK), {0}, "{member} waits for a lock on {table} itself, not on a row."},
    {ANY, {DL_UPGRADE}, "{member} holds a shared lock on the row that it wants exclusively."},
    {IN(GAP_INSERT), {0}, "{member} waits for room to insert, which only a lock on a gap denies."},
    {IN(QUEUED_WAITER), {0}, "{other} holds nothing on that row; it is only ahead in the queue."},
    {IN(INDEX_ORDER), {DL_MERGE}, "A statement on one table counts several tables in use."},
    {IN(INDEX_ORDER), {0}, "All wait in {table}, but they came by different indexes."},
    {IN(TABLE_ORDER), {0}, "They wait in different tables, each for a row that it asked for."},
    {IN(ROW_ORDER), {0}, "All wait in one index of {table}, and none upgrades a lock."},
    {0},
};

const dl_phrase dl_tells[] = {
    {IN(FK_PARENT_UPGRADE) | IN(FK_CHECK_ORDER), {0},
     "An earlier write checked a foreign key on {table}."},
    {IN(SHARED_UPGRADE), {0, DL_SCHEMA},
     "An earlier SELECT used FOR SHARE or SERIALIZABLE. --schema or fetch can tell."},
    {IN(SHARED_UPGRADE), {0}, "An earlier SELECT used FOR SHARE or SERIALIZABLE. fetch can tell."},
    {IN(SOURCE_READ), {0}, "An earlier INSERT ... SELECT, subquery or join read {table}."},
    {IN(DUPLICATE_KEY), {0}, "An insert into {table} met a duplicate key."},
    {IN(UPSERT), {0}, "An earlier REPLACE or ON DUPLICATE KEY UPDATE wrote to {table}."},
    {IN(UNINDEXED_SCAN), {0}, "EXPLAIN shows a full scan of {table}."},
    {IN(GAP_INSERT), {0}, "An earlier locking read, UPDATE or DELETE searched that gap."},
    {ORDERS | IN(QUEUED_WAITER), {0},
     "A statement asked for that very row, and EXPLAIN shows it using an index."},
    {0},
};
// clang-format on
