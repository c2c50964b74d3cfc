/* blocking.h: who is blocking whom at one moment, and whom to kill. */
#ifndef DL_BLOCKING_H
#define DL_BLOCKING_H
#include "base/time.h"
#include "model/lock.h"

typedef struct dl_session dl_session;

typedef struct {
    dl_session *session;
    bool queued;   /* it holds nothing there: its own request is ahead in the queue */
    bool doubtful; /* it is one of several that the server does not tell apart */
} dl_blocker;

typedef struct {
    enum { DL_WAIT_INNODB, DL_WAIT_METADATA, DL_WAIT_NAMED } kind;
    dl_lock *lock;           /* of an InnoDB wait, with its key decoded; may be NULL */
    dl_str object, mode;     /* of a metadata wait: "table", "schema", ...; "EXCLUSIVE", ... */
    dl_str schema, name;     /* of that object, or the name given to GET_LOCK */
    int64_t waited, timeout; /* in seconds */
    bool timeout_assumed;    /* it is the server's default, which the connection may have changed */
    DL_LIST(dl_blocker) blockers; /* none where the server does not say */
} dl_wait;

struct dl_session {
    int64_t thread_id; /* DL_UNKNOWN for a prepared XA transaction that has no connection */
    dl_str user, host, database;
    dl_str state, statement;
    bool idle, killable;
    int64_t seconds; /* since its statement started, or since it became idle */

    dl_str transaction_id, isolation;
    int64_t transaction_seconds, rows_locked, rows_modified;

    dl_strs last_statements; /* oldest first */
    bool last_known;
    bool last_of_transaction; /* otherwise some may be older than the transaction */

    dl_wait *wait; /* NULL unless it waits */

    /* Set by dl_arrange_blocking. */
    DL_LIST(dl_session *) waiters;
    const dl_session *parent; /* the blocker that it is shown under */
    size_t depth;
    size_t frees;                /* the waiters that could go on, in turn, if it ended */
    size_t trial, blockers_left; /* working state */
    bool placed, in_cycle;
};

typedef DL_LIST(dl_session *) dl_sessions;

typedef struct {
    dl_str server;
    dl_time time;
    dl_sessions sessions;
    dl_strs notes;

    /* Set by dl_arrange_blocking. */
    size_t waiting;
    struct {
        dl_sessions sessions; /* usually one; none if no KILL would help */
        dl_str sql;
        size_t frees;
    } kill;
} dl_blocking;

/* Keeps the sessions that block or wait, as trees: the worst root first, and each waiter after its
 * parent. Chooses the KILL that frees the most. */
void dl_arrange_blocking(dl_arena *arena, dl_blocking *blocking);

/* Hides literals, keys, lock names, users and hosts. */
void dl_redact_blocking(dl_arena *arena, dl_blocking *blocking);

/* DL_UNKNOWN where it has no timeout, or none is known. */
int64_t dl_time_left(const dl_wait *wait);
#endif
