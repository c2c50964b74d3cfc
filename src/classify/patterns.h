/* patterns.h: the one table of patterns, and their remedies. */
#ifndef DL_PATTERNS_H
#define DL_PATTERNS_H
#include "classify/catalogue.h"
#include "facts.h"

typedef enum {
    DL_SEARCH_TOO_DEEP,
    DL_AUTO_INC,
    DL_TABLE_LOCK,
    DL_FK_PARENT_UPGRADE,
    DL_SHARED_UPGRADE,
    DL_DUPLICATE_KEY,
    DL_UPSERT,
    DL_SOURCE_READ,
    DL_FK_CHECK_ORDER,
    DL_UNINDEXED_SCAN,
    DL_GAP_INSERT,
    DL_QUEUED_WAITER,
    DL_INDEX_ORDER,
    DL_TABLE_ORDER,
    DL_ROW_ORDER,
    DL_NO_PATTERN,
} dl_pattern;

typedef struct {
    dl_str id;
    const char *summary, *mechanism;
    dl_reproduction reproduction;
    dl_facts facts; /* of the reproduction */
} dl_description;

extern const dl_description dl_patterns[DL_NO_PATTERN + 1];

dl_pattern dl_pattern_named(dl_str id);

/* Appends the remedies that suit the facts, best first; with `all`, the others after them. */
void dl_add_remedies(dl_arena *arena, dl_pattern pattern, const dl_facts *facts, bool all,
                     dl_remedies *remedies);
#endif
