#include "pipeline/analyse.h"

#include "classify/classify.h"
#include "decode/key.h"
#include "graph/graph.h"
#include "group/identity.h"
#include "pipeline/redact.h"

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
    DL_EACH (transaction, deadlock->transactions)
        decode_lock(arena, deadlock, transaction->waits, how);
    dl_build_graph(arena, deadlock);
    dl_classify(arena, deadlock, how->schema);
}

/* A held record is nearly always one that is awaited, and so decoded already. */
static void copy_awaited_keys(dl_arena *arena, dl_deadlock *deadlock)
{
    DL_EACH (edge, deadlock->edges) {
        const dl_lock *wanted = deadlock->transactions.items[edge->waiter].waits;
        if (edge->blocking == NULL || wanted == NULL || wanted->records.count == 0)
            continue;
        const dl_record *known = wanted->records.items;
        DL_EACH (record, edge->blocking->records) {
            if (record->decoded || known->row.count > 0 || !dl_equal(record->dump, known->dump))
                continue;
            record->decoded = true;
            record->mismatch = known->mismatch;
            DL_EACH (value, known->key)
                *DL_PUSH(arena, record->key) = *value;
        }
    }
}

void dl_describe(dl_arena *arena, dl_deadlock *deadlock, const dl_analysis *how)
{
    copy_awaited_keys(arena, deadlock);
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
