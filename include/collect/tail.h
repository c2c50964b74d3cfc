/* tail.h: the text of a rotated series from a mark on, as if it were one file. */
#ifndef DL_TAIL_H
#define DL_TAIL_H
#include "collect/route.h"

typedef struct {
    dl_route route;
    dl_buf buffer;
    size_t cursor;            /* in the buffer: what lies before it has been consumed */
    size_t index, reading;    /* the volumes at the cursor, and at the end of the buffer */
    int64_t offset, newlines; /* before the cursor, in its volume */
} dl_tail;

typedef enum {
    DL_TAIL_MORE,
    DL_TAIL_END,
    DL_TAIL_TRUNCATED, /* under the reader: open the tail again */
    DL_TAIL_SKIPPED,   /* the rest of a damaged archive; `err` says so */
    DL_TAIL_FAILED,
} dl_tail_step;

/* As dl_route_open. */
bool dl_tail_open(dl_tail *tail, const dl_series *series, const dl_mark *mark, int held,
                  dl_error *err);
/* Adds to the unconsumed text. */
dl_tail_step dl_tail_read(dl_tail *tail, dl_error *err);
dl_str dl_tail_text(const dl_tail *tail);
void dl_tail_consume(dl_tail *tail, size_t size);
/* The volume at the cursor. The route must have one. */
const dl_volume *dl_tail_volume(const dl_tail *tail);
/* Sets `mark` to the cursor. */
void dl_tail_mark(const dl_tail *tail, dl_mark *mark);
void dl_tail_close(dl_tail *tail);
#endif
