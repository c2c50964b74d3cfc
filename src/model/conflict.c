#include "model/conflict.h"

#define BIT(value) (1U << (value))

/* For each mode or scope that is wanted, those that it waits for. What is unknown may be any. */
static const unsigned mode_waits_for[] = {
    [DL_MODE_UNKNOWN] = ~0U,
    [DL_MODE_S] = BIT(DL_MODE_X) | BIT(DL_MODE_IX) | BIT(DL_MODE_AUTO_INC),
    [DL_MODE_X] = ~0U,
    [DL_MODE_IS] = BIT(DL_MODE_X),
    [DL_MODE_IX] = BIT(DL_MODE_S) | BIT(DL_MODE_X),
    [DL_MODE_AUTO_INC] = BIT(DL_MODE_S) | BIT(DL_MODE_X) | BIT(DL_MODE_AUTO_INC),
};
static const unsigned scope_waits_for[] = {
    [DL_SCOPE_UNKNOWN] = ~0U,
    [DL_SCOPE_RECORD] = BIT(DL_SCOPE_RECORD) | BIT(DL_SCOPE_NEXT_KEY),
    [DL_SCOPE_GAP] = 0,
    [DL_SCOPE_NEXT_KEY] = BIT(DL_SCOPE_RECORD) | BIT(DL_SCOPE_NEXT_KEY),
    [DL_SCOPE_INSERT_INTENTION] = BIT(DL_SCOPE_GAP) | BIT(DL_SCOPE_NEXT_KEY),
    [DL_SCOPE_TABLE] = BIT(DL_SCOPE_TABLE),
};

bool dl_locks_conflict(const dl_lock *request, const dl_lock *lock)
{
    return ((mode_waits_for[request->mode] | BIT(DL_MODE_UNKNOWN)) & BIT(lock->mode)) != 0 &&
           ((scope_waits_for[request->scope] | BIT(DL_SCOPE_UNKNOWN)) & BIT(lock->scope)) != 0;
}

const dl_record *dl_covered_record(const dl_lock *lock, const dl_lock *request)
{
    DL_EACH (record, lock->records)
        if (request->records.count > 0 && record->heap_no == request->records.items[0].heap_no)
            return record;
    return NULL;
}

bool dl_lock_covers(const dl_lock *lock, const dl_lock *request)
{
    if (lock->space != request->space || lock->page != request->page)
        return false;
    if (lock->page == DL_UNKNOWN &&
        !(dl_same_table(lock, request) && dl_equal(lock->partition, request->partition) &&
          dl_equal(lock->index, request->index)))
        return false;
    return lock->records.count == 0 || request->records.count == 0 ||
           dl_covered_record(lock, request) != NULL;
}

bool dl_lock_blocks(const dl_lock *lock, const dl_lock *request)
{
    return lock != NULL && dl_locks_conflict(request, lock) && dl_lock_covers(lock, request);
}
