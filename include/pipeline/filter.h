/* filter.h: which deadlocks are wanted. */
#ifndef DL_FILTER_H
#define DL_FILTER_H
#include "model/deadlock.h"

/* A deadlock must meet every part that is set, and one item of each list. */
typedef struct {
    dl_time since, until; /* both included */
    dl_strs databases, tables, users, patterns, fingerprints;
} dl_filter;

/* `deadlock` is analysed. One with no time passes a time filter, and a redacted one passes a
 * filter on users: nothing is dropped for what cannot be known. */
bool dl_filter_keeps(const dl_filter *filter, const dl_deadlock *deadlock);
/* Whether `since` is later than `until`. */
bool dl_filter_is_backwards(const dl_filter *filter);
#endif
