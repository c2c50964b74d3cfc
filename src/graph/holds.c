#include "graph/holds.h"

#include "model/conflict.h"

/* The members by transaction id: open addressing, at most half full. */
typedef struct {
    dl_transaction **slots;
    size_t size;
} roster;

static dl_transaction **slot_for(roster members, dl_str id)
{
    size_t at = dl_hash(id, 0) & (members.size - 1);
    while (members.slots[at] != NULL && !dl_equal(members.slots[at]->id, id))
        at = (at + 1) & (members.size - 1);
    return &members.slots[at];
}

static roster list_members(dl_arena *arena, dl_deadlock *deadlock)
{
    roster members = {.size = 4};
    while (members.size < 2 * deadlock->transactions.count)
        members.size *= 2;
    members.slots = dl_alloc(arena, members.size * sizeof *members.slots);
    DL_EACH (member, deadlock->transactions)
        if (member->id.size > 0)
            *slot_for(members, member->id) = member;
    return members;
}

/* Until its first write, a MariaDB transaction goes by its address, and its locks by "0". */
static bool is_unnumbered(const dl_transaction *member)
{
    return dl_contains(member->id, DL_S("0x")) || dl_equal(member->id, DL_S("0"));
}

static bool is_same_lock(const dl_lock *a, const dl_lock *b)
{
    return a->mode == b->mode && a->scope == b->scope && a->records.count == b->records.count &&
           dl_lock_covers(a, b);
}

/* One lock is printed again for every member that waits on one of its records. */
static void add_hold(dl_arena *arena, dl_transaction *owner, const dl_lock *lock)
{
    DL_EACH (held, owner->holds)
        if (is_same_lock(held, lock))
            return;
    *DL_PUSH(arena, owner->holds) = *lock;
}

/* Of the many that "0" may stand for, only the next member is known to block this one. */
static dl_transaction *owner_of(roster members, const dl_lock *lock, const dl_transaction *waiter,
                                dl_transaction *next)
{
    if (!dl_equal(lock->owner, DL_S("0")))
        return *slot_for(members, lock->owner);
    bool blocks = waiter->waits != NULL && dl_locks_conflict(waiter->waits, lock);
    return blocks && next != waiter && is_unnumbered(next) ? next : NULL;
}

static void assign_conflicting(dl_arena *arena, dl_deadlock *deadlock)
{
    roster members = list_members(arena, deadlock);
    dl_transaction *first = deadlock->transactions.items;
    DL_EACH (waiter, deadlock->transactions) {
        dl_transaction *next = waiter == DL_LAST(deadlock->transactions) ? first : waiter + 1;
        DL_EACH (lock, waiter->printed) {
            dl_transaction *owner = lock->waiting ? NULL : owner_of(members, lock, waiter, next);
            if (owner != NULL)
                add_hold(arena, owner, lock);
        }
    }
}

void dl_assign_holds(dl_arena *arena, dl_deadlock *deadlock)
{
    if (deadlock->layout == DL_LAYOUT_MARIADB) {
        assign_conflicting(arena, deadlock);
        return;
    }
    DL_EACH (member, deadlock->transactions)
        DL_EACH (lock, member->printed)
            if (!lock->waiting)
                *DL_PUSH(arena, member->holds) = *lock;
}
