/* facts.h: a summary in words, the same in text, Markdown and HTML. The results live in `arena`.
 * In prose, names and values stand in backticks. */
#ifndef DL_FACTS_H
#define DL_FACTS_H
#include "render/summary/format.h"

/* How many tables, keys or users are listed: for one kind, and for the whole summary. */
enum { DL_LISTED_PER_KIND = 5 };
size_t dl_listed_overall(dl_aspect aspect);

typedef struct {
    const char *label;
    dl_str prose; /* a list of long items has one on each line */
} dl_fact;

typedef DL_LIST(dl_fact) dl_facts;

/* Tables, hottest keys, users, servers, cycle, other patterns and times, as far as known. */
dl_facts dl_kind_facts(dl_arena *arena, const dl_kind *kind);
/* "1. row-order (likely): 796 deadlocks, 21.9%" */
dl_str dl_kind_title(dl_arena *arena, const dl_summary *summary, const dl_kind *kind, size_t rank);
/* "error.log:12" */
dl_str dl_example_location(dl_arena *arena, const dl_kind *kind);
/* "0.453022", of the total. */
dl_str dl_fraction(dl_arena *arena, int64_t count, const dl_summary *summary);
/* "rolled back 640 times (80%)", or DL_NULL where that says nothing. */
dl_str dl_losses(dl_arena *arena, const dl_kind *kind, const dl_entry *statement);

typedef struct {
    dl_str name; /* prose */
    dl_str count;
    int64_t value;
} dl_standing;

typedef struct {
    const char *title;
    DL_LIST(dl_standing) rows;
} dl_league;

typedef DL_LIST(dl_league) dl_leagues;

/* The hot tables, hot keys, users and servers of the whole summary; none is empty. */
dl_leagues dl_summary_leagues(dl_arena *arena, const dl_summary *summary);

/* "3,640 deadlocks of 9 kinds" */
dl_str dl_summary_title(dl_arena *arena, const dl_overview *overview);
/* What a reader must know to trust the figures: missed, unread, untimed, incomplete, approximate.
 */
dl_strs dl_summary_caveats(dl_arena *arena, const dl_overview *overview);
/* What --top left out, or DL_NULL. */
dl_str dl_kinds_left_out(dl_arena *arena, const dl_overview *overview);

/* `part` as block characters, over the span of `whole`. DL_NULL where there is no span. */
dl_str dl_sparkline(dl_arena *arena, const dl_timeline *part, const dl_timeline *whole);
/* "Each bar is 10 seconds; the busiest has 95 deadlocks." */
dl_str dl_trend_scale(dl_arena *arena, const dl_trend *trend);
#endif
