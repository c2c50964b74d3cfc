/* cycle.h: the members of a deadlock, each with what took the lock that it wants and the lock that
 * it holds. A report never says; each origin is an inference, and carries its reason. */
#ifndef DL_CYCLE_H
#define DL_CYCLE_H
#include "model/deadlock.h"
#include "questions.h"

/* What took a lock. Those from DL_BY_UNIQUE_CHECK on name a pattern, in order of precedence. */
typedef enum {
    DL_BY_STATEMENT, /* an ordinary write or FOR UPDATE, of rows that it names */
    DL_BY_SHARED_READ,
    DL_BY_UNIQUE_CHECK,
    DL_BY_UPSERT,
    DL_BY_SOURCE_READ,
    DL_BY_FOREIGN_KEY,
    DL_BY_SCAN,
    DL_TAKERS,
} dl_taker;

#define DL_OR_BY(taker) (1U << DL_BY_##taker)

typedef struct {
    dl_taker by;
    dl_confidence confidence;
    const char *why; /* a template, or NULL */
    unsigned rivals; /* the other takers that the evidence allows */
} dl_origin;

typedef enum { DL_DOING_UNKNOWN, DL_SEEKING, DL_FETCHING, DL_INSERTING, DL_CHANGING } dl_doing;

typedef struct dl_party {
    dl_transaction *transaction;
    dl_doing doing;
    const dl_lock *request;   /* may be NULL */
    const dl_lock *held;      /* what it upgrades, or else what its waiter waits for; may be NULL */
    struct dl_party *waiter;  /* who waits for it; may be NULL */
    struct dl_party *blocker; /* whom it waits for; may be NULL */
    bool queued;              /* its waiter stands behind its request, not behind a lock */
    bool upgrades;            /* `held` is a shared lock on the row that it wants exclusively */
    dl_origin of_request, of_held;

    dl_earlier_statement *took;    /* the one that took `held`, where that is beyond doubt */
    const dl_statement *culprit;   /* the same, or the waiting one where that took it; or NULL */
    const dl_statement *statement; /* the waiting one, once it is read */
} dl_party;

typedef struct {
    dl_arena *arena;
    const dl_deadlock *deadlock;
    const dl_schema *schema;
    DL_LIST(dl_party) parties;
} dl_cycle;

dl_cycle dl_study(dl_arena *arena, dl_deadlock *deadlock, const dl_schema *schema);

/* The waiting statement, which is read when it is first asked for. */
const dl_statement *dl_statement_of(const dl_cycle *cycle, dl_party *party);
/* The rows that it had changed before the one that it waits with; may be DL_UNKNOWN. */
int64_t dl_earlier_writes(const dl_cycle *cycle, const dl_party *party);

/* Each is NULL where it is not known. */
const dl_table *dl_locked_table(const dl_cycle *cycle, const dl_lock *lock);
const dl_index *dl_locked_index(const dl_cycle *cycle, const dl_lock *lock);
const dl_record *dl_wanted_record(const dl_lock *request);

/* Whether it lies in the hidden index of a table with no primary key. */
static inline bool dl_is_keyless(const dl_lock *lock)
{
    return dl_equal(lock->index, DL_S("GEN_CLUST_INDEX"));
}

bool dl_is_clustered(const dl_cycle *cycle, const dl_lock *lock);
bool dl_wants_to_insert(const dl_party *party);
/* The request that says which record of `held` is contested. */
const dl_lock *dl_contested(const dl_party *party);

/* The foreign keys whose check takes that lock: on a parent's key, or in a child table. With
 * `writer`, only those that this statement checks. */
dl_foreign_keys dl_keys_locking(const dl_cycle *cycle, const dl_lock *lock,
                                const dl_statement *writer);

dl_origin dl_origin_of_request(const dl_cycle *cycle, dl_party *party);
dl_origin dl_origin_of_held(const dl_cycle *cycle, dl_party *party);
/* False if no earlier statement is known to have taken the held lock. */
bool dl_origin_in_history(const dl_cycle *cycle, dl_party *party, dl_origin *origin);

/* Whether the party's `statement`, for want of an index, reaches a row that it does not need: the
 * one that `request` asks for, which it locks with `scope`. */
bool dl_scans_into(const dl_cycle *cycle, const dl_party *party, const dl_statement *statement,
                   const dl_lock *request, dl_scope scope);
#endif
