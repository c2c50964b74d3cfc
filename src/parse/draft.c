#include "parse/draft.h"

#include "parse/statement.h"

#include <inttypes.h>

static bool has_body(const dl_transaction *member)
{
    return member->id.data != NULL || member->thread_id != DL_UNKNOWN || member->waits != NULL ||
           member->printed.count > 0 || member->statement.data != NULL;
}

static void note_missing(dl_arena *arena, dl_deadlock *deadlock, const char *part, int64_t number)
{
    *DL_PUSH(arena, deadlock->missing) = dl_format(arena, "%s (%" PRId64 ")", part, number);
}

static void note_missing_lock(dl_arena *arena, dl_deadlock *deadlock, const dl_lock *lock,
                              const char *whose, int64_t number)
{
    if (lock == NULL || lock->table.data == NULL || lock->scope == DL_SCOPE_UNKNOWN)
        note_missing(arena, deadlock,
                     dl_format(arena, "%sthe lock %s", lock ? "part of " : "", whose).data, number);
}

static void list_missing_of(dl_arena *arena, dl_deadlock *deadlock, const dl_transaction *member,
                            const dl_member_place *place, bool damaged)
{
    bool prints_holds = deadlock->layout == DL_LAYOUT_NEW ||
                        (deadlock->layout == DL_LAYOUT_OLD && member->number == 2);
    if (!has_body(member)) {
        note_missing(arena, deadlock, "transaction", member->number);
        return;
    }
    if (member->lock_structs == DL_UNKNOWN || member->active_seconds == DL_UNKNOWN ||
        member->undo_entries == DL_UNKNOWN)
        note_missing(arena, deadlock, "the counters of", member->number);
    /* An internal transaction has no thread line or statement. */
    if (damaged && member->query_id == DL_UNKNOWN)
        note_missing(arena, deadlock, "the thread line of", member->number);
    if (damaged && member->statement.data == NULL)
        note_missing(arena, deadlock, "the statement of", member->number);
    if (prints_holds)
        note_missing_lock(arena, deadlock, member->printed.items, "held by", member->number);
    note_missing_lock(arena, deadlock, member->waits, "awaited by", member->number);
    if (place->lacks_fields)
        note_missing(arena, deadlock, "fields of the records of", member->number);
}

static void list_missing(dl_arena *arena, const dl_draft *draft, dl_deadlock *deadlock)
{
    bool too_deep = deadlock->layout == DL_LAYOUT_TOO_DEEP;
    int64_t expected = 1;
    for (size_t i = 0; i < deadlock->transactions.count; i++) {
        const dl_transaction *member = &deadlock->transactions.items[i];
        if (member->number > expected)
            note_missing(arena, deadlock, "all that comes before transaction", member->number);
        list_missing_of(arena, deadlock, member, &draft->places.items[i], draft->damaged);
        expected = member->number + 1;
    }
    if (!too_deep && (expected <= 2 || deadlock->printed_victim >= expected))
        note_missing(arena, deadlock, "transaction", expected);
    /* Before 5.7, a search that went too deep has no victim line. */
    if ((!too_deep || draft->logged) && draft->headed && !draft->closed)
        *DL_PUSH(arena, deadlock->missing) = DL_S("the victim line");
}

static dl_layout layout_of(const dl_deadlock *deadlock)
{
    if (deadlock->layout != DL_LAYOUT_UNKNOWN)
        return deadlock->layout;
    const dl_transaction *first = deadlock->transactions.items;
    if (DL_LAST(deadlock->transactions)->number > 2 ||
        (first->number == 1 && first->printed.count > 0))
        return DL_LAYOUT_NEW;
    return first->number == 1 && first->waits != NULL ? DL_LAYOUT_OLD : DL_LAYOUT_UNKNOWN;
}

/* Where the TRANSACTION line is gone, the member's own lock lines still name it. */
static dl_str id_on_locks(const dl_deadlock *deadlock, const dl_transaction *member)
{
    const dl_lock *own = member->waits;
    if (own == NULL && deadlock->layout != DL_LAYOUT_MARIADB && member->printed.count > 0)
        own = member->printed.items;
    return own == NULL || dl_equal(own->owner, DL_S("0")) ? DL_NULL : own->owner;
}

void dl_add_found(dl_arena *arena, const dl_draft *draft, dl_batch *batch)
{
    dl_found *found = DL_PUSH(arena, batch->found);
    found->deadlock = draft->deadlock;
    found->start = draft->start;
    found->untitled = draft->headed && !draft->opened && !draft->logged;
    dl_deadlock *deadlock = &found->deadlock;
    deadlock->layout = layout_of(deadlock);
    DL_EACH (member, deadlock->transactions) {
        if (member->statement.data != NULL)
            member->statement =
                dl_without_notes(member->statement, draft->annotated && draft->headed);
        if (member->id.data == NULL)
            member->id = id_on_locks(deadlock, member);
    }
    list_missing(arena, draft, deadlock);
}

void dl_finish_report(dl_arena *arena, dl_draft *draft, dl_batch *batch)
{
    bool readable = false;
    DL_EACH (member, draft->deadlock.transactions)
        readable = readable || has_body(member);
    bool headings_only =
        !readable && draft->opened && draft->closed && draft->deadlock.transactions.count > 0;
    if (headings_only)
        batch->signs |= DL_SIGN_HEADINGS_ONLY;
    if (readable || headings_only)
        dl_add_found(arena, draft, batch);
    else if (draft->logged)
        *DL_PUSH(arena, batch->problems) = (dl_problem){
            draft->start, DL_S("a deadlock was logged here, but its transactions are cut off"),
            DL_S("give the whole log, or the rotated file that holds the rest")};
    else
        batch->signs |= DL_SIGN_FRAGMENT;
}
