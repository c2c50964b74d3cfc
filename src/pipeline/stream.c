/* Every thread does the same: it takes the next piece and a ticket, works on the piece alone, and
 * waits for its ticket only where order matters. The output cannot depend on the thread count. */
#include "pipeline/stream.h"

#include "base/map.h"
#include "base/regex.h"
#include "pipeline/pieces.h"

#include <inttypes.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

/* Past this, threads only queue for the one that reads. */
enum { MOST_THREADS = 8 };

typedef struct {
    pthread_mutex_t mutex;
    pthread_cond_t moved;
    size_t ticket;
} turnstile;

typedef struct {
    const dl_analysis *how;
    const dl_sink *sink;
    const dl_observer *observer;
    atomic_bool stopped;

    pthread_mutex_t reading;
    dl_cutter cutter;
    size_t tickets;

    turnstile numbering;
    int64_t lines_before;

    turnstile taking;
    dl_input input;
    dl_map seen;
} stream;

static void enter(turnstile *gate, size_t ticket)
{
    pthread_mutex_lock(&gate->mutex);
    while (gate->ticket != ticket)
        pthread_cond_wait(&gate->moved, &gate->mutex);
}

static void leave(turnstile *gate)
{
    gate->ticket++;
    pthread_mutex_unlock(&gate->mutex);
    pthread_cond_broadcast(&gate->moved);
}

/* A place in a piece, and the newlines before it. */
typedef struct {
    dl_str text;
    size_t offset;
    int64_t newlines;
} cursor;

static int64_t newlines_before(cursor *at, size_t offset)
{
    offset = dl_min(offset, at->text.size);
    size_t between = dl_count_newlines(
        dl_slice(at->text, dl_min(at->offset, offset), dl_max(at->offset, offset)));
    at->newlines += offset > at->offset ? (int64_t)between : -(int64_t)between;
    at->offset = offset;
    return at->newlines;
}

/* Sets each deadlock's source. Gives the lines of the input up to the piece's end. */
static int64_t number_lines(stream *s, dl_piece *piece, size_t ticket, int64_t *first_line)
{
    cursor at = {dl_text(&piece->text)};
    DL_EACH (found, piece->batch.found)
        if (!found->deadlock.stored)
            found->deadlock.source.line = newlines_before(&at, found->start);
    newlines_before(&at, at.text.size);

    enter(&s->numbering, ticket);
    *first_line = 1 + (piece->first ? 0 : s->lines_before);
    s->lines_before = *first_line - 1 + at.newlines;
    leave(&s->numbering);

    DL_EACH (found, piece->batch.found)
        if (!found->deadlock.stored) {
            found->deadlock.source.name = dl_cstr(piece->name);
            found->deadlock.source.line += *first_line;
        }
    return *first_line - 1 + at.newlines + (at.text.size > 0 && !dl_ends(at.text, DL_S("\n")));
}

static void report_problems(stream *s, dl_piece *piece, int64_t first_line)
{
    cursor at = {dl_text(&piece->text)};
    DL_EACH (problem, piece->batch.problems) {
        dl_error err;
        dl_fail(&err, "%s:%" PRId64 ": %.*s", piece->name,
                first_line + newlines_before(&at, problem->offset), DL_F(problem->message));
        dl_hint(&err, "%.*s", DL_F(problem->hint));
        s->observer->problem(s->observer->context, &err);
    }
    if (piece->failed)
        s->observer->problem(s->observer->context, &piece->failure);
    s->input.problems += (int64_t)piece->batch.problems.count + piece->failed;
}

static void take_deadlocks(stream *s, dl_piece *piece, void **prepared)
{
    DL_EACH (found, piece->batch.found)
        dl_map_prefetch(&s->seen, dl_hash(found->deadlock.id, 0));
    for (size_t i = 0; i < piece->batch.found.count && !s->stopped; i++) {
        dl_deadlock *deadlock = &piece->batch.found.items[i].deadlock;
        bool is_new;
        dl_map_put(&s->seen, dl_hash(deadlock->id, 0), &is_new);
        *(is_new ? &s->input.deadlocks : &s->input.repeats) += 1;
        if (is_new && prepared[i] != NULL &&
            !s->sink->take(s->sink->context, &piece->arena, deadlock, prepared[i]))
            s->stopped = true;
    }
}

static void work_on(stream *s, dl_piece *piece, size_t ticket)
{
    dl_parse_piece(piece);
    int64_t first_line, lines = number_lines(s, piece, ticket, &first_line);
    void **prepared = dl_alloc(&piece->arena, piece->batch.found.count * sizeof *prepared);
    for (size_t i = 0; i < piece->batch.found.count; i++) {
        dl_deadlock *deadlock = &piece->batch.found.items[i].deadlock;
        dl_analyse(&piece->arena, deadlock, s->how);
        prepared[i] = s->sink->prepare(s->sink->context, &piece->arena, deadlock);
    }

    enter(&s->taking, ticket);
    if (piece->first)
        s->input = (dl_input){piece->name};
    s->input.bytes += (int64_t)piece->text.size;
    s->input.lines = lines;
    s->input.signs |= piece->batch.signs;
    take_deadlocks(s, piece, prepared);
    if (!s->stopped) {
        report_problems(s, piece, first_line);
        if (piece->last)
            s->observer->finished(s->observer->context, &s->input);
        else if (s->observer->progress != NULL)
            s->observer->progress(s->observer->context, &s->input, piece->progress);
    }
    leave(&s->taking);
}

static bool work_on_next(stream *s, dl_piece *piece)
{
    pthread_mutex_lock(&s->reading);
    bool more = !s->stopped && dl_next_piece(&s->cutter, piece);
    size_t ticket = s->tickets++;
    pthread_mutex_unlock(&s->reading);
    if (more)
        work_on(s, piece, ticket);
    return more;
}

static void *help(void *shared)
{
    dl_piece piece = {0};
    while (work_on_next(shared, &piece))
        continue;
    dl_piece_free(&piece);
    dl_regex_release();
    return NULL;
}

static size_t spare_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0
               ? dl_min((size_t)CPU_COUNT(&cores), MOST_THREADS) - 1
               : 0;
}

void dl_stream(const char *const *paths, size_t count, const dl_analysis *how, const dl_sink *sink,
               const dl_observer *observer)
{
    enum { PIECES_ALONE = 4 }; /* less than this is over before a thread has started */
    stream s = {how,
                sink,
                observer,
                .reading = PTHREAD_MUTEX_INITIALIZER,
                .cutter = {paths, count},
                .numbering = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER},
                .taking = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER}};
    pthread_t helpers[MOST_THREADS];
    size_t started = 0;
    dl_piece piece = {0};
    for (size_t pieces = 1; work_on_next(&s, &piece); pieces++)
        for (size_t spare = pieces == PIECES_ALONE ? spare_cores() : 0; spare > 0; spare--)
            started += pthread_create(&helpers[started], NULL, help, &s) == 0;
    while (started > 0)
        pthread_join(helpers[--started], NULL);
    dl_piece_free(&piece);
    dl_cutter_free(&s.cutter);
    dl_map_free(&s.seen);
}
