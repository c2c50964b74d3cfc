#include "server/status.h"

#include "base/regex.h"
#include "input/text.h"

enum { HOUR = 3600 };

static bool query_with_process(dl_connection *connection, dl_arena *arena, dl_str sql,
                               dl_rows *rows, dl_error *err)
{
    if (dl_query(connection, arena, sql, 3, rows, err))
        return true;
    if (dl_last_failure(connection) != DL_FAILURE_DENIED)
        return false;
    dl_fail(err, "the account lacks the PROCESS privilege on %.*s",
            DL_F(dl_server(connection)->address));
    return dl_hint(err, "as an administrator, run: %s",
                   dl_grant(arena, connection, "PROCESS ON *.*").data);
}

bool dl_server_status(dl_connection *connection, dl_arena *arena, dl_str *status, dl_error *err)
{
    dl_rows rows;
    if (!query_with_process(connection, arena, DL_S("SHOW ENGINE INNODB STATUS"), &rows, err))
        return false;
    *status = rows.count > 0 ? rows.items[0][2] : DL_NULL;
    return dl_contains(*status, DL_S("INNODB MONITOR OUTPUT")) ||
           dl_fail(err, "%.*s gives no InnoDB status", DL_F(dl_server(connection)->address));
}

static size_t find(dl_str text, dl_str part)
{
    const char *at = memmem(text.data, text.size, part.data, part.size);
    return at ? (size_t)(at - text.data) : text.size;
}

/* The latest foreign key error comes first, and prints a statement that can hold anything. */
static dl_str after_failed_statement(dl_str status)
{
    DL_REGEX(first_section,
             "\\n(?:(LATEST FOREIGN KEY ERROR)|LATEST DETECTED DEADLOCK|TRANSACTIONS)\\n");
    DL_REGEX(statement, "(?s)\\G.{0,4000}\\nForeign key constraint fails for table ");
    dl_match match;
    bool failed = dl_find(&first_section, status, 0, &match) && dl_group(&match, 1).data != NULL &&
                  dl_find(&statement, status, match.end, &match);
    return failed ? dl_after(status, match.end) : status;
}

bool dl_latest_deadlock(dl_arena *arena, dl_str status, dl_deadlock **deadlock, dl_error *err)
{
    *deadlock = NULL;
    status = after_failed_statement(status);
    size_t start = find(status, DL_S("\nLATEST DETECTED DEADLOCK\n"));
    if (start >= find(status, DL_S("\nTRANSACTIONS\n------------\nTrx id counter ")))
        return true;
    dl_batch batch = {0};
    dl_read_text(arena, dl_after(status, start + 1), DL_INPUT_ENDS, &batch);
    if (batch.found.count == 0) {
        dl_str why = batch.problems.count > 0 ? batch.problems.items[0].message : DL_S("no member");
        dl_fail(err, "the server reports a deadlock that cannot be read: %.*s", DL_F(why));
        return dl_hint(err, "deadlens fetch --raw prints the report");
    }
    *deadlock = &batch.found.items[0].deadlock;
    (*deadlock)->source.line = DL_UNKNOWN;
    return true;
}

static bool query_number(dl_connection *connection, dl_arena *arena, const char *sql,
                         int64_t *number, dl_error *err)
{
    dl_rows rows;
    bool ok = query_with_process(connection, arena, dl_cstr(sql), &rows, err);
    *number = rows.count > 0 ? dl_number(rows.items[0][0]) : DL_UNKNOWN;
    return ok;
}

bool dl_server_deadlock_count(dl_connection *connection, dl_arena *arena, int64_t *count,
                              dl_error *err)
{
    const dl_server_info *server = dl_server(connection);
    *count = DL_UNKNOWN;
    if (!server->mariadb && !server->mysql8)
        return true;
    const char *sql = server->mariadb ? "SELECT COUNT FROM information_schema.INNODB_METRICS "
                                        "WHERE NAME = 'lock_deadlocks' AND ENABLED = 1"
                                      : "SELECT COUNT FROM information_schema.INNODB_METRICS "
                                        "WHERE NAME = 'lock_deadlocks' AND STATUS = 'enabled'";
    return query_number(connection, arena, sql, count, err);
}

/* Both times are those of the statement's start, so the difference does not wobble. */
bool dl_server_started(dl_connection *connection, dl_arena *arena, int64_t *started, dl_error *err)
{
    dl_str sql =
        dl_format(arena,
                  "SELECT UNIX_TIMESTAMP() - CAST(VARIABLE_VALUE AS SIGNED) "
                  "FROM %s.global_status WHERE VARIABLE_NAME = 'Uptime'",
                  dl_server(connection)->mariadb ? "information_schema" : "performance_schema");
    return query_number(connection, arena, sql.data, started, err) ||
           dl_last_failure(connection) != DL_FAILURE_LOST;
}

/* Minutes east of UTC, plus a day so that it has no sign. */
static void add_offset_at(dl_buf *sql, int64_t clock)
{
    dl_str at = dl_format(sql->arena, "'1970-01-01' + INTERVAL %lld SECOND", (long long)clock);
    dl_add_format(sql, "1440 + TIMESTAMPDIFF(MINUTE, CONVERT_TZ(%s, 'SYSTEM', '+00:00'), %s)",
                  at.data, at.data);
}

/* InnoDB prints the operating system's time, whatever the server's time_zone is. */
void dl_server_add_zone(dl_connection *connection, dl_arena *arena, dl_time *time)
{
    if (!time->known || time->zoned)
        return;
    dl_buf sql = {arena};
    for (int64_t hours = -1; hours <= 1; hours++) {
        dl_add_cstr(&sql, hours < 0 ? "SELECT " : ", ");
        add_offset_at(&sql, time->clock + hours * HOUR);
    }
    dl_rows rows;
    dl_error ignored;
    if (!dl_query(connection, arena, dl_text(&sql), 3, &rows, &ignored) || rows.count == 0)
        return;
    int64_t offset = dl_number(rows.items[0][1]);
    bool clock_went_back = dl_number(rows.items[0][2]) < dl_number(rows.items[0][0]);
    time->zoned = offset != DL_UNKNOWN && !clock_went_back;
    time->offset_minutes = time->zoned ? (int)offset - 1440 : 0;
}
