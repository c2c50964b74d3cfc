/* state.h: what a collector remembers between runs. It holds no statement and no key value. */
#ifndef DL_STATE_H
#define DL_STATE_H
#include "collect/route.h"
#include "collect/tally.h"

enum { DL_STATE_VERSION = 1, DL_RECENT_IDS = 256 };

typedef struct {
    /* Whether records may follow `history` that the rest of the state does not know of. */
    bool appending;
    dl_mark history;
    uint64_t name; /* the hash of the server name in those records */

    dl_mark log;

    /* Of a polled server: when it started, its counter at the last look, and how much of the
     * counter the history accounts for, as records or as missed. Each may be DL_UNKNOWN. */
    int64_t started, counter, accounted;

    /* Hashes of the latest ids, in a ring: a status repeats its deadlock, also in a log. */
    uint64_t recent[DL_RECENT_IDS];
    int64_t recent_count;

    dl_tally tally;
    int64_t missed, gaps, unreadable, last_success;
} dl_state;

/* Without the file it is the state of a first run, to which all the history is news.
 * The state needs freeing after a failure too. */
bool dl_state_load(dl_state *state, const char *path, dl_error *err);
/* In one step, and durably. `source` is noted for whoever opens the file. */
bool dl_state_save(const dl_state *state, const char *path, dl_str source, dl_error *err);
void dl_state_free(dl_state *state);

void dl_state_remember(dl_state *state, uint64_t id);
#endif
