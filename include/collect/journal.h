/* journal.h: a history and its state, kept in step so that each deadlock is written exactly once.
 *
 *   1. Before the first new record, the state notes where the history ends: it is `appending`.
 *   2. Records are appended.
 *   3. A commit syncs the history, then saves the state with the new place in the source.
 *
 * A run that finds the state `appending` follows a crash. It reads the history from that note on,
 * takes the records there as written, and passes over them as the source gives them again. */
#ifndef DL_JOURNAL_H
#define DL_JOURNAL_H
#include "collect/appender.h"
#include "collect/state.h"

typedef struct {
    const dl_job *job;
    dl_arena arena;
    dl_str source;
    const char *state_path;
    int lock;
    dl_state state;
    dl_appender appender;
    dl_buf lines;   /* not yet appended */
    dl_map written; /* ids, each with whether the source has yet to give it again */
    size_t awaited; /* how many it has; the state cannot move on without them */
    int64_t committed_at;
    size_t uncommitted; /* bytes */
    bool broken;        /* a write failed: only a new journal can tell what was kept */
} dl_journal;

typedef enum { DL_JOURNAL_OPEN, DL_JOURNAL_BUSY, DL_JOURNAL_FAILED } dl_journal_opening;

/* Busy while another process collects this source into this history. It always needs closing. */
dl_journal_opening dl_journal_open(dl_journal *journal, const dl_job *job, dl_error *err);
/* Starts to look an id up, so that dl_journal_has need not wait for memory. */
void dl_journal_expect(const dl_journal *journal, dl_str id);
/* Whether the history has the deadlock that the source has just given. */
bool dl_journal_has(dl_journal *journal, dl_str id);
/* The source has given all that it has, so what it has not given again will not come. */
void dl_journal_caught_up(dl_journal *journal);
/* `deadlock` is described, and gets its server and time of collection here. */
bool dl_journal_add(dl_journal *journal, dl_arena *arena, dl_deadlock *deadlock, dl_error *err);
/* Lets readers of the history see all that was added. */
bool dl_journal_flush(dl_journal *journal, dl_error *err);
/* Whether a long reading should commit now. */
bool dl_journal_due(const dl_journal *journal);
/* The state's place in the source must lie just after the last deadlock that was added. */
bool dl_journal_commit(dl_journal *journal, dl_error *err);
void dl_journal_close(dl_journal *journal);
#endif
