/* Splits members that run together into reports. Closing a report at the first member that makes
 * a cycle is wrong, since three or more can share one record. So of the splits that leave the
 * fewest members over, it takes one whose victims never return, and then the one with the most
 * reports. */
#include "base/map.h"
#include "parse/draft.h"

enum { LONGEST_CYCLE = 1024, LOOK_AHEAD = 64 };
enum { REPORT = -1, VICTIM_RETURNS = 1 << 10, LEFT_OVER = 1 << 20 };

typedef struct {
    size_t returns_at; /* the next member that is the same transaction, or SIZE_MAX */
    bool links;        /* it waits for the next member */
    int64_t cost;      /* of the best split from here on */
    size_t report_end; /* in that split; the member itself where it is left over */
} step;

static bool waits_for(const dl_transaction *waiter, const dl_transaction *holder)
{
    return waiter->waits != NULL && holder->printed.count > 0 &&
           dl_lock_covers(holder->printed.items, waiter->waits);
}

/* Before its first write a transaction has a stand-in id, which later ones use again. */
static uint64_t transaction_key(const dl_transaction *member)
{
    enum { STAND_IN_DIGITS = 15 };
    uint64_t seed = (uint64_t)member->thread_id;
    return dl_hash(member->id,
                   member->id.size < STAND_IN_DIGITS ? seed : (uint64_t)member->query_id);
}

static void link_members(const dl_transaction *members, size_t count, step *steps)
{
    dl_map next_seen = {sizeof(size_t)};
    for (size_t i = count; i-- > 0;) {
        bool added;
        size_t *seen = dl_map_put(&next_seen, transaction_key(&members[i]), &added);
        steps[i].returns_at = added ? SIZE_MAX : *seen;
        steps[i].links = i + 1 < count && waits_for(&members[i], &members[i + 1]);
        *seen = i;
    }
    dl_map_free(&next_seen);
}

/* Sets the best split from member `first` on, given those from every later member. */
static void choose(const dl_transaction *members, size_t count, size_t first, bool may_go_on,
                   step *steps)
{
    step *best = &steps[first];
    best->cost = steps[first + 1].cost + LEFT_OVER;
    best->report_end = first;
    /* The old layout prints two members, and nothing of what the first holds. */
    bool old_layout = members[first].printed.count == 0;
    size_t limit = dl_min(count, first + (old_layout ? 2 : LONGEST_CYCLE));
    int64_t lightest = INT64_MAX;
    bool victim_gone = false;
    for (size_t last = first; last < limit; last++) {
        int64_t weight = dl_weight(&members[last]);
        if (weight <= lightest)
            victim_gone =
                (weight == lightest && victim_gone) || steps[last].returns_at > last + LOOK_AHEAD;
        lightest = weight < lightest ? weight : lightest;
        limit = dl_min(limit, steps[last].returns_at);
        int64_t cost = steps[last + 1].cost + REPORT + (victim_gone ? 0 : VICTIM_RETURNS);
        if (last > first && cost < best->cost &&
            (old_layout || waits_for(&members[last], &members[first]))) {
            best->cost = cost;
            best->report_end = last + 1;
        }
        /* The rest of this report may be still to come. */
        if (may_go_on && last + 2 >= count && best->cost > 0)
            *best = (step){best->returns_at, best->links, 0, SIZE_MAX};
        if (!steps[last].links)
            break;
    }
}

static void add_report(dl_arena *arena, const dl_draft *run, size_t first, size_t end, bool cycle,
                       dl_batch *batch)
{
    dl_draft report = *run;
    report.start = run->places.items[first].start;
    report.places.items += first;
    report.deadlock.transactions.items += first;
    report.deadlock.transactions.count = report.deadlock.transactions.capacity = end - first;
    report.damaged = !cycle;
    if (end < run->places.count)
        report.deadlock.printed_victim = DL_UNKNOWN;
    int64_t number = 0;
    DL_EACH (member, report.deadlock.transactions)
        member->number = ++number;
    dl_add_found(arena, &report, batch);
    dl_deadlock *added = &DL_LAST(batch->found)->deadlock;
    if (added->printed_victim == DL_UNKNOWN && !run->damaged)
        *DL_PUSH(arena, added->notes) =
            DL_S("The log has no time or victim; log_error_verbosity=3 adds them.");
    if (!cycle && added->missing.count == 0)
        *DL_PUSH(arena, added->missing) = DL_S("the transactions that close the cycle");
}

/* Members in no cycle are what damage left of a report, if they wait for a lock at all. */
static size_t add_left_over(dl_arena *arena, const dl_draft *run, const step *steps, size_t first,
                            dl_batch *batch)
{
    const dl_transaction *members = run->deadlock.transactions.items;
    size_t end = first + 1;
    if (members[first].waits == NULL && members[first].printed.count == 0)
        return end;
    size_t limit = dl_min(run->places.count, steps[first].returns_at);
    bool waits = members[first].waits != NULL;
    for (;
         end < limit && steps[end].report_end == end && (steps[end - 1].links || end == first + 1);
         end++) {
        limit = dl_min(limit, steps[end].returns_at);
        waits = waits || members[end].waits != NULL;
    }
    if (waits)
        add_report(arena, run, first, end, false, batch);
    else
        batch->signs |= DL_SIGN_FRAGMENT;
    return end;
}

static bool is_written(const dl_lock *lock)
{
    return lock != NULL && (lock->records.count > 0 || lock->scope == DL_SCOPE_TABLE);
}

/* The members before the one that it gives are in reports that no later text can change. */
static size_t settled_members(const dl_transaction *members, const step *steps, size_t count,
                              dl_ending ending)
{
    size_t least = count - dl_min(count, LOOK_AHEAD);
    for (size_t at = count; ending != DL_MORE_FOLLOWS && at-- > least + 1;)
        if (!steps[at - 1].links && members[at].waits != NULL && members[at].printed.count > 0)
            return at;
    return least;
}

size_t dl_finish_headless(dl_arena *arena, dl_draft *draft, dl_ending ending, dl_batch *batch)
{
    const dl_transaction *members = draft->deadlock.transactions.items;
    size_t count = draft->places.count;
    step *steps = dl_alloc(arena, (count + 1) * sizeof *steps);
    link_members(members, count, steps);
    bool may_go_on =
        ending != DL_INPUT_ENDS &&
        (ending != DL_WRITER_PAUSED || !is_written(members[count - 1].waits) ||
         members[count - 1].printed.count == 0 || draft->places.items[count - 1].lacks_fields);
    for (size_t first = count; first-- > 0;)
        choose(members, count, first, may_go_on, steps);

    size_t settled = may_go_on ? settled_members(members, steps, count, ending) : count;
    for (size_t first = 0, end; first < count; first = end) {
        end = steps[first].report_end;
        bool only_left_overs = steps[first].cost >= (int64_t)(count - first) * LEFT_OVER;
        if (dl_max(end, first + 1) > settled || (only_left_overs && ending != DL_INPUT_ENDS))
            return draft->places.items[first].start;
        if (end == first)
            end = add_left_over(arena, draft, steps, first, batch);
        else
            add_report(arena, draft, first, end, true, batch);
    }
    return SIZE_MAX;
}
