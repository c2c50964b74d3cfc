/* time.h: a moment as a server printed it, with a zone only where one is known. */
#ifndef DL_TIME_H
#define DL_TIME_H
#include "base/buf.h"

typedef struct {
    bool known, zoned;
    int offset_minutes; /* east of UTC */
    int64_t clock;      /* the printed date and time, as seconds since 1970-01-01 00:00:00 */
    int micros;         /* DL_UNKNOWN where no fraction was printed */
} dl_time;

/* Reads the time at the start of `text`: ISO 8601 with a T or spaces, of which all after the date
 * may be left out, or the YYMMDD HH:MM:SS of old servers. `used` may be NULL. */
dl_time dl_time_parse(dl_str text, size_t *used);
/* In UTC. */
dl_time dl_time_at(int64_t unix_seconds);
/* Unix seconds. A time with no zone is taken as UTC. */
int64_t dl_time_seconds(dl_time time);
/* ISO 8601. DL_NULL for an unknown time. */
dl_str dl_time_text(dl_arena *arena, dl_time time);
#endif
