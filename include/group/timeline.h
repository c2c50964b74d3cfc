/* timeline.h: exact counts over time in a fixed number of buckets, which widen as the span grows.
 */
#ifndef DL_TIMELINE_H
#define DL_TIMELINE_H
#include "base/time.h"

enum { DL_BUCKETS = 60 };

/* A zeroed timeline is empty. It lives in the arena that it is given. */
typedef struct {
    dl_time first, last;
    int64_t count;
    int64_t width;     /* of a bucket, in seconds */
    uint32_t *buckets; /* a ring; NULL while all that was counted fell in one second */
} dl_timeline;

/* An unknown time is not counted. Times may come in any order. */
void dl_timeline_add(dl_arena *arena, dl_timeline *timeline, dl_time time);

typedef struct {
    dl_time start;
    int64_t width, peak;
    size_t count; /* 0 when no time is known */
    int64_t buckets[DL_BUCKETS];
} dl_trend;

/* `part` in the buckets of `whole`, which has counted all that `part` has. */
dl_trend dl_timeline_trend(const dl_timeline *part, const dl_timeline *whole);
#endif
