#include "pipeline/analyse.h"

#include "classify/classify.h"
#include "decode/key.h"
#include "graph/graph.h"
#include "group/identity.h"
#include "pipeline/redact.h"

/* The locks of a deadlock meet on few records, so most are decoded already as one that is awaited.
 */
static void copy_key(dl_arena *arena, const dl_lock *lock, const dl_lock *awaited)
{
    if (lock == NULL || awaited == NULL || awaited->records.count == 0)
        return;
    const dl_record *known = awaited->records.items;
    DL_EACH (record, lock->records) {
        if (record->decoded || record->heap_no != known->heap_no || known->row.count > 0 ||
            record->field_count != known->field_count || !dl_equal(record->dump, known->dump) ||
            !dl_same_table(lock, awaited) || !dl_equal(lock->index, awaited->index))
            continue;
        record->decoded = true;
        record->mismatch = known->mismatch;
        DL_EACH (value, known->key)
            *DL_PUSH(arena, record->key) = *value;
    }
}

static void decode_lock(dl_arena *arena, const dl_deadlock *deadlock, dl_lock *lock,
                        const dl_analysis *how)
{
    if (lock == NULL)
        return;
    dl_columns wanted = !how->full_rows     ? DL_KEY_ONLY
                        : deadlock->mariadb ? DL_ROW_MAYBE_REORDERED
                                            : DL_ROW;
    DL_EACH (record, lock->records)
        dl_decode_record(arena, how->schema, lock, record, wanted);
}

void dl_analyse(dl_arena *arena, dl_deadlock *deadlock, const dl_analysis *how)
{
    if (deadlock->stored)
        return;
    dl_identify(arena, deadlock);
    DL_EACH (transaction, deadlock->transactions) {
        if (transaction != deadlock->transactions.items)
            copy_key(arena, transaction->waits, transaction[-1].waits);
        decode_lock(arena, deadlock, transaction->waits, how);
    }
    dl_build_graph(arena, deadlock);
    dl_classify(arena, deadlock, how->schema);
}

void dl_describe(dl_arena *arena, dl_deadlock *deadlock, const dl_analysis *how)
{
    DL_EACH (edge, deadlock->edges)
        copy_key(arena, edge->blocking, deadlock->transactions.items[edge->waiter].waits);
    DL_EACH (transaction, deadlock->transactions)
        DL_EACH (lock, transaction->holds)
            decode_lock(arena, deadlock, lock, how);
    if (deadlock->stored && !how->full_rows)
        dl_drop_rows(deadlock);
    if (how->redact && !deadlock->redacted)
        dl_redact(arena, deadlock);
    if (deadlock->diagnosis.headline.data == NULL)
        dl_explain(arena, deadlock, how->schema);
}
