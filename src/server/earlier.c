#include "server/earlier.h"

#include "activity.h"
#include "base/buf.h"
#include "server/status.h"

enum { DEADLOCK = 1213, CLOCK_SLACK_MS = 100 };
static const size_t NOWHERE = SIZE_MAX;

/* The report and the history cut a long statement at different lengths. */
static bool has_text_of(const dl_event *statement, const dl_transaction *member)
{
    enum { NEVER_CUT = 800 };
    dl_str kept = dl_trim(statement->text), printed = dl_trim(member->statement);
    kept.size = dl_min(kept.size, NEVER_CUT);
    printed.size = dl_min(printed.size, NEVER_CUT);
    return printed.size > 0 && dl_equal(kept, printed);
}

/* A SET in a trigger takes a new query id but has no event, so the nearest id before it will do,
 * if that statement has the report's text. */
static size_t find_by_query_id(const dl_activity *activity, const dl_transaction *member)
{
    for (size_t i = activity->statements.count; i-- > 0;) {
        const dl_event *statement = &activity->statements.items[i];
        if (statement->query_id != DL_UNKNOWN && statement->query_id <= member->query_id)
            return statement->query_id == member->query_id || has_text_of(statement, member)
                       ? i
                       : NOWHERE;
    }
    return NOWHERE;
}

/* Without query ids it must be the only statement with that text and outcome that ran in the
 * deadlock's second, and nothing that ran in that second may have left the history. */
static size_t find_by_text(const dl_activity *activity, const dl_deadlock *deadlock,
                           const dl_transaction *member)
{
    if (!deadlock->time.zoned || activity->statements.count == 0)
        return NOWHERE;
    int64_t from = dl_time_seconds(deadlock->time) * 1000 - CLOCK_SLACK_MS;
    int64_t until = from + 1000 + (int64_t)2 * CLOCK_SLACK_MS;
    if (activity->full && activity->statements.items[0].ended_ms >= from)
        return NOWHERE;
    /* MariaDB, and a search that went too deep, can print the wrong number. */
    bool victim_known = !deadlock->mariadb && deadlock->layout != DL_LAYOUT_TOO_DEEP &&
                        deadlock->printed_victim != DL_UNKNOWN;
    size_t found = NOWHERE, count = 0;
    for (size_t i = 0; i < activity->statements.count; i++) {
        const dl_event *statement = &activity->statements.items[i];
        bool lost = statement->error == DEADLOCK;
        if (statement->started_ms <= until && statement->ended_ms >= from &&
            (!victim_known || lost == (deadlock->printed_victim == member->number)) &&
            has_text_of(statement, member)) {
            found = i;
            count++;
        }
    }
    return count == 1 ? found : NOWHERE;
}

typedef enum { WHOLE, PARTIAL, GONE, UNPLACED, UNBOUNDED, OUTCOMES } outcome;

static const char *const explanations[OUTCOMES] = {
    [PARTIAL] = "are only the latest: performance_schema no longer has the transaction's start.",
    [GONE] = "are gone: performance_schema keeps them only while the connection is open, for "
             "about 10 statements, and with its events_statements_history consumer on.",
    [UNPLACED] = "are left out: performance_schema has moved on, or cannot tell which run of the "
                 "statement deadlocked.",
    [UNBOUNDED] = "are left out: nothing shows where the transaction began. Turning on the "
                  "transaction instrument and consumers of performance_schema would.",
};

static outcome recall(dl_arena *arena, const dl_activity *activity, size_t position,
                      dl_transaction *member)
{
    dl_span span = dl_transaction_span(activity, position);
    if (!span.known)
        return UNBOUNDED;
    for (size_t i = span.first; i < position; i++) {
        const dl_event *statement = &activity->statements.items[i];
        /* What fired the waiting statement's trigger shares its error, but had none until then. */
        bool running = statement->end >= activity->statements.items[position].id;
        if (dl_is_worth_listing(statement))
            *DL_PUSH(arena, member->earlier) =
                (dl_earlier_statement){statement->text, running ? 0 : statement->error};
    }
    member->isolation = span.isolation;
    member->earlier_known = member->earlier.count > 0 || !span.partial;
    member->earlier_partial = member->earlier_known && span.partial;
    return !member->earlier_known ? GONE : span.partial ? PARTIAL : WHOLE;
}

static void explain(dl_arena *arena, dl_deadlock *deadlock, const outcome *outcomes, outcome kind)
{
    enum { MOST_NAMED = 5 };
    dl_buf members = {arena};
    size_t count = 0;
    for (size_t i = 0; i < deadlock->transactions.count; i++)
        if (outcomes[i] == kind && count++ < MOST_NAMED)
            dl_add_format(&members, "%s(%lld)", count > 1 ? ", " : "",
                          (long long)deadlock->transactions.items[i].number);
    if (count > 0)
        *DL_PUSH(arena, deadlock->notes) =
            dl_format(arena, "The earlier statements of %s%s %s", dl_text(&members).data,
                      count > MOST_NAMED ? " and others" : "", explanations[kind]);
}

void dl_recall_earlier(dl_connection *connection, dl_arena *arena, dl_deadlock *deadlock)
{
    dl_thread_ids threads = {0};
    DL_EACH (member, deadlock->transactions)
        *DL_PUSH(arena, threads) = member->thread_id;
    dl_activity *activities;
    dl_str why;
    if (!dl_read_activities(connection, arena, threads, &activities, &why)) {
        *DL_PUSH(arena, deadlock->notes) =
            dl_format(arena, "Earlier statements are unknown; %.*s", DL_F(why));
        return;
    }
    bool has_query_ids = dl_server(connection)->mysql8;
    if (!has_query_ids)
        dl_server_add_zone(connection, arena, &deadlock->time);
    outcome *outcomes = dl_alloc(arena, (threads.count + 1) * sizeof *outcomes);
    for (size_t i = 0; i < threads.count; i++) {
        dl_transaction *member = &deadlock->transactions.items[i];
        size_t position = has_query_ids ? find_by_query_id(&activities[i], member)
                                        : find_by_text(&activities[i], deadlock, member);
        if (position != NOWHERE)
            outcomes[i] = recall(arena, &activities[i], position, member);
        else
            outcomes[i] = has_query_ids || activities[i].statements.count == 0 ? GONE : UNPLACED;
    }
    for (outcome kind = PARTIAL; kind < OUTCOMES; kind++)
        explain(arena, deadlock, outcomes, kind);
}
