#include "graph/graph.h"

#include "graph/holds.h"
#include "graph/victim.h"
#include "model/conflict.h"

static const dl_lock *blocking_hold(const dl_transaction *member, const dl_lock *request)
{
    DL_EACH (lock, member->holds)
        if (dl_lock_blocks(lock, request))
            return lock;
    return NULL;
}

/* Nobody waits for what they have, so such a lock lies on another record, printed or not. */
static bool grants(const dl_lock *lock, const dl_lock *request)
{
    return (lock->mode == request->mode || lock->mode != DL_MODE_S) &&
           (lock->scope == request->scope ||
            (lock->scope == DL_SCOPE_NEXT_KEY && request->scope == DL_SCOPE_RECORD));
}

const dl_lock *dl_own_lock(const dl_transaction *member)
{
    const dl_lock *request = member->waits;
    if (request == NULL || request->scope == DL_SCOPE_TABLE)
        return NULL;
    DL_EACH (lock, member->holds)
        if (dl_locks_conflict(&(dl_lock){.mode = DL_MODE_X, .scope = request->scope}, lock) &&
            !grants(lock, request) && dl_lock_covers(lock, request))
            return lock;
    return NULL;
}

bool dl_holds_no_row(const dl_transaction *member)
{
    bool waits_for_row = member->waits == NULL || member->waits->scope != DL_SCOPE_TABLE;
    return member->row_locks != DL_UNKNOWN && member->row_locks <= (waits_for_row ? 1 : 0);
}

/* Whether the report would have shown a granted lock of the blocker's, had there been one. */
static bool shows_holds(const dl_deadlock *deadlock, const dl_transaction *waiter,
                        const dl_transaction *blocker)
{
    return (deadlock->layout == DL_LAYOUT_MARIADB ? waiter : blocker)->printed.count > 0;
}

/* The blocker's request is in the way, and its holds are not printed. It may hold a lock there too,
 * unless it holds no row at all, or the waiter has that record exclusively. */
static bool may_hold_too(const dl_transaction *waiter, const dl_transaction *blocker)
{
    if (dl_holds_no_row(blocker) || waiter->waits->scope == DL_SCOPE_INSERT_INTENTION)
        return false;
    const dl_lock *own = dl_own_lock(waiter);
    return own == NULL || own->mode == DL_MODE_S;
}

/* The mode of the unprinted lock that blocks `waiter`, where only one mode can. */
static dl_mode blocking_mode(const dl_transaction *waiter, const dl_transaction *blocker)
{
    const dl_lock *request = waiter->waits;
    if (request->mode == DL_MODE_AUTO_INC)
        return DL_MODE_AUTO_INC;
    if (request->mode == DL_MODE_IS)
        return DL_MODE_X;
    if (request->scope == DL_SCOPE_TABLE || request->scope == DL_SCOPE_INSERT_INTENTION)
        return DL_MODE_UNKNOWN;
    if (request->mode == DL_MODE_S)
        return DL_MODE_X;
    const dl_lock *own = dl_own_lock(waiter);
    bool wants_it_too = request->records.count > 0 && dl_lock_blocks(blocker->waits, request) &&
                        blocker->waits->scope == DL_SCOPE_RECORD;
    return wants_it_too || (own != NULL && own->mode == DL_MODE_S) ? DL_MODE_S : DL_MODE_UNKNOWN;
}

/* The least that the blocker must hold: the row, the gap or the table that is asked for. */
static const dl_lock *infer_hold(dl_arena *arena, const dl_transaction *waiter,
                                 dl_transaction *blocker)
{
    dl_lock lock = *waiter->waits;
    lock.owner = blocker->id;
    lock.mode = blocking_mode(waiter, blocker);
    lock.waiting = false;
    lock.inferred = true;
    if (lock.scope == DL_SCOPE_NEXT_KEY)
        lock.scope = DL_SCOPE_RECORD;
    if (lock.scope == DL_SCOPE_INSERT_INTENTION)
        lock.scope = lock.records.count > 0 && lock.records.items[0].supremum ? DL_SCOPE_NEXT_KEY
                                                                              : DL_SCOPE_GAP;
    *DL_PUSH(arena, blocker->holds) = lock;
    return DL_LAST(blocker->holds);
}

/* HOLDS is the lock that blocks the member before, even where a paste has dropped that record. */
static const dl_lock *abridged_hold(const dl_transaction *blocker, const dl_lock *request)
{
    DL_EACH (lock, blocker->holds)
        if (dl_locks_conflict(request, lock) && dl_same_table(lock, request) &&
            dl_equal(lock->index, request->index))
            return lock;
    return NULL;
}

/* Finds what stands in the waiter's way. False if it cannot be anything of the blocker's. */
static bool trace(dl_arena *arena, dl_deadlock *deadlock, dl_edge *edge)
{
    const dl_transaction *waiter = &deadlock->transactions.items[edge->waiter];
    dl_transaction *blocker = &deadlock->transactions.items[edge->blocker];
    edge->blocking = blocking_hold(blocker, waiter->waits);
    if (edge->blocking == NULL && edge->blocker > 0 && deadlock->layout != DL_LAYOUT_MARIADB)
        edge->blocking = abridged_hold(blocker, waiter->waits);
    if (edge->blocking != NULL)
        return true;
    bool shown = shows_holds(deadlock, waiter, blocker);
    edge->inferred = !shown;
    if (dl_lock_blocks(blocker->waits, waiter->waits) &&
        (shown || !may_hold_too(waiter, blocker))) {
        edge->blocking = blocker->waits;
        edge->queued = true;
        return true;
    }
    if (shown || (waiter->waits->scope != DL_SCOPE_TABLE && dl_holds_no_row(blocker)))
        return false;
    edge->blocking = infer_hold(arena, waiter, blocker);
    return true;
}

/* Whether the layout alone says that `waiter` waits for the member after it. The old layout prints
 * only two members of a longer cycle, and a report that is cut may have had more. */
static bool is_promised(const dl_deadlock *deadlock, size_t waiter)
{
    const dl_transaction *members = deadlock->transactions.items;
    if (waiter + 1 < deadlock->transactions.count)
        return members[waiter + 1].number == members[waiter].number + 1;
    return deadlock->layout != DL_LAYOUT_OLD && deadlock->missing.count == 0;
}

static void add_edge(dl_arena *arena, dl_deadlock *deadlock, size_t waiter)
{
    dl_edge edge = {waiter, waiter + 1 < deadlock->transactions.count ? waiter + 1 : 0};
    bool waits = deadlock->transactions.items[waiter].waits != NULL;
    if (waits && trace(arena, deadlock, &edge)) {
        *DL_PUSH(arena, deadlock->edges) = edge;
    } else if (is_promised(deadlock, waiter)) {
        edge.inferred = true;
        *DL_PUSH(arena, deadlock->edges) = edge;
    } else if (waits && deadlock->layout == DL_LAYOUT_OLD) {
        *DL_PUSH(arena, deadlock->notes) =
            DL_S("(1) holds no row, so (2) waits for a third transaction: this server prints only "
                 "two members of a longer cycle.");
    }
}

void dl_build_graph(dl_arena *arena, dl_deadlock *deadlock)
{
    dl_assign_holds(arena, deadlock);
    if (deadlock->transactions.count > 1)
        for (size_t waiter = 0; waiter < deadlock->transactions.count; waiter++)
            add_edge(arena, deadlock, waiter);
    dl_find_victim(deadlock);
}
