#include "survey.h"

#include "activity.h"
#include "decode/key.h"
#include "server/status.h"

#include <time.h>

enum { ID, THREAD, STATE, AGE, WAITED, REQUEST, LOCKED, MODIFIED, ISOLATION, STRUCTS, COLUMNS };
enum { WAITER_ID, WAITER_LOCK, BLOCKER_ID, BLOCKER_LOCK, EDGE_COLUMNS };

typedef struct {
    dl_session *session;
    dl_str request; /* the id of the lock that it waits for */
    bool holds_locks;
} transaction;

typedef struct {
    dl_survey *survey;
    dl_map by_id; /* of transaction */
    /* MariaDB gives every transaction that has only read the id 0. */
    DL_LIST(transaction) nameless;
} reader;

static bool is_waiting(const dl_str *row)
{
    return dl_equal(row[STATE], DL_S("LOCK WAIT"));
}

static bool is_nameless(dl_str id)
{
    return dl_equal(id, DL_S("0"));
}

static bool read_transactions(dl_survey *survey, dl_rows *rows, dl_error *err)
{
    dl_str sql = DL_S("SELECT trx_id, trx_mysql_thread_id, trx_state, "
                      "TIMESTAMPDIFF(SECOND, trx_started, NOW()), "
                      "TIMESTAMPDIFF(SECOND, trx_wait_started, NOW()), trx_requested_lock_id, "
                      "trx_rows_locked, trx_rows_modified, trx_isolation_level, trx_lock_structs "
                      "FROM information_schema.INNODB_TRX");
    return dl_query(survey->connection, survey->arena, sql, COLUMNS, rows, err);
}

/* INNODB_TRX is a cache that is refreshed only after a tenth of a second without a reader. Where
 * the status disagrees with it, it gets that pause, once. */
static bool read_fresh_transactions(dl_survey *survey, dl_map *awaited, dl_rows *rows,
                                    dl_error *err)
{
    for (int attempt = 0;; attempt++) {
        dl_str status;
        if (!dl_server_status(survey->connection, survey->arena, &status, err) ||
            !read_transactions(survey, rows, err))
            return false;
        *awaited = dl_awaited_in_status(survey->arena, status);
        size_t waiting = 0, agreed = 0;
        DL_EACH (row, *rows) {
            waiting += is_waiting(*row);
            agreed += is_waiting(*row) && dl_map_get(awaited, (uint64_t)dl_number((*row)[THREAD]));
        }
        if (attempt > 0 || (agreed == waiting && agreed == awaited->count))
            return true;
        dl_map_free(awaited);
        nanosleep(&(struct timespec){.tv_nsec = 120000000}, NULL);
    }
}

/* The status has the row's bytes, which decode exactly. MySQL leaves out of it a transaction that
 * has only read, and every server cuts a long list short. */
static dl_lock *awaited_lock(dl_survey *survey, const dl_map *awaited, const dl_str *row)
{
    dl_lock **printed = dl_map_get(awaited, (uint64_t)dl_number(row[THREAD]));
    if (printed == NULL || *printed == NULL || !dl_equal((*printed)->owner, row[ID]))
        return dl_awaited_in_tables(survey->connection, survey->arena, row[REQUEST]);
    dl_lock *lock = *printed;
    DL_EACH (record, lock->records) {
        dl_catalog_load_table(&survey->catalog, survey->connection, survey->arena, lock,
                              &survey->blocking->notes);
        dl_decode_record(survey->arena, survey->catalog.schema, lock, record, false);
    }
    return lock;
}

