/* activity.h: the last few statements and transactions of some connections, as performance_schema
 * remembers them. */
#ifndef DL_ACTIVITY_H
#define DL_ACTIVITY_H
#include "base/map.h"
#include "model/deadlock.h"
#include "server/connection.h"

typedef struct {
    int64_t id, end; /* a connection numbers its events; `end` is INT64_MAX while this one runs */
    int64_t parent;  /* the event that it started within */
    dl_str kind;     /* "sql/insert", "sp/stmt", "com/Execute" */
    dl_str text;     /* of a transaction, its isolation level */
    int64_t error, query_id;
    int64_t started_ms, ended_ms; /* Unix time */
} dl_event;

typedef DL_LIST(dl_event) dl_events;

typedef struct {
    dl_events statements, transactions; /* oldest first */
    bool full;                          /* older statements may have made way for these */
} dl_activity;

typedef DL_LIST(int64_t) dl_thread_ids;

/* After performance_schema gave nothing: the end of a sentence that starts "... are unknown: ",
 * with the setting or GRANT that would help. */
dl_str dl_why_unread(dl_connection *connection, dl_arena *arena);

/* `activities` gets one item for each of `threads`. On failure they are empty, and `why` is set. */
bool dl_read_activities(dl_connection *connection, dl_arena *arena, dl_thread_ids threads,
                        dl_activity **activities, dl_str *why);

/* The statements that surely belong to one transaction: those from position `first` on. */
typedef struct {
    bool known;
    bool partial; /* it may have begun before `first` */
    size_t first;
    dl_str isolation;
} dl_span;

/* The transaction of the statement at `position`; one past the last means the present. */
dl_span dl_transaction_span(const dl_activity *activity, size_t position);

/* False for what cannot have taken a lock and would only be noise: BEGIN, a ping, a prepare. */
bool dl_is_worth_listing(const dl_event *statement);
#endif
