/* sighting.h: the things in one deadlock that a summary counts. Hashing them is apart from counting
 * them, because any thread can do the first, and only one the second. */
#ifndef DL_SIGHTING_H
#define DL_SIGHTING_H
#include "group/counts.h"
#include "model/deadlock.h"

/* Each member runs a statement as a user, and waits for a key in an index of a table. */
typedef enum {
    DL_STATEMENTS,
    DL_INDEXES,
    DL_KEYS,
    DL_USERS,
    DL_SERVERS,
    DL_TABLES,
    DL_ASPECTS,
} dl_aspect;

/* The parts of the label of a table, an index or a key, each of which has the parts before its own.
 * Any other label has one part. */
enum { DL_PART_SCHEMA, DL_PART_TABLE, DL_PART_INDEX, DL_PART_KEY, DL_PART_PLACE };

typedef struct {
    uint64_t kind, pattern;
    uint64_t members[][DL_ASPECTS]; /* 0 where it is unknown, hidden or a repeat */
} dl_sighting;

/* `redact` hides keys, users and servers. */
dl_sighting *dl_sight(dl_arena *arena, const dl_deadlock *deadlock, bool redact);

/* Labels `entry`, which lives in `arena`, with that aspect of a member. */
void dl_label_aspect(dl_arena *arena, dl_entry *entry, dl_aspect aspect, dl_arena *scratch,
                     const dl_deadlock *deadlock, const dl_transaction *member);
#endif
