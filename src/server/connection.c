#include "server/connection.h"

#include "library.h"
#include "sql/lexer.h"

#include <mysqld_error.h>
#include <stdlib.h>

struct dl_connection {
    MYSQL *mysql;
    dl_arena arena;
    dl_server_info server;
    dl_failure failure;
    unsigned timeout;
};

static const char try_tls[] = "check --ssl-ca, --ssl-cert and --ssl-key, and that the server's "
                              "certificate names the host";
static const char try_login[] = "check the user and the password; -p asks for one";
enum { SECURE_TRANSPORT_REQUIRED = 3159 };

static const struct {
    unsigned code;
    dl_failure failure;
    const char *login_hint;
} errors[] = {
    {CR_CONNECTION_ERROR, DL_FAILURE_LOST,
     "is the server running there? Name it with -h and -P, or its socket with -S"},
    {CR_CONN_HOST_ERROR, DL_FAILURE_LOST, "is the server running there? Check -h and -P"},
    {CR_UNKNOWN_HOST, DL_FAILURE_LOST, "check the name after -h; the port goes after -P"},
    {CR_SERVER_GONE_ERROR, DL_FAILURE_LOST},
    {CR_SERVER_LOST, DL_FAILURE_LOST,
     "it hung up, or was silent for too long: check -P, or raise --connect-timeout"},
    {CR_SERVER_LOST_EXTENDED, DL_FAILURE_LOST},
    {ER_CON_COUNT_ERROR, DL_FAILURE_LOST, "try again, or raise max_connections"},
    {ER_SERVER_SHUTDOWN, DL_FAILURE_LOST},
    {CR_SSL_CONNECTION_ERROR, DL_FAILURE_DENIED, try_tls},
    {SECURE_TRANSPORT_REQUIRED, DL_FAILURE_DENIED, "give --ssl-mode=REQUIRED"},
    {ER_ACCESS_DENIED_ERROR, DL_FAILURE_DENIED, try_login},
    {ER_ACCESS_DENIED_NO_PASSWORD_ERROR, DL_FAILURE_DENIED, try_login},
    {ER_HOST_NOT_PRIVILEGED, DL_FAILURE_DENIED, "create an account for this host on the server"},
    {ER_SPECIFIC_ACCESS_DENIED_ERROR, DL_FAILURE_DENIED},
    {ER_DBACCESS_DENIED_ERROR, DL_FAILURE_DENIED},
    {ER_TABLEACCESS_DENIED_ERROR, DL_FAILURE_DENIED},
    {ER_COLUMNACCESS_DENIED_ERROR, DL_FAILURE_DENIED},
    {ER_NO_SUCH_TABLE, DL_FAILURE_MISSING},
    {ER_BAD_DB_ERROR, DL_FAILURE_MISSING},
    {ER_UNKNOWN_TABLE, DL_FAILURE_MISSING},
};

/* Sets `failure`, and gives the next step for a failed login. */
static const char *note_failure(dl_connection *connection)
{
    connection->failure = DL_FAILURE_OTHER;
    for (size_t i = 0; i < DL_COUNT(errors); i++) {
        if (errors[i].code == mysql_errno(connection->mysql)) {
            connection->failure = errors[i].failure;
            return errors[i].login_hint;
        }
    }
    return NULL;
}

static bool fail_without_tls(dl_connection *connection, dl_tls_mode mode, dl_error *err)
{
    connection->failure = DL_FAILURE_DENIED;
    dl_fail(err, "%.*s offers no TLS, but the SSL mode is %s", DL_F(connection->server.address),
            dl_tls_modes[mode - DL_TLS_DISABLED]);
    return dl_hint(err, "turn TLS on at the server, or allow plain text with --ssl-mode=PREFERRED");
}

static bool log_in(dl_connection *connection, const dl_settings *settings, dl_error *err)
{
    MYSQL *mysql = connection->mysql;
    dl_tls_mode mode = dl_settings_tls(settings);
    connection->failure = DL_FAILURE_DENIED;
    if (mode == DL_TLS_VERIFY_CA && settings->ca == NULL && settings->ca_path == NULL) {
        dl_fail(err, "the SSL mode VERIFY_CA needs a certificate to verify against");
        return dl_hint(err, "give --ssl-ca FILE");
    }
    if (!dl_configure_library(mysql, settings, err))
        return false;
    const char *host = dl_settings_use_socket(settings) ? NULL : settings->host;
    const char *password = settings->password ? settings->password : "";
    bool in = mysql_real_connect(mysql, host, settings->user, password, NULL, settings->port,
                                 settings->socket, 0) != NULL;
    if (mode >= DL_TLS_REQUIRED &&
        (in ? mysql_get_ssl_cipher(mysql) == NULL : dl_server_lacks_tls(mysql)))
        return fail_without_tls(connection, mode, err);
    if (in)
        return true;
    const char *hint = note_failure(connection);
    dl_fail(err, "cannot connect to %.*s: %s (error %u)", DL_F(connection->server.address),
            mysql_error(mysql), mysql_errno(mysql));
    return dl_hint(err, "%s", hint ? hint : "check that the mysql client can connect this way");
}

