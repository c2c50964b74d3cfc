/* facts.h: what prose is made from. A template names facts in braces, as in "lock {table} first";
 * {table+_counts} is that name with a suffix. Traits choose between templates. */
#ifndef DL_FACTS_H
#define DL_FACTS_H
#include "base/buf.h"

typedef enum {
    DL_UPGRADE = 1 << 0,
    DL_MUTUAL = 1 << 1,       /* there are two members, and both upgrade or both insert */
    DL_AWAITED = 1 << 2,      /* the finding is about a request, not a lock that is held */
    DL_GAP = 1 << 3,          /* some member waits to insert */
    DL_FROM_PARENT = 1 << 4,  /* the foreign key is checked from its parent's side */
    DL_MOVED = 1 << 5,        /* the child was updated, not inserted */
    DL_ALWAYS_LOCKS = 1 << 6, /* READ COMMITTED would not spare the rows that are read */
    DL_MERGE = 1 << 7,        /* an index merge */
    DL_JOB_QUEUE = 1 << 8,
    DL_REINSERT = 1 << 9,
    DL_READ_COMMITTED = 1 << 10,
    DL_SERIALIZABLE = 1 << 11,
    DL_OLD_SERVER = 1 << 12,
    DL_MARIADB = 1 << 13,
    DL_SCHEMA = 1 << 14,
    DL_GUESSED = 1 << 15,      /* the verdict is only possible */
    DL_NO_NEW_INDEX = 1 << 16, /* the filter offers no column to index */
    DL_RING = 1 << 17,         /* three members or more */
    DL_INSERTED = 1 << 18,     /* the child is known, and nothing says that it was updated */
} dl_trait;

/* A fact that is not known is DL_NULL. */
typedef struct {
    unsigned traits;
    dl_str table, parent, child, column; /* names, unquoted */
    dl_str where, columns;               /* SQL */
    dl_str member, other, place, key, constraint, statement, earlier, writes, locked, places;
} dl_facts;

/* A text that applies where all the traits of `when` are present, and none of `unless`. */
typedef struct {
    unsigned when, unless;
} dl_condition;

static inline bool dl_meets(const dl_facts *facts, dl_condition condition)
{
    return (facts->traits & (condition.when | condition.unless)) == condition.when;
}

/* General words stand in for a fact that is not known. */
void dl_add_prose(dl_buf *out, const char *template, const dl_facts *facts);
dl_str dl_prose(dl_arena *arena, const char *template, const dl_facts *facts);
/* Names are quoted safely. DL_NULL for a NULL template, or if a fact is not known. */
dl_str dl_sql(dl_arena *arena, const char *template, const dl_facts *facts);
#endif
