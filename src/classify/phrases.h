/* phrases.h: the sentences of a diagnosis. In each table the first phrase that applies is used, and
 * a NULL text ends it. A headline is a cause, an effect and advice. */
#ifndef DL_PHRASES_H
#define DL_PHRASES_H
#include "facts.h"

typedef struct {
    unsigned patterns; /* a bit for each */
    dl_condition condition;
    const char *text;
} dl_phrase;

extern const dl_phrase dl_causes[], dl_effects[], dl_advice[];
extern const dl_phrase dl_signs[]; /* what in the report shows the pattern */
extern const dl_phrase dl_tells[]; /* what would show it, where it is only an alternative */
#endif