static dl_str quoted_account(dl_arena *arena, dl_str account)
{
    size_t at = account.size;
    while (at > 0 && account.data[at - 1] != '@')
        at--;
    dl_buf quoted = {arena};
    dl_sql_add_string(&quoted, dl_slice(account, 0, at > 0 ? at - 1 : 0));
    dl_add_char(&quoted, '@');
    dl_sql_add_string(&quoted, dl_after(account, at));
    return dl_text(&quoted);
}

/* Binary results keep emoji and foreign bytes from turning into "?". The rest undoes what the
 * server's own defaults could do to our queries, and never waits long behind an ALTER. */
static bool start_session(dl_connection *connection, bool hide_account, dl_error *err)
{
    dl_str set = DL_S("SET NAMES utf8mb4, character_set_results = binary, sql_mode = '', "
                      "sql_quote_show_create = 1, sql_select_limit = 1000000, autocommit = 1, "
                      "time_zone = 'SYSTEM', lock_wait_timeout = 1");
    dl_str ask = DL_S("SELECT VERSION(), CURRENT_USER(), @@hostname, @@port, @@performance_schema");
    dl_rows rows;
    if (!dl_query(connection, &connection->arena, set, 0, &rows, err) ||
        !dl_query(connection, &connection->arena, ask, 5, &rows, err))
        return false;
    dl_server_info *server = &connection->server;
    if (rows.count == 0 || rows.items[0][0].data == NULL)
        return dl_fail(err, "%.*s does not tell its version", DL_F(server->address));
    const dl_str *row = rows.items[0];
    server->version = row[0];
    server->account = hide_account ? DL_S("'?'@'?'") : quoted_account(&connection->arena, row[1]);
    server->hostname = row[2];
    server->port = dl_number(row[3]);
    server->performance_schema = dl_number(row[4]) == 1;
    server->mariadb = dl_contains(server->version, DL_S("MariaDB"));
    server->mysql8 = !server->mariadb && strtol(server->version.data, NULL, 10) >= 8;
    return true;
}

dl_connection *dl_connect(const dl_settings *settings, dl_failure *why, dl_error *err)
{
    dl_connection *connection = dl_realloc(NULL, sizeof *connection);
    *connection = (dl_connection){mysql_init(NULL), .timeout = dl_settings_timeout(settings)};
    connection->server.address = dl_settings_address(&connection->arena, settings);
    if (connection->mysql == NULL)
        dl_fail(err, "the client library cannot start");
    else if (log_in(connection, settings, err) &&
             start_session(connection, settings->hide_account, err))
        return connection;
    if (why != NULL)
        *why = connection->failure == DL_FAILURE_DENIED ? DL_FAILURE_DENIED : DL_FAILURE_LOST;
    dl_disconnect(connection);
    return NULL;
}

void dl_disconnect(dl_connection *connection)
{
    if (connection == NULL)
        return;
    mysql_close(connection->mysql);
    dl_arena_free(&connection->arena);
    free(connection);
}

const dl_server_info *dl_server(const dl_connection *connection)
{
    return &connection->server;
}

static bool fail_query(dl_connection *connection, dl_error *err)
{
    MYSQL *mysql = connection->mysql;
    dl_str address = connection->server.address;
    if (connection->failure != DL_FAILURE_LOST)
        note_failure(connection);
    if (connection->failure != DL_FAILURE_LOST)
        return dl_fail(err, "%.*s answered: %s (error %u)", DL_F(address), mysql_error(mysql),
                       mysql_errno(mysql));
    dl_fail(err, "%.*s hung up, or gave no answer in %u s", DL_F(address), connection->timeout);
    return dl_hint(err, "try again; for a slow server, raise --connect-timeout");
}

static void copy_rows(dl_arena *arena, MYSQL_RES *result, size_t columns, dl_rows *rows)
{
    size_t fields = mysql_num_fields(result);
    for (MYSQL_ROW row; (row = mysql_fetch_row(result)) != NULL;) {
        const unsigned long *sizes = mysql_fetch_lengths(result);
        dl_str *values = dl_alloc(arena, dl_max(fields, columns) * sizeof *values);
        for (size_t i = 0; i < fields; i++)
            values[i] = dl_copy(arena, (dl_str){row[i], sizes[i]});
        *DL_PUSH(arena, *rows) = values;
    }
}

bool dl_query(dl_connection *connection, dl_arena *arena, dl_str sql, size_t columns, dl_rows *rows,
              dl_error *err)
{
    MYSQL *mysql = connection->mysql;
    *rows = (dl_rows){0};
    if (connection->failure == DL_FAILURE_LOST || mysql_real_query(mysql, sql.data, sql.size) != 0)
        return fail_query(connection, err);
    MYSQL_RES *result = mysql_store_result(mysql);
    if (result == NULL && mysql_field_count(mysql) > 0)
        return fail_query(connection, err);
    if (result != NULL)
        copy_rows(arena, result, columns, rows);
    mysql_free_result(result);
    connection->failure = DL_FAILURE_NONE;
    return true;
}

dl_failure dl_last_failure(const dl_connection *connection)
{
    return connection->failure;
}

dl_str dl_grant(dl_arena *arena, const dl_connection *connection, const char *what)
{
    return dl_format(arena, "GRANT %s TO %.*s;", what, DL_F(connection->server.account));
}
