/* deadlock.h: the one model that every stage fills in and every format shows.
 * What the input does not say is DL_NULL, DL_UNKNOWN or NULL. Texts point into the input or into
 * the arena that the deadlock was read in, so whoever keeps one copies it. */
#ifndef DL_DEADLOCK_H
#define DL_DEADLOCK_H
#include "base/time.h"
#include "model/diagnosis.h"
#include "model/lock.h"

typedef enum {
    DL_LAYOUT_UNKNOWN,
    DL_LAYOUT_OLD,     /* two members, and nothing of what (1) holds */
    DL_LAYOUT_NEW,     /* MySQL 8.0.18 and later: HOLDS and WAITING for each member */
    DL_LAYOUT_MARIADB, /* MariaDB 10.6 and later: WAITING and CONFLICTING WITH */
    DL_LAYOUT_TOO_DEEP,
} dl_layout;

typedef struct {
    dl_str text;    /* DL_NULL where the server kept none */
    int64_t error;  /* the error that it ended with, or 0 */
    bool took_lock; /* set by the classifier: it took the lock that the transaction holds */
} dl_earlier_statement;

typedef struct {
    int64_t number; /* the k of "(k)", or else the position in the report */
    dl_str id, operation;
    int64_t active_seconds, tables_in_use, tables_locked;
    int64_t lock_structs, heap_size, row_locks, undo_entries;
    int64_t thread_id, query_id;
    dl_str thread_handle;
    dl_str host, ip, user, state;
    dl_str statement;
    bool statement_cut; /* it reaches the server's limit, or the end of a cut paste */
    dl_lock *waits;
    dl_locks printed; /* under its HOLDS or CONFLICTING WITH, whoever owns them */

    /* Set from a live server. */
    bool earlier_known;
    DL_LIST(dl_earlier_statement) earlier; /* of this transaction only, oldest first */
    bool earlier_partial; /* the oldest of them are gone, so a statement that is absent proves
                             nothing */
    dl_str isolation;

    dl_locks holds;    /* set by the wait graph: granted locks only */
    dl_str normalised; /* set with the fingerprint: the statement without literals or comments */
} dl_transaction;

/* `waiter` and `blocker` are positions in the deadlock's transactions. */
typedef struct {
    size_t waiter, blocker;
    const dl_lock *blocking; /* one of the blocker's holds, or its `waits` when `queued`; or NULL */
    bool queued; /* the blocker holds nothing there: its request is ahead in the queue */
    bool inferred;
} dl_edge;

typedef struct {
    dl_str id, fingerprint;
    dl_time time;
    struct {
        dl_str name;
        int64_t line;
    } source;
    dl_layout layout;
    bool mariadb;           /* the thread lines say so */
    int64_t closer_thread;  /* the connection in an error log's prefix */
    int64_t printed_victim; /* DL_UNKNOWN also for a printed 0 */
    dl_strs missing;        /* the parts that the input lacks, in words; none when it is complete */
    DL_LIST(dl_transaction) transactions;

    /* Set by the wait graph. */
    DL_LIST(dl_edge) edges;
    int64_t victim; /* a transaction's number */
    dl_str victim_reason;

    dl_diagnosis diagnosis;
    dl_strs notes; /* what could not be found out, and what would supply it */

    /* Set by the collector. */
    dl_str server;
    dl_time collected_at;
    int64_t missed; /* deadlocks between the record before and this one */

    bool stored;   /* read from deadlens's own JSON, so already analysed */
    bool redacted; /* literals, keys, users and hosts are hidden */
} dl_deadlock;

/* Values with every number unknown. */
dl_deadlock dl_blank_deadlock(void);
dl_transaction dl_blank_transaction(void);

/* The names in JSON; NULL for the unknown layout. */
const char *dl_layout_name(dl_layout layout);
dl_layout dl_layout_named(dl_str name);

/* What the server weighs to choose a victim: lock structs and undo entries. May be DL_UNKNOWN. */
int64_t dl_weight(const dl_transaction *transaction);
#endif
