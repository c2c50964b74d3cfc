/* connection.h: one connection to a server, over either client library. Every call has a timeout,
 * and no message holds the password. */
#ifndef DL_CONNECTION_H
#define DL_CONNECTION_H
#include "server/settings.h"

typedef struct dl_connection dl_connection;

typedef struct {
    dl_str address;  /* as dl_settings_address gives it */
    dl_str version;  /* "8.4.2" */
    dl_str account;  /* quoted for a GRANT: 'app'@'%' */
    dl_str hostname; /* the server's own @@hostname */
    int64_t port;
    bool mariadb;
    bool mysql8; /* MySQL 8.0 or later */
    bool performance_schema;
} dl_server_info;

typedef enum {
    DL_FAILURE_NONE,
    DL_FAILURE_DENIED,  /* a privilege is missing */
    DL_FAILURE_MISSING, /* no such table or database */
    DL_FAILURE_LOST,    /* the connection is gone, and every later query fails at once */
    DL_FAILURE_OTHER,
} dl_failure;

/* NULL on failure. `why`, which may be NULL, is then DL_FAILURE_DENIED for a refusal that will not
 * pass, or else DL_FAILURE_LOST. `settings` can be used again, to reconnect. */
dl_connection *dl_connect(const dl_settings *settings, dl_failure *why, dl_error *err);
/* `connection` may be NULL. */
void dl_disconnect(dl_connection *connection);
/* It lives as long as the connection. */
const dl_server_info *dl_server(const dl_connection *connection);

/* A row is an array of its columns' bytes, with DL_NULL for NULL. */
typedef DL_LIST(const dl_str *) dl_rows;

/* Every row has at least `columns` values. */
bool dl_query(dl_connection *connection, dl_arena *arena, dl_str sql, size_t columns, dl_rows *rows,
              dl_error *err);

/* Why the last query failed. */
dl_failure dl_last_failure(const dl_connection *connection);
/* "GRANT PROCESS ON *.* TO 'app'@'%';" for "PROCESS ON *.*". */
dl_str dl_grant(dl_arena *arena, const dl_connection *connection, const char *what);
#endif
