/* The status holds only the latest deadlock, and the counter says how many there have been. Each
 * record carries the deadlocks before it that no record accounts for, so the sum is the counter. */
#include "collect/from_server.h"

#include "group/identity.h"
#include "server/status.h"

enum { MOST_SAMPLES = 16, LOOKS = 3 };

typedef struct {
    dl_deadlock *deadlock;
    int64_t counter; /* as read before it was last seen to be the latest */
} sighting;

typedef DL_LIST(sighting) sightings;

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

/* Notes the latest deadlock, unless the history has it. */
static bool read_latest(dl_poller *poller, sightings *seen, dl_error *err)
{
    dl_state *state = &poller->journal->state;
    dl_str status;
    dl_deadlock *latest;
    if (!dl_server_status(poller->link->connection, &poller->arena, &status, err))
        return dl_link_fail(poller->link, err);
    if (!dl_latest_deadlock(&poller->arena, status, &latest, err))
        return false;
    if (latest == NULL)
        return true;
    dl_identify(&poller->arena, latest);
    if (dl_journal_has(poller->journal, latest->id)) {
        state->accounted = poller->first_meeting ? DL_UNKNOWN : state->accounted;
        return true;
    }
    if (seen->count == 0 || !dl_equal(latest->id, DL_LAST(*seen)->deadlock->id))
        DL_PUSH(&poller->arena, *seen)->deadlock = latest;
    DL_LAST(*seen)->counter = state->counter;
    return true;
}

/* Deadlocks come in bursts, so after a new one the status is read again at once. The last one's
 * number is certain when the counter has stood still around it, and that makes the sum exact. */
static bool watch_burst(dl_poller *poller, sightings *seen, bool *steady, dl_error *err)
{
    const dl_state *state = &poller->journal->state;
    for (int samples = 0; !*steady && samples < MOST_SAMPLES; samples++) {
        size_t known = seen->count;
        int64_t before = state->counter;
        if (!read_latest(poller, seen, err))
            return false;
        if (seen->count > known)
            continue;
        if (before != DL_UNKNOWN && !read_counter(poller, err))
            return false;
        *steady = state->counter == before;
    }
    return true;
}

static bool add_deadlock(dl_poller *poller, const sighting *seen, dl_error *err)
{
    dl_deadlock *deadlock = seen->deadlock;
    int64_t accounted = poller->journal->state.accounted;
    if (accounted != DL_UNKNOWN)
        deadlock->missed = seen->counter > accounted ? seen->counter - accounted - 1 : 0;
    deadlock->source.name = poller->journal->job->name;
    dl_link_analyse(poller->link, &poller->arena, deadlock, true);
    dl_describe(&poller->arena, deadlock, &poller->link->how);
    return dl_journal_add(poller->journal, &poller->arena, deadlock, err);
}

static bool sample(dl_poller *poller, dl_error *err)
{
    dl_state *state = &poller->journal->state;
    sightings seen = {0};
    bool steady = false;
    bool ok = watch_burst(poller, &seen, &steady, err);
    DL_EACH (one, seen)
        if (!add_deadlock(poller, one, err))
            return false;
    if (steady && state->accounted == DL_UNKNOWN)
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
