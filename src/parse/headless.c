/* Splits members that run together into reports. Closing a report at the first member that makes
 * a cycle is wrong, since three or more can share one record. So every split is given a cost, and
 * the cheapest is taken. */
#include "base/map.h"
#include "model/conflict.h"
#include "parse/draft.h"

enum { LONGEST_CYCLE = 1024, LOOK_AHEAD = 64 };

/* Each cost outweighs those below it. A victim that returns is only unlikely, because a server may
 * spare the lightest member. */
enum {
    LEFT_OVER = 1 << 30,
    UNLIKELY = 1 << 24,
    LEFT_OVER_AT_A_CUT = 1 << 18,
    REPORT = -(1 << 8),
    CLOSER_IS_NOT_NEWEST = 1,
};

typedef struct {
    size_t returns_at; /* the next member that is the same transaction, or SIZE_MAX */
    bool links;        /* it waits for the next member */
    bool row_changes;  /* between the two */
    int64_t cost;      /* of the best split from here on */
    bool has_report;   /* that split has any */
    size_t report_end; /* in that split; the member itself where it is left over */
} step;

static bool waits_for(const dl_transaction *waiter, const dl_transaction *holder)
{
    return waiter->waits != NULL && holder->printed.count > 0 &&
           dl_lock_blocks(holder->printed.items, waiter->waits);
}

/* A row that is printed with other bytes was written in between, so in another deadlock. The server
 * prints no bytes where the page is busy. */
static bool row_changes(const dl_transaction *waiter, const dl_transaction *holder)
{
    const dl_record *held =
        holder->printed.count > 0 ? dl_covered_record(holder->printed.items, waiter->waits) : NULL;
    if (held == NULL)
        return false;
    dl_str wanted = waiter->waits->records.items[0].dump;
    return !dl_starts(held->dump, wanted) && !dl_starts(wanted, held->dump);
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
        steps[i].row_changes = steps[i].links && row_changes(&members[i], &members[i + 1]);
        *seen = i;
    }
    dl_map_free(&next_seen);
}

/* What is known of a report that grows by a member at a time. */
typedef struct {
    size_t first, victim;
    int64_t newest_query;
    bool row_changes;
} candidate;

/* The lightest is the victim. The server prints the member that closed the cycle second, and a tie
 * goes against that one, then against the first, and then against the last. */
static void extend(candidate *report, const dl_transaction *members, size_t last)
{
    int64_t weight = dl_weight(&members[last]), least = dl_weight(&members[report->victim]);
    size_t closer = report->first + 1;
    if (weight < least || (weight == least && (last == closer || report->victim > closer)))
        report->victim = last;
    if (members[last].query_id > report->newest_query)
        report->newest_query = members[last].query_id;
}

/* If `last` is the member that waits for the first. */
static int64_t cost_of(const candidate *report, const dl_transaction *members, const step *steps,
                       size_t last)
{
    bool unlikely = steps[report->victim].returns_at <= report->victim + LOOK_AHEAD ||
                    report->row_changes || row_changes(&members[last], &members[report->first]);
    bool closer_is_newest = members[report->first + 1].query_id == report->newest_query;
    return REPORT + (unlikely ? UNLIKELY : 0) + (closer_is_newest ? 0 : CLOSER_IS_NOT_NEWEST);
}

/* Where the text ends, or has lost an awaited lock. */
static bool is_at_a_cut(const dl_transaction *members, size_t count, size_t at)
{
    return at + 1 == count || members[at].waits == NULL || members[at + 1].waits == NULL ||
           (at > 0 && members[at - 1].waits == NULL);
}

static void prefer(step *best, int64_t cost, size_t report_end)
{
    if (cost >= best->cost)
        return;
    best->cost = cost;
    best->has_report = true;
    best->report_end = report_end;
}

/* Sets the best split from member `first` on, given those from every later member. */
static void choose(const dl_transaction *members, size_t count, size_t first, bool may_go_on,
                   step *steps)
{
    step *best = &steps[first];
    best->cost = steps[first + 1].cost +
                 (is_at_a_cut(members, count, first) ? LEFT_OVER_AT_A_CUT : LEFT_OVER);
    best->has_report = steps[first + 1].has_report;
    best->report_end = first;
    /* The old layout prints two members, and nothing of what the first holds. */
    bool old_layout = members[first].printed.count == 0;
    size_t limit = dl_min(count, first + (old_layout ? 2 : LONGEST_CYCLE));
    candidate report = {first, first, members[first].query_id};
    for (size_t last = first; last < limit; last++) {
        limit = dl_min(limit, steps[last].returns_at);
        extend(&report, members, last);
        if (last > first && (old_layout || waits_for(&members[last], &members[first])))
            prefer(best, steps[last + 1].cost + cost_of(&report, members, steps, last), last + 1);
        /* The rest of this report may be still to come. */
        if (may_go_on && last + 2 >= count)
            prefer(best, 0, SIZE_MAX);
        if (!steps[last].links)
            break;
        report.row_changes |= steps[last].row_changes;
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
        if (dl_max(end, first + 1) > settled ||
            (!steps[first].has_report && ending != DL_INPUT_ENDS))
            return draft->places.items[first].start;
        if (end == first)
            end = add_left_over(arena, draft, steps, first, batch);
        else
            add_report(arena, draft, first, end, true, batch);
    }
    return SIZE_MAX;
}
