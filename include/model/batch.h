/* batch.h: what was found in one piece of an input. Offsets count bytes from its start. */
#ifndef DL_BATCH_H
#define DL_BATCH_H
#include "model/deadlock.h"

typedef enum {
    DL_MORE_FOLLOWS,    /* leave unread whatever later text could change */
    DL_WRITER_PAUSED,   /* take every report that is whole; leave one that is half written */
    DL_WRITER_MID_LINE, /* the same, where a line that is left out has begun */
    DL_INPUT_ENDS,
} dl_ending;

/* What kinds of text were seen, besides deadlocks. */
typedef enum {
    DL_SIGN_STATUS = 1 << 0,
    DL_SIGN_ERROR_LOG = 1 << 1,
    DL_SIGN_HISTORY = 1 << 2,
    DL_SIGN_ERROR_1213 = 1 << 3,
    DL_SIGN_LOCK_TIMEOUT = 1 << 4,
    DL_SIGN_GALERA = 1 << 5,
    DL_SIGN_POSTGRESQL = 1 << 6,
    DL_SIGN_CLIENT_ERROR = 1 << 7,
    DL_SIGN_HEADINGS_ONLY = 1 << 8,
    DL_SIGN_TEXT = 1 << 9,
    DL_SIGN_FRAGMENT = 1 << 10, /* words of a report, but nothing that can be read */
} dl_sign;

typedef struct {
    dl_deadlock deadlock; /* unless it is `stored`, the caller sets its `source` */
    size_t start;         /* reading again from here finds it, and all that follow it */
    bool untitled;        /* it has headings but no opening, so it may only quote another */
} dl_found;

/* A part that could not be read. It makes the whole input an error. */
typedef struct {
    size_t offset;
    dl_str message, hint;
} dl_problem;

typedef struct {
    DL_LIST(dl_found) found;
    DL_LIST(dl_problem) problems;
    unsigned signs;
} dl_batch;
#endif
