#include "server/waits.h"

#include "activity.h"
#include "survey.h"

#include <time.h>

enum { LONGEST_STATEMENT = 3000 };

dl_session *dl_session_of(dl_survey *survey, int64_t thread_id)
{
    dl_session **known = dl_map_put(&survey->by_thread, (uint64_t)thread_id, NULL);
    if (*known == NULL || thread_id == DL_UNKNOWN) {
        *known = DL_NEW(survey->arena, dl_session);
        **known = (dl_session){.thread_id = thread_id,
                               .seconds = DL_UNKNOWN,
                               .transaction_seconds = DL_UNKNOWN,
                               .rows_locked = DL_UNKNOWN,
                               .rows_modified = DL_UNKNOWN};
        *DL_PUSH(survey->arena, survey->blocking->sessions) = *known;
    }
    return *known;
}

dl_wait *dl_start_wait(dl_survey *survey, dl_session *session, int kind)
{
    session->wait = DL_NEW(survey->arena, dl_wait);
    *session->wait = (dl_wait){kind, .waited = session->seconds, .timeout = DL_UNKNOWN};
    return session->wait;
}

static bool survey_connections(dl_survey *survey, dl_error *err)
{
    enum { ID, USER, HOST, DATABASE, COMMAND, TIME, STATE, INFO, COLUMNS };
    dl_rows rows;
    if (!dl_query(survey->connection, survey->arena, DL_S("SHOW FULL PROCESSLIST"), COLUMNS, &rows,
                  err))
        return false;
    DL_EACH (each, rows) {
        const dl_str *row = *each;
        dl_session *session = dl_session_of(survey, dl_number(row[ID]));
        session->user = row[USER];
        session->host = row[HOST].size > 0 ? row[HOST] : DL_NULL;
        session->database = row[DATABASE];
        session->state = row[STATE].size > 0 ? row[STATE] : DL_NULL;
        session->statement = dl_slice(row[INFO], 0, dl_min(row[INFO].size, LONGEST_STATEMENT));
        session->seconds = dl_number(row[TIME]);
        session->idle = dl_equal(row[COMMAND], DL_S("Sleep"));
        /* A KILL of a replication thread would stop replication. */
        session->killable =
            !dl_equal(row[USER], DL_S("system user")) && !dl_equal(row[COMMAND], DL_S("Killed"));
    }
    return true;
}

static void set_timeout(dl_session *session, dl_str variable, dl_str seconds, bool assumed)
{
    dl_wait *wait = session->wait;
    bool for_rows = dl_starts(variable, DL_S("innodb"));
    if (wait != NULL && wait->kind == (for_rows ? DL_WAIT_INNODB : DL_WAIT_METADATA)) {
        wait->timeout = dl_number(seconds);
        wait->timeout_assumed = assumed;
    }
}

/* Only MySQL 8.0 can look up one connection's variables without stopping at every connection. */
static void survey_timeouts(dl_survey *survey)
{
    enum { MOST_LOOKUPS = 100 };
    dl_rows defaults, own;
    dl_error ignored;
    dl_query(survey->connection, survey->arena,
             DL_S("SELECT 'innodb', @@global.innodb_lock_wait_timeout "
                  "UNION ALL SELECT 'metadata', @@global.lock_wait_timeout"),
             2, &defaults, &ignored);
    size_t lookups = dl_server(survey->connection)->mysql8 ? MOST_LOOKUPS : 0;
    DL_EACH (session, survey->blocking->sessions) {
        DL_EACH (row, defaults)
            set_timeout(*session, (*row)[0], (*row)[1], true);
        if ((*session)->wait == NULL || lookups == 0)
            continue;
        dl_str sql = dl_format(
            survey->arena,
            "SELECT VARIABLE_NAME, VARIABLE_VALUE FROM performance_schema.variables_by_thread "
            "WHERE THREAD_ID = PS_THREAD_ID(%lld) "
            "AND VARIABLE_NAME IN ('innodb_lock_wait_timeout', 'lock_wait_timeout')",
            (long long)(*session)->thread_id);
        lookups =
            dl_query(survey->connection, survey->arena, sql, 2, &own, &ignored) ? lookups - 1 : 0;
        DL_EACH (row, own)
            set_timeout(*session, (*row)[0], (*row)[1], false);
    }
}

static void take_last_statements(dl_arena *arena, const dl_activity *activity, dl_session *session)
{
    size_t end = 0;
    while (end < activity->statements.count && activity->statements.items[end].end != INT64_MAX)
        end++;
    dl_span span = dl_transaction_span(activity, end);
    /* A named lock, or one of LOCK TABLES, outlives the transaction that took it. */
    bool for_rows_only = true;
    DL_EACH (waiter, session->waiters)
        for_rows_only &= (*waiter)->wait->kind == DL_WAIT_INNODB;
    session->last_known = activity->statements.count > 0;
    session->last_of_transaction = span.known && for_rows_only;
    for (size_t i = session->last_of_transaction ? span.first : 0; i < end; i++) {
        const dl_event *statement = &activity->statements.items[i];
        if (statement->text.data != NULL && dl_is_worth_listing(statement))
            *DL_PUSH(arena, session->last_statements) = statement->text;
    }
}

static void survey_last_statements(dl_survey *survey)
{
    dl_sessions blockers = {0};
    dl_thread_ids threads = {0};
    DL_EACH (session, survey->blocking->sessions) {
        if ((*session)->waiters.count > 0 && (*session)->thread_id != DL_UNKNOWN) {
            *DL_PUSH(survey->arena, blockers) = *session;
            *DL_PUSH(survey->arena, threads) = (*session)->thread_id;
        }
    }
    dl_activity *activities;
    dl_str why;
    if (blockers.count == 0)
        return;
    if (!dl_read_activities(survey->connection, survey->arena, threads, &activities, &why))
        *DL_PUSH(survey->arena, survey->blocking->notes) =
            dl_format(survey->arena, "Last statements are unknown; %s", why.data);
    for (size_t i = 0; i < blockers.count; i++)
        take_last_statements(survey->arena, &activities[i], blockers.items[i]);
}

bool dl_read_waits(dl_connection *connection, dl_arena *arena, dl_schema *schema,
                   dl_blocking *blocking, dl_error *err)
{
    *blocking =
        (dl_blocking){dl_copy(arena, dl_server(connection)->address), dl_time_at(time(NULL))};
    dl_survey survey = {connection, arena, {schema}, blocking, {sizeof(dl_session *)}};
    bool ok = survey_connections(&survey, err) && dl_survey_innodb(&survey, err);
    if (ok) {
        dl_survey_metadata(&survey);
        dl_arrange_blocking(arena, blocking);
    }
    if (ok && blocking->waiting > 0) {
        survey_last_statements(&survey);
        survey_timeouts(&survey);
    }
    dl_map_free(&survey.by_thread);
    dl_catalog_free(&survey.catalog);
    return ok;
}
