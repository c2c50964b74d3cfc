/* tally.h: how many deadlocks there were of each pattern on each set of tables. */
#ifndef DL_TALLY_H
#define DL_TALLY_H
#include "base/map.h"
#include "model/deadlock.h"

typedef struct {
    dl_str pattern;
    dl_str schema, table; /* the awaited ones, in order, joined by commas */
    int64_t count;
} dl_tally_row;

/* A zeroed tally is empty. */
typedef struct {
    dl_arena arena;
    DL_LIST(dl_tally_row) rows;
    dl_map positions;
} dl_tally;

/* The row is copied. The tally stays small: past a limit, new tables are counted as "(other)". */
void dl_tally_add(dl_tally *tally, dl_tally_row row);
/* The row of one deadlock. */
dl_tally_row dl_tally_row_of(dl_arena *arena, const dl_deadlock *deadlock);
void dl_tally_free(dl_tally *tally);
#endif
