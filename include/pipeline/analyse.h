/* analyse.h: the stages between a parsed deadlock and its report, for every command. */
#ifndef DL_ANALYSE_H
#define DL_ANALYSE_H
#include "model/deadlock.h"
#include "schema/schema.h"

typedef struct {
    const dl_schema *schema; /* may be NULL */
    bool full_rows, redact;
} dl_analysis;

/* The cheap part, enough to filter and count: id, fingerprint, wait graph, awaited keys, verdict.
 * A stored deadlock keeps what it has. It hides nothing. */
void dl_analyse(dl_arena *arena, dl_deadlock *deadlock, const dl_analysis *how);

/* The rest, for a deadlock that is shown: every key, redaction if asked for, and the prose. */
void dl_describe(dl_arena *arena, dl_deadlock *deadlock, const dl_analysis *how);
#endif
