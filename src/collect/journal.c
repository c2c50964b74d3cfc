#include "collect/journal.h"

#include "collect/clock.h"
#include "collect/metrics.h"
#include "collect/recovery.h"
#include "history/history.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

enum { FLUSH_SIZE = 1024 * 1024, MOST_UNCOMMITTED = 64 * 1024 * 1024, MOST_IDS = 500 * 1000 };

static void recall_recent(dl_journal *journal)
{
    dl_map_free(&journal->written);
    journal->written = (dl_map){sizeof(bool)};
    for (size_t i = 0; i < dl_min((size_t)journal->state.recent_count, DL_RECENT_IDS); i++)
        dl_map_put(&journal->written, journal->state.recent[i], NULL);
}

static void count_record(dl_state *state, dl_arena *arena, const dl_deadlock *record)
{
    int64_t missed = record->missed > 0 ? record->missed : 0;
    dl_state_remember(state, dl_hash(record->id, 0));
    dl_tally_add(&state->tally, dl_tally_row_of(arena, record));
    state->missed += missed;
    if (state->accounted != DL_UNKNOWN)
        state->accounted += 1 + missed;
}

/* Another collector's record is not counted, but its deadlock is not written again either. */
static void take_as_written(void *context, dl_arena *arena, const dl_deadlock *record)
{
    dl_journal *journal = context;
    bool added;
    bool *awaited = dl_map_put(&journal->written, dl_hash(record->id, 0), &added);
    *awaited |= added;
    journal->awaited += added;
    if (added && dl_hash(record->server, 0) == journal->state.name)
        count_record(&journal->state, arena, record);
}

/* Each source has its own hidden files, so that `history.jsonl*` names only histories. */
static const char *companion(dl_journal *journal, const char *extension)
{
    const char *path = journal->job->history.path;
    return dl_format(&journal->arena, "%s/.%s.%08x.%s", dl_folder_of(&journal->arena, path),
                     dl_name_of(path), (unsigned)dl_hash(journal->source, 0), extension)
        .data;
}

static dl_str source_of(dl_arena *arena, const dl_job *job)
{
    const char *log = job->log.path;
    return log ? dl_format(arena, "%s/%s", dl_folder_of(arena, log), dl_name_of(log))
               : dl_settings_address(arena, job->settings);
}

