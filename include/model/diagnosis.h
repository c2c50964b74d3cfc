/* diagnosis.h: the cause of a deadlock. The verdict is cheap, and always there; the prose is
 * written only for a deadlock that is shown. */
#ifndef DL_DIAGNOSIS_H
#define DL_DIAGNOSIS_H
#include "base/str.h"

typedef enum { DL_POSSIBLE, DL_LIKELY, DL_CONFIRMED } dl_confidence;

typedef struct {
    dl_str pattern;
    dl_str tell; /* what would tell it apart from the verdict */
} dl_alternative;

typedef struct {
    dl_str id, text, cost;
    dl_str sql;           /* DL_NULL where it needs none */
    const void *constant; /* its entry in the catalogue, if it names nothing of this deadlock */
} dl_remedy;

typedef DL_LIST(dl_remedy) dl_remedies;

typedef struct {
    dl_str pattern; /* "unknown" when no rule fits */
    dl_confidence confidence;
    dl_strs constraints;            /* the foreign keys that may have taken the lock */
    struct dl_reasoning *reasoning; /* the classifier's own, for the prose; NULL in a history */

    /* Prose. `headline` is DL_NULL until it is written. Names in it stand in backticks. */
    dl_str headline;
    dl_strs evidence;
    DL_LIST(dl_alternative) alternatives;
    dl_remedies remedies; /* best first */
} dl_diagnosis;

const char *dl_confidence_name(dl_confidence confidence);
dl_confidence dl_confidence_named(dl_str name);
#endif
