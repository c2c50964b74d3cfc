#include "survey.h"

#include "parse/lock.h"
#include "sql/lexer.h"

static dl_lock *lock_at(dl_arena *arena, dl_str status, size_t at)
{
    dl_token token;
    if (!dl_token_at(status, at, &token) || token.kind != DL_TOKEN_LOCK)
        return NULL;
    dl_lock *lock = DL_NEW(arena, dl_lock);
    dl_read_lock(arena, &token, lock);
    if (dl_token_at(status, dl_skip_space(status, token.match.end), &token) &&
        token.kind == DL_TOKEN_RECORD)
        dl_read_record(status, &token, DL_PUSH(arena, lock->records));
    return lock;
}

dl_map dl_awaited_in_status(dl_arena *arena, dl_str status)
{
    DL_REGEX(waiter, "\\nLOCK WAIT .*\\n\\w+ thread id (\\d+)");
    DL_REGEX(request, "\\n------- TRX HAS BEEN WAITING .* FOR THIS LOCK TO BE GRANTED:\\n");
    DL_REGEX(list, "\\nLIST OF TRANSACTIONS FOR EACH SESSION:\\n");
    dl_map locks = {sizeof(dl_lock *)};
    dl_match match;
    if (!dl_find(&list, status, 0, &match))
        return locks;
    while (dl_find(&waiter, status, match.end, &match)) {
        int64_t thread = dl_number(dl_group(&match, 1));
        if (!dl_find(&request, status, match.end, &match))
            break;
        *(dl_lock **)dl_map_put(&locks, (uint64_t)thread, NULL) = lock_at(arena, status, match.end);
    }
    return locks;
}

/* LOCK_DATA is like: 38352, 'abc', NULL, 0x99B2DE */
static void read_key(dl_arena *arena, dl_str data, dl_record *record)
{
    *record = (dl_record){DL_UNKNOWN, DL_UNKNOWN, DL_UNKNOWN, .decoded = true};
    record->supremum = dl_equal(data, DL_S("supremum pseudo-record"));
    for (dl_sql_token token;
         !record->supremum && (token = dl_sql_next(&data)).kind != DL_SQL_END;) {
        dl_value value = {.text = token.text, .guessed = true};
        if (dl_sql_is(token, ","))
            continue;
        if (dl_sql_is(token, "-"))
            value.text.size += dl_sql_next(&data).text.size;
        value.quoted = token.kind == DL_SQL_STRING;
        if (value.quoted || dl_sql_is(token, "NULL"))
            value.text = value.quoted ? dl_sql_unquote(arena, token) : DL_NULL;
        *DL_PUSH(arena, record->key) = value;
    }
}

static dl_scope scope_of(dl_str type, dl_str mode, bool mysql8)
{
    if (dl_equal(type, DL_S("TABLE")))
        return DL_SCOPE_TABLE;
    if (dl_contains(mode, DL_S("REC_NOT_GAP")))
        return DL_SCOPE_RECORD;
    /* Nothing else waits for a gap. */
    if (dl_contains(mode, DL_S("GAP")) || dl_contains(mode, DL_S("INSERT_INTENTION")))
        return DL_SCOPE_INSERT_INTENTION;
    return mysql8 ? DL_SCOPE_NEXT_KEY : DL_SCOPE_UNKNOWN;
}

dl_lock *dl_awaited_in_tables(dl_connection *connection, dl_arena *arena, dl_str lock_id)
{
    enum { TYPE, MODE, INDEX, DATA, TABLE, SCHEMA, COLUMNS };
    bool mysql8 = dl_server(connection)->mysql8;
    dl_buf sql = {arena};
    dl_add_cstr(&sql, mysql8 ? "SELECT LOCK_TYPE, LOCK_MODE, INDEX_NAME, LOCK_DATA, OBJECT_NAME, "
                               "OBJECT_SCHEMA FROM performance_schema.data_locks "
                               "WHERE ENGINE = 'INNODB' AND ENGINE_LOCK_ID = "
                             : "SELECT lock_type, lock_mode, lock_index, lock_data, lock_table "
                               "FROM information_schema.INNODB_LOCKS WHERE lock_id = ");
    dl_sql_add_string(&sql, lock_id);
    dl_rows rows;
    dl_error ignored;
    if (!dl_query(connection, arena, dl_text(&sql), COLUMNS, &rows, &ignored) || rows.count == 0)
        return NULL;
    const dl_str *row = rows.items[0];
    dl_str mode = row[MODE], names = row[TABLE];
    dl_lock *lock = DL_NEW(arena, dl_lock);
    *lock = (dl_lock){.schema = row[SCHEMA],
                      .table = row[TABLE],
                      .index = row[INDEX],
                      .mode = dl_mode_named(dl_sql_next(&mode).text),
                      .scope = scope_of(row[TYPE], row[MODE], mysql8)};
    if (!mysql8) {
        lock->schema = dl_sql_unquote(arena, dl_sql_next(&names));
        dl_sql_next(&names);
        lock->table = dl_sql_unquote(arena, dl_sql_next(&names));
    }
    if (row[DATA].data != NULL)
        read_key(arena, row[DATA], DL_PUSH(arena, lock->records));
    return lock;
}
