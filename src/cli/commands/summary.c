#include "cli/console.h"
#include "cli/filtering.h"
#include "render/lines.h"
#include "render/summary/format.h"

enum { USUAL_TOP = 20 };

/* These two are in one order. */
static const char *const format_names[] = {"text", "json", "markdown", "csv", "html", NULL};
static const dl_summary_format *const formats[] = {
    &dl_text_summary, &dl_json_summary, &dl_markdown_summary, &dl_csv_summary, &dl_html_summary};

static const dl_option options[] = {
    {"top", 0, "N", "show the N largest kinds, or with 0 all (default: 20; all in json and csv)"},
    {0},
};

typedef struct {
    const dl_summary_format *format;
    size_t top;
    dl_analysis how;
    dl_filter filter;
    dl_output output;
    dl_summary summary;
} summarising;

static void *prepare(void *context, dl_arena *arena, dl_deadlock *deadlock)
{
    const summarising *job = context;
    return dl_sight(arena, deadlock, job->how.redact);
}

static bool take(void *context, dl_arena *arena, dl_deadlock *deadlock, void *sighting)
{
    summarising *job = context;
    dl_verdict *verdict = dl_summary_count(&job->summary, arena, deadlock, sighting);
    if (verdict != NULL) {
        dl_describe(arena, deadlock, &job->how);
        dl_summary_keep(&job->summary, verdict, arena, deadlock);
    }
    return true;
}

static bool flush(dl_output *output, dl_buf *out)
{
    bool written = dl_output_write(output, dl_text(out));
    dl_arena_reset(out->arena);
    *out = (dl_buf){out->arena};
    return written;
}

static void write_summary(summarising *job, bool read_whole)
{
    const dl_summary *summary = &job->summary;
    dl_overview overview = {summary, dl_min(job->top, summary->kinds.count), read_whole,
                            job->output.color};
    dl_arena scratch = {0};
    dl_buf out = {&scratch};
    job->format->begin(&out, &overview);
    for (size_t i = 0; i < overview.shown && flush(&job->output, &out); i++)
        job->format->kind(&out, &overview, summary->kinds.items[i], i + 1);
    if (job->format->end != NULL)
        job->format->end(&out, &overview);
    flush(&job->output, &out);
    dl_arena_free(&scratch);
}

/* In text that is the result; any other format has a document of its own. */
static void say_none(summarising *job, dl_arena *arena, dl_str sentence)
{
    dl_buf out = {arena};
    if (job->format == &dl_text_summary)
        dl_paragraph(&(dl_lines){&out, job->output.color}, 0, DL_PLAIN, sentence);
    else
        dl_say("%.*s", DL_F(sentence));
    dl_output_write(&job->output, dl_text(&out));
}

static bool choose_format(const dl_args *args, summarising *job, dl_error *err)
{
    size_t chosen = 0;
    while (strcmp(format_names[chosen], dl_args_get(args, "format")) != 0)
        chosen++;
    job->format = formats[chosen];
    int64_t top = job->format->for_people ? USUAL_TOP : 0;
    bool ok = dl_args_number(args, "top", &top, err);
    job->top = top > 0 ? (size_t)top : SIZE_MAX;
    return ok;
}

static int summarise(const dl_args *args, dl_schema *schema)
{
    summarising job = {0};
    dl_error err;
    if (!choose_format(args, &job, &err) || !dl_filter_from(args, &job.filter, &err) ||
        !dl_analysis_from(args, schema, &job.how, &err) || !dl_output_open(&job.output, args, &err))
        return dl_complain(&err);
    job.summary = dl_summary_new(job.format->for_people ? dl_max(job.top, USUAL_TOP) : USUAL_TOP);
    dl_reading reading = {.progress = true};
    bool whole =
        dl_read_filtered(args, &job.filter, &job.how, &(dl_sink){&job, prepare, take}, &reading);
    dl_summary_rank(&job.summary);
    if (whole && job.summary.total == 0)
        say_none(&job, args->arena, dl_nothing_found(args->arena, &reading));
    write_summary(&job, whole);
    dl_summary_free(&job.summary);
    if (!dl_output_close(&job.output, &err))
        return dl_complain(&err);
    return whole ? DL_EXIT_DONE : DL_EXIT_ERROR;
}

static int run(const dl_args *args)
{
    dl_schema *schema = dl_schema_new();
    int status = summarise(args, schema);
    dl_schema_free(schema);
    return status;
}

const dl_command dl_summary_command = {
    .name = "summary",
    .operands = "[FILE...]",
    .summary = "Rank the deadlocks in the files, or in standard input, by kind",
    .formats = format_names,
    .options = (const dl_option *const[]){options, dl_output_options, dl_analysis_options,
                                          dl_filter_options, NULL},
    .run = run,
};
