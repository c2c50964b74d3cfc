/* rules.h: from the members of a cycle to its pattern. */
#ifndef DL_RULES_H
#define DL_RULES_H
#include "cycle.h"
#include "patterns.h"

typedef struct {
    dl_pattern pattern;
    dl_party *party; /* the member that shows the pattern best; NULL where none does */
    const dl_lock *lock;
    dl_origin origin; /* of that lock */
} dl_finding;

typedef struct dl_reasoning {
    dl_cycle cycle;
    dl_finding finding;
} dl_reasoning;

/* What the first rule that fits finds. */
dl_finding dl_judge(const dl_cycle *cycle);
/* The finding for a verdict that is settled, perhaps on evidence that is no longer at hand. */
dl_finding dl_uphold(const dl_cycle *cycle, dl_pattern verdict);
/* The verdict, had `taker` taken the finding's lock. */
dl_pattern dl_pattern_if(const dl_cycle *cycle, const dl_finding *finding, dl_taker taker);

/* The statement that took the finding's lock or asks for it, or NULL. */
const dl_statement *dl_culprit(const dl_cycle *cycle, const dl_finding *finding);
/* The foreign keys that may be behind the finding. */
dl_foreign_keys dl_suspect_keys(const dl_cycle *cycle, const dl_finding *finding);
#endif
