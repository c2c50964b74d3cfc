/* phrases.h: numbers, times and names as people read them. The results live in `arena`. */
#ifndef DL_PHRASES_H
#define DL_PHRASES_H
#include "base/time.h"
#include "model/diagnosis.h"

/* "3,640" */
dl_str dl_count_text(dl_arena *arena, int64_t count);
/* "1 kind", "3,640 kinds" */
dl_str dl_counted(dl_arena *arena, int64_t count, const char *noun);
/* "45.3%". A part is never rounded to nothing or to the whole. */
dl_str dl_share(dl_arena *arena, int64_t part, int64_t whole);
/* "10 seconds", "2 hours": in the largest unit that divides it. */
dl_str dl_duration(dl_arena *arena, int64_t seconds);
/* "2027-01-02 16:57:55 UTC". DL_NULL for an unknown time. */
dl_str dl_moment(dl_arena *arena, dl_time time);
/* "2027-01-02 16:57:55 to 16:58:35 UTC" */
dl_str dl_period(dl_arena *arena, dl_time first, dl_time last);
/* "error.log:12". DL_NULL for no name. */
dl_str dl_location(dl_arena *arena, dl_str name, int64_t line);
/* The text in backticks, as prose has a name. DL_NULL for an empty one. */
dl_str dl_code(dl_arena *arena, dl_str text);
/* "row-order (likely)" */
dl_str dl_verdict_text(dl_arena *arena, dl_str pattern, dl_confidence confidence);
#endif
