/* status.h: what a server says of its deadlocks. */
#ifndef DL_STATUS_H
#define DL_STATUS_H
#include "model/deadlock.h"
#include "server/connection.h"

/* The text of SHOW ENGINE INNODB STATUS. */
bool dl_server_status(dl_connection *connection, dl_arena *arena, dl_str *status, dl_error *err);

/* The status's latest deadlock, parsed but not analysed; NULL if there has been none since the
 * server started. The caller names its `source`. Fails if there is one that cannot be read.
 * Nothing outside the deadlock section is taken for a report. */
bool dl_latest_deadlock(dl_arena *arena, dl_str status, dl_deadlock **deadlock, dl_error *err);

/* The deadlocks since the server started, in one cheap query. DL_UNKNOWN where the counter cannot
 * be trusted, not even to move: before MySQL 8.0, or when it is switched off. */
bool dl_server_deadlock_count(dl_connection *connection, dl_arena *arena, int64_t *count,
                              dl_error *err);

/* When the server started, in Unix seconds: the same number until it restarts.
 * DL_UNKNOWN if it does not say. */
bool dl_server_started(dl_connection *connection, dl_arena *arena, int64_t *started, dl_error *err);

/* Gives a time that the server printed without a zone the offset that its clock had then. A time
 * that cannot be placed, as in the hour that repeats in autumn, is left as it is. */
void dl_server_add_zone(dl_connection *connection, dl_arena *arena, dl_time *time);
#endif
