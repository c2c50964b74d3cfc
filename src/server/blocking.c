#include "server/blocking.h"

#include "base/buf.h"
#include "sql/normalise.h"

#include <stdlib.h>

int64_t dl_time_left(const dl_wait *wait)
{
    if (wait->timeout == DL_UNKNOWN || wait->waited == DL_UNKNOWN)
        return DL_UNKNOWN;
    if (wait->waited > wait->timeout) /* then the connection has a longer one of its own */
        return wait->timeout_assumed ? DL_UNKNOWN : 0;
    return wait->timeout - wait->waited;
}

/* A hundred waiters for one row each queue behind all before them. Only the holders matter. */
static void keep_holders(dl_wait *wait)
{
    size_t kept = 0;
    DL_EACH (blocker, wait->blockers)
        if (!blocker->queued)
            wait->blockers.items[kept++] = *blocker;
    if (kept > 0)
        wait->blockers.count = kept;
}

static void link_waiter(dl_arena *arena, dl_session *waiter)
{
    keep_holders(waiter->wait);
    size_t kept = 0;
    DL_EACH (blocker, waiter->wait->blockers) {
        dl_session *session = blocker->session;
        if (session->waiters.count > 0 && *DL_LAST(session->waiters) == waiter)
            continue; /* by a second lock */
        *DL_PUSH(arena, session->waiters) = waiter;
        waiter->wait->blockers.items[kept++] = *blocker;
    }
    waiter->wait->blockers.count = kept;
}

static void start_trial(dl_session *session, size_t trial)
{
    if (session->trial != trial)
        session->blockers_left = session->wait ? session->wait->blockers.count : 0;
    session->trial = trial;
}

/* `ended` grows by each waiter whose blockers have all ended. Each `trial` is a new number. */
static size_t count_freed(dl_arena *arena, dl_sessions *ended, size_t trial)
{
    size_t killed = ended->count;
    DL_EACH (session, *ended) {
        start_trial(*session, trial);
        (*session)->blockers_left = SIZE_MAX;
    }
    for (size_t i = 0; i < ended->count; i++) {
        const dl_session *session = ended->items[i];
        DL_EACH (waiter, session->waiters) {
            start_trial(*waiter, trial);
            if (--(*waiter)->blockers_left == 0)
                *DL_PUSH(arena, *ended) = *waiter;
        }
    }
    return ended->count - killed;
}

static int worst_first(const void *left, const void *right)
{
    const dl_session *a = *(dl_session *const *)left, *b = *(dl_session *const *)right;
    if (a->frees != b->frees)
        return a->frees > b->frees ? -1 : 1;
    if (a->seconds != b->seconds)
        return a->seconds > b->seconds ? -1 : 1;
    return (a->thread_id > b->thread_id) - (a->thread_id < b->thread_id);
}

static void place_tree(dl_arena *arena, dl_session *root, dl_sessions *placed)
{
    dl_sessions stack = {0};
    *DL_PUSH(arena, stack) = root;
    root->placed = true;
    while (stack.count > 0) {
        dl_session *session = stack.items[--stack.count];
        *DL_PUSH(arena, *placed) = session;
        if (session->waiters.count > 1)
            qsort(session->waiters.items, session->waiters.count, sizeof session, worst_first);
        for (size_t i = session->waiters.count; i-- > 0;) {
            dl_session *waiter = session->waiters.items[i];
            if (waiter->placed)
                continue;
            waiter->placed = true;
            waiter->parent = session;
            waiter->depth = session->depth + 1;
            *DL_PUSH(arena, stack) = waiter;
        }
    }
}

static dl_sessions as_trees(dl_arena *arena, dl_sessions involved)
{
    dl_sessions placed = {0};
    DL_EACH (session, involved)
        if ((*session)->wait == NULL || (*session)->wait->blockers.count == 0)
            place_tree(arena, *session, &placed);
    /* What no root leads to is a cycle, or waits behind one. Enough steps up end inside it. */
    DL_EACH (session, involved) {
        dl_session *member = *session;
        if (member->placed)
            continue;
        for (size_t i = 0; i < involved.count; i++)
            member = member->wait->blockers.items[0].session;
        member->in_cycle = true;
        place_tree(arena, member, &placed);
    }
    return placed;
}

