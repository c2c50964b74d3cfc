#include "group/timeline.h"

/* Each width divides the next, so narrow buckets merge into wide ones with no error. */
static int64_t wider(int64_t width)
{
    static const int64_t widths[] = {2,    10,   30,    60,    120,   600,
                                     1800, 3600, 10800, 21600, 43200, 86400};
    for (size_t i = 0; i < DL_COUNT(widths); i++)
        if (widths[i] > width)
            return widths[i];
    return width * 2;
}

/* Counted from before the year 1, so that division always rounds down. */
static const int64_t EPOCH = INT64_C(86400) * 800000;

static int64_t bucket_of(dl_time time, int64_t width)
{
    return (dl_time_seconds(time) + EPOCH) / width;
}

static bool is_before(dl_time a, dl_time b)
{
    int64_t gap = dl_time_seconds(b) - dl_time_seconds(a);
    return gap != 0 ? gap > 0 : a.micros < b.micros;
}

/* Adds the counts to a ring of buckets that are at least as wide. */
static void pour(const dl_timeline *from, uint32_t *ring, int64_t width)
{
    if (from->count == 0)
        return;
    int64_t last = bucket_of(from->last, from->width);
    for (int64_t at = bucket_of(from->first, from->width); at <= last; at++)
        ring[at * from->width / width % DL_BUCKETS] +=
            from->buckets ? from->buckets[at % DL_BUCKETS] : (uint32_t)from->count;
}

static void extend(dl_arena *arena, dl_timeline *timeline, dl_time first, dl_time last)
{
    int64_t width = timeline->width;
    while (bucket_of(last, width) - bucket_of(first, width) >= DL_BUCKETS)
        width = wider(width);
    bool spreads = timeline->buckets == NULL && dl_time_seconds(first) != dl_time_seconds(last);
    if (spreads || width != timeline->width) {
        uint32_t ring[DL_BUCKETS] = {0};
        pour(timeline, ring, width);
        timeline->buckets =
            memcpy(timeline->buckets ? timeline->buckets : dl_alloc(arena, sizeof ring), ring,
                   sizeof ring);
    }
    timeline->first = first;
    timeline->last = last;
    timeline->width = width;
}

void dl_timeline_add(dl_arena *arena, dl_timeline *timeline, dl_time time)
{
    if (!time.known)
        return;
    if (timeline->count == 0)
        *timeline = (dl_timeline){time, time, .width = 1};
    else if (is_before(timeline->last, time))
        extend(arena, timeline, timeline->first, time);
    else if (is_before(time, timeline->first))
        extend(arena, timeline, time, timeline->last);
    timeline->count++;
    if (timeline->buckets != NULL)
        timeline->buckets[bucket_of(time, timeline->width) % DL_BUCKETS]++;
}

dl_trend dl_timeline_trend(const dl_timeline *part, const dl_timeline *whole)
{
    if (part->count == 0)
        return (dl_trend){0};
    uint32_t ring[DL_BUCKETS] = {0};
    pour(part, ring, whole->width);
    int64_t first = bucket_of(whole->first, whole->width);
    dl_trend trend = {whole->first, whole->width};
    trend.start.clock += first * whole->width - EPOCH - dl_time_seconds(whole->first);
    trend.start.micros = DL_UNKNOWN;
    trend.count = (size_t)(bucket_of(whole->last, whole->width) - first + 1);
    for (size_t i = 0; i < trend.count; i++) {
        trend.buckets[i] = ring[(first + (int64_t)i) % DL_BUCKETS];
        trend.peak = trend.buckets[i] > trend.peak ? trend.buckets[i] : trend.peak;
    }
    return trend;
}
