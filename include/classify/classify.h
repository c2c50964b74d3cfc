/* classify.h: name the cause. `schema` may be NULL. */
#ifndef DL_CLASSIFY_H
#define DL_CLASSIFY_H
#include "model/deadlock.h"
#include "schema/schema.h"

/* Sets the verdict of `diagnosis` from the wait graph. It writes no prose: it runs for every
 * deadlock of a storm. */
void dl_classify(dl_arena *arena, dl_deadlock *deadlock, const dl_schema *schema);

/* Writes the prose for the verdict that is there, in place of any earlier prose. Values come only
 * from the model's decoded keys and statements, so a redacted deadlock gives redacted prose. */
void dl_explain(dl_arena *arena, dl_deadlock *deadlock, const dl_schema *schema);

/* The ids of the patterns, in order of precedence; NULL past the last. */
const char *dl_pattern_id(size_t position);
/* One line on what closes the cycle, with no name or value in it. NULL for no such pattern. */
const char *dl_pattern_summary(dl_str id);
#endif
