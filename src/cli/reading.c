#include "cli/reading.h"

#include "cli/console.h"
#include "cli/verdict.h"
#include "input/source.h"

#include <inttypes.h>
#include <time.h>
#include <unistd.h>

const dl_option dl_analysis_options[] = {
    {"schema", 0, "FILE", "read tables and foreign keys from a dump or DDL; repeatable"},
    {"redact", 0, NULL, "hide literals, key values, users and hosts"},
    {"full-rows", 0, NULL, "show every column of a locked row, not only its key"},
    {0},
};

static bool add_schema_file(dl_schema *schema, const char *path, dl_error *err)
{
    enum { LARGEST_SCHEMA = 1024 * 1024 * 1024 };
    dl_buf ddl = {0};
    dl_error cause;
    bool ok = dl_source_read_all(path, LARGEST_SCHEMA, &ddl, err);
    if (ok && !dl_schema_add(schema, DL_NULL, dl_text(&ddl), &cause)) {
        dl_fail(err, "%s: %s", path, cause.message);
        ok = dl_hint(err, "%s", cause.hint);
    }
    dl_buf_free(&ddl);
    return ok;
}

bool dl_analysis_from(const dl_args *args, dl_schema *schema, dl_analysis *how, dl_error *err)
{
    dl_strs paths = dl_args_all(args, "schema");
    *how = (dl_analysis){paths.count > 0 ? schema : NULL, dl_args_has(args, "full-rows"),
                         dl_args_has(args, "redact")};
    DL_EACH (path, paths)
        if (!add_schema_file(schema, path->data, err))
            return false;
    return true;
}

enum { MOST_PROBLEMS_TOLD = 10 };

typedef struct {
    dl_arena *arena;
    dl_reading *reading;
    bool whole;
    time_t next_progress;
    bool progress_shown;
    int64_t problems; /* of the input at hand */
} watcher;

static void clear_progress(watcher *w)
{
    if (w->progress_shown)
        fputs("\r\033[K", stderr);
    w->progress_shown = false;
}

static void on_progress(void *context, const dl_input *input, double fraction)
{
    watcher *w = context;
    if (time(NULL) < w->next_progress)
        return;
    w->next_progress = time(NULL) + 1;
    w->progress_shown = true;
    fprintf(stderr, "\r\033[Kreading: %" PRId64 " MB, %" PRId64 " deadlocks",
            input->bytes / 1000000, input->deadlocks);
    if (fraction >= 0)
        fprintf(stderr, ", %d%% of this file", (int)(100 * fraction));
}

static void on_problem(void *context, const dl_error *err)
{
    watcher *w = context;
    clear_progress(w);
    if (++w->problems <= MOST_PROBLEMS_TOLD)
        dl_complain(err);
    w->whole = false;
}

static void judge(watcher *w, const dl_input *input, bool allow_empty)
{
    dl_error message = {0};
    if (!dl_input_is_understood(input, allow_empty, &message))
        w->whole = false;
    if (message.message[0] != '\0')
        dl_complain(&message);
}

static void on_finished(void *context, const dl_input *input)
{
    watcher *w = context;
    clear_progress(w);
    if (w->problems > MOST_PROBLEMS_TOLD)
        dl_say("%s: and %" PRId64 " more problems", input->name, w->problems - MOST_PROBLEMS_TOLD);
    w->problems = 0;
    *DL_PUSH(w->arena, w->reading->inputs) = *input;
    if (w->reading->strict || input->signs & DL_SIGN_TEXT)
        judge(w, input, w->reading->allow_empty);
}

/* A log that was just rotated is empty, and so is the history of a server with no deadlock. */
static void judge_empty_inputs(watcher *w)
{
    bool any_text = false;
    DL_EACH (input, w->reading->inputs)
        any_text = any_text || input->signs & DL_SIGN_TEXT;
    DL_EACH (input, w->reading->inputs)
        if (!(input->signs & DL_SIGN_TEXT))
            judge(w, input, any_text || strstr(input->name, ".jsonl") != NULL);
}

bool dl_read_inputs(const dl_args *args, const dl_analysis *how, const dl_sink *sink,
                    dl_reading *reading)
{
    watcher w = {args->arena, reading, true, time(NULL) + 1};
    bool progress = reading->progress && isatty(STDERR_FILENO);
    dl_observer observer = {&w, on_problem, progress ? on_progress : NULL, on_finished};
    if (args->operands.count > 0)
        dl_stream(args->operands.items, args->operands.count, how, sink, &observer);
    else
        dl_stream((const char *const[]){"-"}, 1, how, sink, &observer);
    clear_progress(&w);
    if (!reading->strict)
        judge_empty_inputs(&w);
    return w.whole;
}

const char *dl_input_kind(const dl_input *input)
{
    return input->signs & DL_SIGN_HISTORY          ? "a deadlens history"
           : input->signs & DL_SIGN_ERROR_LOG      ? "an error log"
           : input->signs & DL_SIGN_STATUS         ? "an InnoDB status"
           : input->deadlocks + input->repeats > 0 ? "deadlock text"
           : input->signs & DL_SIGN_TEXT           ? "text of no known kind"
                                                   : "an empty input";
}
