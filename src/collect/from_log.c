#include "collect/from_log.h"

#include "base/regex.h"
#include "collect/tail.h"
#include "group/identity.h"
#include "input/text.h"

#include <fcntl.h>
#include <unistd.h>

/* A server writes a report in one go, so one that has not grown for this long is finished. */
#define QUIET (300 * DL_MILLISECOND)

enum { LONGEST_REPORT = 64 * 1024 * 1024, RECENT_BYTES = 256 * 1024 };
enum { ENOUGH_TO_JUDGE = 4096, MOST_WARNINGS = 10 };

/* One reading of the log, from the mark to its end. */
typedef struct {
    dl_log_reader *reader;
    int64_t began; /* the log is read as it was then, however long that takes */
    dl_tail tail;
    dl_arena arena, scratch; /* for a batch, and for one deadlock */
    size_t consumed;         /* of the batch's text */
    dl_input input;          /* what has been consumed */
    dl_map *seen_whole;      /* the ids of the last reports, as they were a moment ago */
    bool again;              /* something is left that a later reading can take */
} pass;

static void consume_to(pass *p, size_t offset)
{
    offset = dl_max(offset, p->consumed);
    dl_tail_consume(&p->tail, offset - p->consumed);
    p->input.bytes += (int64_t)(offset - p->consumed);
    p->consumed = offset;
}

static void report_unreadable(pass *p, const dl_error *err)
{
    p->reader->unreadable++;
    p->reader->journal->state.unreadable++;
    if (p->input.problems++ < MOST_WARNINGS)
        p->reader->journal->job->warn(err);
}

static void report_problem(pass *p, const dl_problem *problem)
{
    consume_to(p, problem->offset);
    dl_error err;
    dl_fail(&err, "%s:%lld: %.*s", dl_tail_volume(&p->tail)->path, (long long)p->tail.newlines + 1,
            DL_F(problem->message));
    dl_hint(&err, "%.*s", DL_F(problem->hint));
    report_unreadable(p, &err);
}

/* Silence must not pass for "no deadlock" when the file is the wrong one. A few lines of a log can
 * look like anything, so only a first, long reading is judged as a whole. */
static void check_kind(pass *p, bool first)
{
    const dl_input *input = &p->input;
    bool unrecognised = first && input->bytes >= ENOUGH_TO_JUDGE &&
                        input->deadlocks + input->problems == 0 &&
                        !(input->signs & DL_SIGN_ERROR_LOG);
    dl_error err;
    if ((unrecognised || (input->signs & DL_SIGN_HEADINGS_ONLY)) &&
        !p->reader->journal->job->understood(input, true, &err))
        report_unreadable(p, &err);
}

static bool is_recent(const dl_tail *tail)
{
    const dl_volume *volume = dl_tail_volume(tail);
    return !volume->encoded && volume->file.st_size - volume->origin - tail->offset < RECENT_BYTES;
}

static bool add_deadlock(pass *p, dl_found *found, dl_error *err)
{
    dl_log_reader *reader = p->reader;
    dl_deadlock *deadlock = &found->deadlock;
    consume_to(p, found->start);
    deadlock->source.name = dl_cstr(dl_tail_volume(&p->tail)->path);
    deadlock->source.line = p->tail.newlines + 1;
    dl_arena_reset(&p->scratch);
    dl_link_analyse(reader->link, &p->scratch, deadlock, is_recent(&p->tail));
    dl_journal_expect(reader->journal, deadlock->id);
    dl_describe(&p->scratch, deadlock, &reader->link->how);
    return dl_journal_has(reader->journal, deadlock->id) ||
           dl_journal_add(reader->journal, &p->scratch, deadlock, err);
}

/* Takes what starts before `done`, and moves the mark there. */
static bool take(pass *p, const dl_batch *batch, size_t done, dl_error *err)
{
    size_t told = 0;
    p->consumed = 0;
    p->input.signs |= batch->signs;
    p->input.deadlocks += (int64_t)batch->found.count;
    for (size_t i = 0; i <= batch->found.count; i++) {
        size_t next = i < batch->found.count ? dl_min(batch->found.items[i].start, done) : done;
        while (told < batch->problems.count && batch->problems.items[told].offset < next)
            report_problem(p, &batch->problems.items[told++]);
        if (next == done)
            break;
        if (!add_deadlock(p, &batch->found.items[i], err))
            return false;
    }
    consume_to(p, done);
    dl_tail_mark(&p->tail, &p->reader->journal->state.log);
    dl_arena_reset(&p->arena);
    return true;
}

static bool take_certain(pass *p, dl_error *err)
{
    dl_journal *journal = p->reader->journal;
    dl_str text = dl_tail_text(&p->tail);
    dl_ending ending = text.size > LONGEST_REPORT ? DL_INPUT_ENDS : DL_MORE_FOLLOWS;
    dl_batch batch = {0};
    size_t done = dl_read_text(&p->arena, text, ending, &batch);
    return take(p, &batch, done, err) &&
           (dl_journal_due(journal) ? dl_journal_commit : dl_journal_flush)(journal, err);
}

/* A downloaded log may lack its last newline for good. */
static dl_ending ending_of(dl_str text)
{
    DL_REGEX(victim_line, "WE ROLL BACK TRANSACTION \\(\\d++\\) *+\\z");
    return dl_find(&victim_line, text, dl_line_start(text, text.size), NULL) ? DL_INPUT_ENDS
                                                                             : DL_WRITER_PAUSED;
}