static void add_transaction(reader *r, const dl_map *awaited, const dl_str *row)
{
    int64_t thread = dl_number(row[THREAD]);
    dl_session *session = dl_session_of(r->survey, thread > 0 ? thread : DL_UNKNOWN);
    session->transaction_id = is_nameless(row[ID]) ? DL_NULL : row[ID];
    session->transaction_seconds = dl_number(row[AGE]);
    session->rows_locked = dl_number(row[LOCKED]);
    session->rows_modified = dl_number(row[MODIFIED]);
    session->isolation = row[ISOLATION];
    session->killable &= !dl_equal(row[STATE], DL_S("ROLLING BACK"));
    if (is_waiting(row)) {
        dl_wait *wait = dl_start_wait(r->survey, session, DL_WAIT_INNODB);
        wait->waited = dl_number(row[WAITED]);
        wait->lock = awaited_lock(r->survey, awaited, row);
    }
    /* A waiter's first two lock structs are its intention on the table, and its request. */
    bool holds_locks = dl_number(row[STRUCTS]) > (is_waiting(row) ? 2 : 0);
    transaction added = {session, row[REQUEST], holds_locks};
    if (!is_nameless(row[ID]))
        *(transaction *)dl_map_put(&r->by_id, dl_hash(row[ID], 0), NULL) = added;
    else if (holds_locks || is_waiting(row))
        *DL_PUSH(r->survey->arena, r->nameless) = added;
}

/* Any of them that is not itself asking for that lock can be its holder. */
static void add_nameless_blockers(reader *r, dl_wait *wait, dl_str lock)
{
    size_t holders = 0;
    DL_EACH (other, r->nameless)
        holders += other->holds_locks && !dl_equal(other->request, lock);
    DL_EACH (other, r->nameless) {
        bool queued = dl_equal(other->request, lock), doubtful = !queued && holders > 1;
        if (other->session->wait == wait || !(queued || other->holds_locks))
            continue;
        *DL_PUSH(r->survey->arena, wait->blockers) = (dl_blocker){other->session, queued, doubtful};
        other->session->killable &= !doubtful;
    }
}

static void add_blocker(reader *r, const transaction *waiter, const dl_str *edge)
{
    if (waiter == NULL || !dl_equal(waiter->request, edge[WAITER_LOCK]) || !waiter->session->wait)
        return;
    dl_wait *wait = waiter->session->wait;
    const transaction *blocker = dl_map_get(&r->by_id, dl_hash(edge[BLOCKER_ID], 0));
    if (is_nameless(edge[BLOCKER_ID]))
        add_nameless_blockers(r, wait, edge[BLOCKER_LOCK]);
    else if (blocker != NULL && blocker != waiter)
        *DL_PUSH(r->survey->arena, wait->blockers) =
            (dl_blocker){blocker->session, dl_equal(blocker->request, edge[BLOCKER_LOCK])};
}

static void add_blockers(reader *r)
{
    dl_survey *survey = r->survey;
    const dl_server_info *server = dl_server(survey->connection);
    dl_str sql = server->mysql8
                     ? DL_S("SELECT REQUESTING_ENGINE_TRANSACTION_ID, REQUESTING_ENGINE_LOCK_ID, "
                            "BLOCKING_ENGINE_TRANSACTION_ID, BLOCKING_ENGINE_LOCK_ID "
                            "FROM performance_schema.data_lock_waits")
                     : DL_S("SELECT requesting_trx_id, requested_lock_id, blocking_trx_id, "
                            "blocking_lock_id FROM information_schema.INNODB_LOCK_WAITS");
    dl_rows edges;
    dl_error ignored;
    if (!dl_query(survey->connection, survey->arena, sql, EDGE_COLUMNS, &edges, &ignored) ||
        (server->mysql8 && !server->performance_schema))
        *DL_PUSH(survey->arena, survey->blocking->notes) =
            dl_format(survey->arena, "The holders of row locks are unknown: %s",
                      dl_why_unread(survey->connection, survey->arena).data);
    DL_EACH (edge, edges) {
        if (!is_nameless((*edge)[WAITER_ID])) {
            add_blocker(r, dl_map_get(&r->by_id, dl_hash((*edge)[WAITER_ID], 0)), *edge);
            continue;
        }
        DL_EACH (waiter, r->nameless)
            add_blocker(r, waiter, *edge);
    }
}

bool dl_survey_innodb(dl_survey *survey, dl_error *err)
{
    dl_map awaited;
    dl_rows rows;
    if (!read_fresh_transactions(survey, &awaited, &rows, err))
        return false;
    reader r = {survey, {sizeof(transaction)}};
    bool any_waits = false;
    DL_EACH (row, rows) {
        add_transaction(&r, &awaited, *row);
        any_waits |= is_waiting(*row);
    }
    if (any_waits)
        add_blockers(&r);
    dl_map_free(&r.by_id);
    dl_map_free(&awaited);
    return true;
}
