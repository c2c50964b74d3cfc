#include "activity.h"

enum { THREAD, ID, END, PARENT, KIND, TEXT, ERROR, QUERY, STARTED, ENDED, RING, COLUMNS };

/* Timers count picoseconds since start-up, and wrap after 213 days. This statement's own timer ties
 * them to the clock. MySQL 8.0 has query ids, and needs no times. */
static void add_time(dl_buf *sql, const char *timer)
{
    dl_add_format(sql,
                  "FLOOR(UNIX_TIMESTAMP(NOW(6)) * 1000 - MOD(18446744073709551616 + me.now - e.%s "
                  "+ 1e15, 18446744073709551616) / 1e9 + 1e6), ",
                  timer);
}

static void add_select(dl_buf *sql, const dl_server_info *server, const char *table, dl_str ids)
{
    bool statements = dl_starts(dl_cstr(table), DL_S("statements"));
    bool timed = statements && !server->mysql8;
    dl_add_format(sql,
                  "%sSELECT t.PROCESSLIST_ID, e.EVENT_ID, e.END_EVENT_ID, e.NESTING_EVENT_ID, "
                  "e.EVENT_NAME, %s, %s, ",
                  sql->size > 0 ? " UNION ALL " : "",
                  statements ? "BINARY e.SQL_TEXT, e.MYSQL_ERRNO" : "BINARY e.ISOLATION_LEVEL, 0",
                  statements && server->mysql8 ? "e.STATEMENT_ID" : "NULL");
    if (timed) {
        add_time(sql, "TIMER_START");
        add_time(sql, "TIMER_END");
    } else {
        dl_add_cstr(sql, "NULL, NULL, ");
    }
    dl_add_format(sql,
                  "@@performance_schema_events_statements_history_size "
                  "FROM performance_schema.threads t "
                  "JOIN performance_schema.events_%s e USING (THREAD_ID) %s "
                  "WHERE t.PROCESSLIST_ID IN (%.*s)",
                  table,
                  timed ? "JOIN (SELECT MAX(TIMER_START) now FROM performance_schema.threads "
                          "JOIN performance_schema.events_statements_current USING (THREAD_ID) "
                          "WHERE PROCESSLIST_ID = CONNECTION_ID()) me"
                        : "",
                  DL_F(ids));
}

/* An event moves from "current" to "history", so in this order none is missed. */
static dl_str activity_query(dl_arena *arena, const dl_server_info *server, dl_thread_ids threads)
{
    static const char *const tables[] = {"statements_current", "statements_history",
                                         "transactions_current", "transactions_history"};
    dl_buf ids = {arena}, sql = {arena};
    DL_EACH (thread, threads)
        dl_add_format(&ids, "%s%lld", ids.size > 0 ? "," : "", (long long)*thread);
    for (size_t i = 0; i < DL_COUNT(tables); i++)
        add_select(&sql, server, tables[i], dl_text(&ids));
    return dl_text(&sql);
}

static void add_event(dl_arena *arena, dl_activity *activity, const dl_str *row)
{
    dl_str prefix = DL_S("statement/");
    bool statement = dl_starts(row[KIND], prefix);
    dl_events *events = statement ? &activity->statements : &activity->transactions;
    dl_event event = {
        .id = dl_number(row[ID]),
        .end = row[END].data ? dl_number(row[END]) : INT64_MAX,
        .parent = dl_number(row[PARENT]),
        .kind = statement ? dl_after(row[KIND], prefix.size) : row[KIND],
        .text = row[TEXT],
        .error = row[ERROR].data ? dl_number(row[ERROR]) : 0,
        .query_id = dl_number(row[QUERY]),
        .started_ms = dl_number(row[STARTED]),
        .ended_ms = row[END].data ? dl_number(row[ENDED]) : INT64_MAX,
    };
    size_t at = 0;
    while (at < events->count && events->items[at].id < event.id)
        at++;
    if (at == events->count || events->items[at].id != event.id) {
        DL_PUSH(arena, *events);
        memmove(&events->items[at + 1], &events->items[at],
                (events->count - 1 - at) * sizeof event);
    }
    events->items[at] = event;
    activity->full = (int64_t)activity->statements.count >= dl_number(row[RING]);
}

dl_str dl_why_unread(dl_connection *connection, dl_arena *arena)
{
    if (!dl_server(connection)->performance_schema)
        return DL_S("performance_schema is off; turning it on needs a restart.");
    if (dl_last_failure(connection) != DL_FAILURE_DENIED)
        return DL_S("performance_schema did not answer.");
    return dl_format(arena, "to see them, run %s",
                     dl_grant(arena, connection, "SELECT ON performance_schema.*").data);
}

bool dl_read_activities(dl_connection *connection, dl_arena *arena, dl_thread_ids threads,
                        dl_activity **activities, dl_str *why)
{
    const dl_server_info *server = dl_server(connection);
    *activities = dl_alloc(arena, (threads.count + 1) * sizeof **activities);
    dl_rows rows = {0};
    dl_error ignored;
    if (!server->performance_schema ||
        (threads.count > 0 && !dl_query(connection, arena, activity_query(arena, server, threads),
                                        COLUMNS, &rows, &ignored))) {
        *why = dl_why_unread(connection, arena);
        return false;
    }
    dl_map positions = {sizeof(size_t)};
    for (size_t i = 0; i < threads.count; i++)
        *(size_t *)dl_map_put(&positions, (uint64_t)threads.items[i], NULL) = i;
    DL_EACH (row, rows) {
        const size_t *at = dl_map_get(&positions, (uint64_t)dl_number((*row)[THREAD]));
        if (at != NULL)
            add_event(arena, &(*activities)[*at], *row);
    }
    dl_map_free(&positions);
    return true;
}
