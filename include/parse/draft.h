/* draft.h: a report while it is read, and what becomes of it. Without headings, which MySQL 8
 * leaves out of its log by default, a draft holds the members of many reports. */
#ifndef DL_PARSE_DRAFT_H
#define DL_PARSE_DRAFT_H
#include "model/batch.h"

/* What the model does not keep of a member. */
typedef struct {
    size_t start;
    bool lacks_fields;
} dl_member_place;

typedef struct {
    dl_deadlock deadlock;
    DL_LIST(dl_member_place) places; /* one for each transaction */
    size_t start;
    bool headed;    /* it has a heading or an opening */
    bool opened;    /* it has the title of the status section, or a log's opening line */
    bool logged;    /* a heading stands behind a log prefix */
    bool closed;    /* it has its victim line */
    bool damaged;   /* its lines do not stand as a server prints them */
    bool annotated; /* other text stands between them */
} dl_draft;

/* Adds the deadlock of a draft that has headings, or says why there is none. */
void dl_finish_report(dl_arena *arena, dl_draft *draft, dl_batch *batch);

/* Adds the deadlocks of a draft that has none. Unless the input ends, the last members wait for
 * more: it gives where they start, or SIZE_MAX. */
size_t dl_finish_headless(dl_arena *arena, dl_draft *draft, dl_ending ending, dl_batch *batch);

/* Adds a deadlock, with its statements freed of notes and a list of what it lacks. */
void dl_add_found(dl_arena *arena, const dl_draft *draft, dl_batch *batch);

#endif
