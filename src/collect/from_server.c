/* The status holds only the latest deadlock, and the counter says how many there have been. Each
 * record carries the deadlocks before it that no record accounts for, so the sum is the counter. */
#include "collect/from_server.h"

#include "group/identity.h"
#include "server/status.h"

enum { MOST_SAMPLES = 8, LOOKS = 3 };

static bool meet_server(dl_poller *poller, dl_error *err)
{
    dl_link *link = poller->link;
    dl_state *state = &poller->journal->state;
    int64_t started;
    if (!dl_link_connect(link, err))
        return false;
    if (!dl_server_started(link->connection, &poller->arena, &started, err))
        return dl_link_fail(link, err);
    poller->met = true;
    poller->looks_left = LOOKS;
    poller->first_meeting = state->started == DL_UNKNOWN;
    dl_journal_caught_up(poller->journal);
    if (started == state->started)
        return true;
    /* Records that outlived their state may be from any earlier life of the server. */
    state->accounted = poller->first_meeting && state->tally.rows.count > 0 ? DL_UNKNOWN : 0;
    state->counter = 0;
    state->started = started;
    return dl_journal_commit(poller->journal, err);
}

/* A counter that is switched off or reset tells nothing of what came before. */
static bool read_counter(dl_poller *poller, dl_error *err)
{
    dl_state *state = &poller->journal->state;
    int64_t counter;
    if (!dl_server_deadlock_count(poller->link->connection, &poller->arena, &counter, err))
        return dl_link_fail(poller->link, err);
    if (counter == DL_UNKNOWN || counter < state->counter)
        state->accounted = DL_UNKNOWN;
    if (counter == DL_UNKNOWN || counter != state->counter)
        poller->looks_left = LOOKS;
    state->counter = counter;
    return true;
}

/* `latest` is NULL unless the history lacks it. */
static bool read_latest(dl_poller *poller, dl_deadlock **latest, dl_error *err)
{
    dl_str status;
    *latest = NULL;
    if (!dl_server_status(poller->link->connection, &poller->arena, &status, err))
        return dl_link_fail(poller->link, err);
    if (!dl_latest_deadlock(&poller->arena, status, latest, err))
        return false;
    if (*latest == NULL)
        return true;
    dl_identify(&poller->arena, *latest);
    if (!dl_journal_has(poller->journal, (*latest)->id))
        return true;
    *latest = NULL;
    if (poller->first_meeting)
        poller->journal->state.accounted = DL_UNKNOWN;
    return true;
}

/* `counter` was read before the deadlock was last seen to be the latest. */
static bool add_deadlock(dl_poller *poller, dl_deadlock *deadlock, int64_t counter, dl_error *err)
{
    int64_t accounted = poller->journal->state.accounted;
    if (accounted != DL_UNKNOWN)
        deadlock->missed = counter > accounted ? counter - accounted - 1 : 0;
    deadlock->source.name = poller->journal->job->name;
    dl_describe(&poller->arena, deadlock, &poller->link->how);
    return dl_journal_add(poller->journal, &poller->arena, deadlock, err);
}

/* A report's number is certain only if the counter stood still around it. So each is held back
 * until that happens or a newer one appears, and the last of a burst makes the sum exact. */
static bool sample(dl_poller *poller, dl_error *err)
{
    dl_state *state = &poller->journal->state;
    dl_deadlock *held = NULL, *latest;
    int64_t before = DL_UNKNOWN;
    bool ok = true, steady = false;
    for (int samples = 0; ok && !steady && samples < MOST_SAMPLES; samples++) {
        if (!(ok = read_latest(poller, &latest, err)))
            break;
        bool is_new = latest != NULL && (held == NULL || !dl_equal(latest->id, held->id));
        if (is_new && held != NULL && !add_deadlock(poller, held, before, err))
            return false;
        before = state->counter;
        ok = before == DL_UNKNOWN || read_counter(poller, err);
        steady = state->counter == before;
        if (is_new)
            dl_link_analyse(poller->link, &poller->arena, held = latest, true);
    }
    if (held != NULL && !add_deadlock(poller, held, before, err))
        return false;
    if (ok && steady && state->accounted == DL_UNKNOWN)
        state->accounted = state->counter;
    poller->first_meeting &= !ok;
    return ok;
}

bool dl_collect_from_server(dl_poller *poller, dl_error *err)
{
    const dl_state *state = &poller->journal->state;
    dl_arena_reset(&poller->arena);
    poller->met &= poller->link->connection != NULL;
    if ((!poller->met && !meet_server(poller, err)) || !read_counter(poller, err))
        return false;
    if (poller->looks_left == 0)
        return true;
    poller->looks_left--;
    bool ok = sample(poller, err);
    if (ok && state->accounted == state->counter)
        poller->looks_left = 0;
    return dl_journal_flush(poller->journal, err) && ok;
}

void dl_poller_close(dl_poller *poller)
{
    dl_arena_free(&poller->arena);
}