/* Whether it blocks others only by standing in a queue. */
static bool only_queues(const dl_session *session)
{
    DL_EACH (waiter, session->waiters)
        DL_EACH (blocker, (*waiter)->wait->blockers)
            if (blocker->session == session && !blocker->queued)
                return false;
    return true;
}

static dl_str kill_statements(dl_arena *arena, dl_sessions sessions)
{
    dl_buf sql = {arena};
    DL_EACH (session, sessions)
        dl_add_format(&sql, "%sKILL %s%lld;", sql.size > 0 ? " " : "",
                      only_queues(*session) ? "QUERY " : "", (long long)(*session)->thread_id);
    return sessions.count > 0 ? dl_text(&sql) : DL_NULL;
}

/* None unless all of them can be killed. */
static dl_sessions blockers_of(dl_arena *arena, const dl_session *waiter)
{
    dl_sessions blockers = {0};
    DL_EACH (blocker, waiter->wait->blockers) {
        if (!blocker->session->killable)
            return (dl_sessions){0};
        *DL_PUSH(arena, blockers) = blocker->session;
    }
    return blockers;
}

static void choose_kill(dl_arena *arena, dl_blocking *blocking, size_t trial)
{
    dl_session *best = NULL;
    DL_EACH (session, blocking->sessions)
        if ((*session)->killable && (*session)->frees > (best ? best->frees : 0))
            best = *session;
    if (best != NULL) {
        *DL_PUSH(arena, blocking->kill.sessions) = best;
        blocking->kill.frees = best->frees;
    }
    /* Where several share a lock, ending one of them frees nobody. */
    DL_EACH (waiter, blocking->sessions) {
        if (blocking->kill.frees > 0 || (*waiter)->depth != 1)
            continue;
        dl_sessions ended = blocking->kill.sessions = blockers_of(arena, *waiter);
        blocking->kill.frees = count_freed(arena, &ended, ++trial);
    }
    blocking->kill.sql = kill_statements(arena, blocking->kill.sessions);
}

void dl_arrange_blocking(dl_arena *arena, dl_blocking *blocking)
{
    DL_EACH (session, blocking->sessions) {
        if ((*session)->wait != NULL) {
            link_waiter(arena, *session);
            blocking->waiting++;
        }
    }
    dl_sessions involved = {0}, ended = {0};
    DL_EACH (session, blocking->sessions) {
        if ((*session)->wait == NULL && (*session)->waiters.count == 0)
            continue;
        *DL_PUSH(arena, involved) = *session;
        ended.count = 0;
        *DL_PUSH(arena, ended) = *session;
        (*session)->frees = count_freed(arena, &ended, involved.count);
    }
    if (involved.count > 1)
        qsort(involved.items, involved.count, sizeof *involved.items, worst_first);
    blocking->sessions = as_trees(arena, involved);
    choose_kill(arena, blocking, involved.count);
}

static void redact_wait(dl_wait *wait)
{
    if (wait->kind == DL_WAIT_NAMED || dl_equal(wait->object, DL_S("locking service")))
        wait->name = wait->schema = DL_NULL;
    if (wait->lock == NULL)
        return;
    DL_EACH (record, wait->lock->records)
        DL_EACH (value, record->key)
            *value = (dl_value){value->column, DL_S("?"), value->guessed};
}

void dl_redact_blocking(dl_arena *arena, dl_blocking *blocking)
{
    blocking->server = DL_NULL;
    DL_EACH (each, blocking->sessions) {
        dl_session *session = *each;
        session->user = session->host = DL_NULL;
        session->statement = dl_sql_redact(arena, session->statement);
        DL_EACH (statement, session->last_statements)
            *statement = dl_sql_redact(arena, *statement);
        if (session->wait != NULL)
            redact_wait(session->wait);
    }
}