/* Without a victim line, a report that looks whole can still gain a member. It is taken once it
 * has stood for a moment, even if the log has gone on. */
static bool take_last(pass *p, dl_error *err)
{
    const dl_route *route = &p->tail.route;
    bool quiet = route->volumes.count == 0 ||
                 p->began - dl_modified(&DL_LAST(route->volumes)->file) >= QUIET;
    dl_batch batch = {0};
    dl_str text = dl_tail_text(&p->tail);
    size_t done = dl_read_text(&p->arena, text, ending_of(text), &batch);
    DL_EACH (found, batch.found) {
        dl_deadlock *deadlock = &found->deadlock;
        if (quiet || deadlock->printed_victim != DL_UNKNOWN)
            continue;
        dl_identify(&p->arena, deadlock);
        bool added;
        dl_map_put(p->seen_whole, dl_hash(deadlock->id, 0), &added);
        done = added ? dl_min(done, found->start) : done;
        p->again |= added;
    }
    return take(p, &batch, done, err);
}

static void report_gap(pass *p, dl_error *err)
{
    p->reader->journal->state.gaps++;
    p->reader->journal->job->warn(err);
}

static void report_gaps(pass *p)
{
    const dl_journal *journal = p->reader->journal;
    dl_error err;
    DL_EACH (warning, p->tail.route.warnings) {
        dl_fail(&err, "%.*s", DL_F(*warning));
        dl_hint(&err, "any deadlocks in it that were not collected before are lost to the history");
        report_gap(p, &err);
    }
    if (!p->tail.route.lost)
        return;
    dl_fail(&err,
            "%s was truncated or replaced, and its old text is gone: any deadlocks after "
            "line %lld of it are lost",
            journal->job->log.path, (long long)journal->state.log.newlines);
    dl_hint(&err, "keep rotated logs beside it, or name their folder with --rotated-dir, "
                  "and collect more often than they are deleted");
    report_gap(p, &err);
}

static bool read_to_end(pass *p, dl_error *err)
{
    for (;;) {
        dl_tail_step step = dl_tail_read(&p->tail, err);
        if (step == DL_TAIL_END)
            return take_last(p, err);
        if (step == DL_TAIL_SKIPPED) {
            dl_hint(err, "any deadlocks in the rest of it are lost");
            report_gap(p, err);
        }
        if (step == DL_TAIL_FAILED || (step == DL_TAIL_MORE && !take_certain(p, err)))
            return false;
        p->again = step == DL_TAIL_TRUNCATED || dl_stop_asked();
        if (p->again)
            return true;
    }
}

static void remember_end(const pass *p)
{
    dl_log_reader *reader = p->reader;
    const dl_route *route = &p->tail.route;
    dl_log_reader_close(reader);
    if (route->volumes.count > 0)
        reader->held = fcntl(dl_tail_volume(&p->tail)->fd, F_DUPFD_CLOEXEC, 0);
    reader->seen = route->ends_live ? DL_LAST(route->volumes)->file : (struct stat){0};
    /* While the live file is empty, a renamed one may still be growing. */
    reader->idle_until = p->again ? 0 : route->ends_live ? INT64_MAX : dl_steady_time() + QUIET;
}

static bool check_exists(const dl_route *route, const char *path, dl_error *err)
{
    if (route->exists || route->volumes.count > 0)
        return true;
    dl_fail(err, "cannot read %s: No such file or directory", path);
    return dl_hint(err, "SELECT @@log_error; names the server's error log");
}

static bool read_once(dl_log_reader *reader, dl_map *seen_whole, bool *again, dl_error *err)
{
    dl_journal *journal = reader->journal;
    const dl_series *log = &journal->job->log;
    pass p = {reader, dl_wall_time(), .input.name = log->path, .seen_whole = seen_whole};
    bool ok = dl_tail_open(&p.tail, log, &journal->state.log, reader->held, err) &&
              check_exists(&p.tail.route, log->path, err);
    if (ok) {
        report_gaps(&p);
        dl_tail_mark(&p.tail, &journal->state.log);
        ok = read_to_end(&p, err);
        check_kind(&p, journal->state.last_success == 0);
    }
    if (ok && p.tail.reading == p.tail.route.volumes.count)
        dl_journal_caught_up(journal);
    if (ok)
        remember_end(&p);
    *again = p.again;
    dl_tail_close(&p.tail);
    dl_arena_free(&p.arena);
    dl_arena_free(&p.scratch);
    return ok && dl_journal_flush(journal, err);
}

static bool is_idle(const dl_log_reader *reader)
{
    struct stat now;
    if (stat(reader->journal->job->log.path, &now) != 0 || now.st_size == 0)
        now = (struct stat){0};
    return dl_steady_time() < reader->idle_until && dl_same_file(&now, &reader->seen) &&
           now.st_size == reader->seen.st_size && dl_modified(&now) == dl_modified(&reader->seen);
}

bool dl_collect_from_log(dl_log_reader *reader, dl_error *err)
{
    dl_map seen_whole = {0};
    bool again = false;
    bool ok = is_idle(reader) || read_once(reader, &seen_whole, &again, err);
    if (ok && again && dl_pause(QUIET))
        ok = read_once(reader, &seen_whole, &again, err);
    dl_map_free(&seen_whole);
    return ok;
}

void dl_log_reader_close(dl_log_reader *reader)
{
    if (reader->held >= 0)
        close(reader->held);
    reader->held = -1;
}