static dl_journal_opening take_lock(dl_journal *journal, dl_error *err)
{
    const char *history = journal->job->history.path;
    journal->lock = open(companion(journal, "lock"), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (journal->lock >= 0 && flock(journal->lock, LOCK_EX | LOCK_NB) == 0)
        return DL_JOURNAL_OPEN;
    if (errno == EWOULDBLOCK) {
        dl_fail(err, "waiting for the other collector of %.*s into %s to end",
                DL_F(journal->source), history);
        return DL_JOURNAL_BUSY;
    }
    dl_fail(err, "cannot keep state beside %s: %s", history, strerror(errno));
    dl_hint(err, "put the history in a folder that exists and that this user can write");
    return DL_JOURNAL_FAILED;
}

static bool save_state(dl_journal *journal, dl_error *err)
{
    return dl_state_save(&journal->state, journal->state_path, journal->source, err);
}

/* Step 1. A first run takes it at once, so that a crash can be told from a history of others. */
static bool note_appending(dl_journal *journal, dl_error *err)
{
    journal->state.appending = true;
    journal->state.name = dl_hash(dl_valid_utf8(&journal->arena, journal->job->name), 0);
    return save_state(journal, err);
}

static bool catch_up_with_history(dl_journal *journal, dl_error *err)
{
    dl_state *state = &journal->state;
    bool first_run = access(journal->state_path, F_OK) != 0;
    recall_recent(journal);
    if (first_run && !(dl_appender_ready(&journal->appender, err) && note_appending(journal, err)))
        return false;
    return (!state->appending ||
            dl_recover(journal->job, &state->history, !first_run, take_as_written, journal, err)) &&
           dl_appender_ready(&journal->appender, err);
}

dl_journal_opening dl_journal_open(dl_journal *journal, const dl_job *job, dl_error *err)
{
    *journal = (dl_journal){job, .committed_at = dl_steady_time()};
    journal->source = source_of(&journal->arena, job);
    journal->state_path = companion(journal, "state");
    journal->appender = (dl_appender){job, companion(journal, "scraps"), -1};
    dl_journal_opening opening = take_lock(journal, err);
    if (opening != DL_JOURNAL_OPEN)
        return opening;
    bool ok = dl_state_load(&journal->state, journal->state_path, err) &&
              catch_up_with_history(journal, err);
    return ok ? DL_JOURNAL_OPEN : DL_JOURNAL_FAILED;
}

void dl_journal_expect(const dl_journal *journal, dl_str id)
{
    dl_map_prefetch(&journal->written, dl_hash(id, 0));
}

bool dl_journal_has(dl_journal *journal, dl_str id)
{
    bool *awaited = dl_map_get(&journal->written, dl_hash(id, 0));
    if (awaited != NULL && *awaited && journal->awaited > 0) {
        journal->awaited--;
        *awaited = false;
    }
    return awaited != NULL;
}

void dl_journal_caught_up(dl_journal *journal)
{
    journal->awaited = 0;
}

static bool unless_broken(dl_journal *journal, bool ok)
{
    journal->broken |= !ok;
    return ok;
}

bool dl_journal_flush(dl_journal *journal, dl_error *err)
{
    dl_str lines = dl_text(&journal->lines);
    journal->lines.size = 0;
    journal->uncommitted += lines.size;
    return unless_broken(journal,
                         lines.size == 0 || dl_appender_write(&journal->appender, lines, err));
}

bool dl_journal_add(dl_journal *journal, dl_arena *arena, dl_deadlock *deadlock, dl_error *err)
{
    dl_state *state = &journal->state;
    if (!state->appending && !(dl_appender_mark(&journal->appender, &state->history, err) &&
                               note_appending(journal, err)))
        return unless_broken(journal, false);
    deadlock->server = journal->job->name;
    deadlock->collected_at = dl_time_at(dl_wall_time() / DL_SECOND);
    dl_add_deadlock_json(&journal->lines, deadlock);
    dl_add_char(&journal->lines, '\n');
    dl_map_put(&journal->written, dl_hash(deadlock->id, 0), NULL);
    count_record(state, arena, deadlock);
    return journal->lines.size < FLUSH_SIZE || dl_journal_flush(journal, err);
}

/* What is not yet synced fills the page cache. */
bool dl_journal_due(const dl_journal *journal)
{
    return journal->uncommitted >= MOST_UNCOMMITTED ||
           dl_steady_time() >= journal->committed_at + DL_SECOND;
}

bool dl_journal_commit(dl_journal *journal, dl_error *err)
{
    const dl_job *job = journal->job;
    dl_state *state = &journal->state;
    journal->committed_at = dl_steady_time();
    if (!dl_journal_flush(journal, err))
        return false;
    journal->uncommitted = 0;
    if (journal->awaited == 0) {
        bool synced = !state->appending || dl_appender_sync(&journal->appender, err);
        state->appending = false;
        if (!unless_broken(journal, synced && save_state(journal, err)))
            return false;
        if (journal->written.count > MOST_IDS)
            recall_recent(journal);
    }
    return job->metrics == NULL || dl_metrics_write(job->metrics, job->name, state, err);
}

void dl_journal_close(dl_journal *journal)
{
    dl_appender_close(&journal->appender);
    if (journal->lock >= 0)
        close(journal->lock);
    dl_state_free(&journal->state);
    dl_map_free(&journal->written);
    dl_buf_free(&journal->lines);
    dl_arena_free(&journal->arena);
}
