/* report.h: the one parser, from tokens to deadlocks. It adds to `batch` what it finds. */
#ifndef DL_PARSE_REPORT_H
#define DL_PARSE_REPORT_H
#include "model/batch.h"

typedef struct {
    size_t end;  /* where reading goes on */
    bool paused; /* the rest of the text needs what follows it */
} dl_progress;

/* Reads the report, or the run of headless reports, that starts at `at`, if all of it stands as a
 * server prints it. At the first sign of damage it fails, and adds nothing. */
bool dl_parse_intact(dl_arena *arena, dl_str text, size_t at, dl_ending ending, dl_batch *batch,
                     dl_progress *progress);

/* Reads all that can be recovered from `text`. Gives the bytes that it is done with. */
size_t dl_parse_damaged(dl_arena *arena, dl_str text, dl_ending ending, dl_batch *batch);

/* Where the transaction list of a status ends, given a place at its start; or that same place.
 * Running statements are printed there, and nothing in them is a report. */
size_t dl_skip_transaction_list(dl_str text, size_t at);

#endif
