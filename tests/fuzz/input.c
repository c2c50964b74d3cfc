/* The whole path: any bytes, as a file, through every stage to every format. */
#include "group/summary.h"
#include "input/text.h"
#include "pipeline/stream.h"
#include "render/deadlock/format.h"
#include "render/summary/format.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <unistr.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef struct {
    dl_analysis how;
    dl_summary summary;
} run;

static void check_text(dl_buf *out)
{
    if (u8_check((const uint8_t *)dl_text(out).data, out->size) != NULL ||
        memchr(out->data, '\033', out->size) != NULL)
        abort();
}

static void *sight(void *context, dl_arena *arena, dl_deadlock *deadlock)
{
    return dl_sight(arena, deadlock, ((run *)context)->how.redact);
}

static bool render(void *context, dl_arena *arena, dl_deadlock *deadlock, void *sighting)
{
    static const dl_deadlock_format *const formats[] = {
        &dl_text_format, &dl_jsonl_format, &dl_html_format, &dl_markdown_format, &dl_dot_format};
    run *r = context;
    dl_verdict *verdict = dl_summary_count(&r->summary, arena, deadlock, sighting);
    dl_describe(arena, deadlock, &r->how);
    if (verdict != NULL)
        dl_summary_keep(&r->summary, verdict, arena, deadlock);
    for (size_t i = 0; i < DL_COUNT(formats); i++) {
        dl_buf out = {arena};
        formats[i]->deadlock(&out, deadlock, false, 1);
        check_text(&out);
    }
    return true;
}

static void render_summary(dl_arena *arena, dl_summary *summary, size_t choice)
{
    static const dl_summary_format *const formats[] = {&dl_text_summary, &dl_json_summary,
                                                       &dl_csv_summary, &dl_markdown_summary,
                                                       &dl_html_summary};
    const dl_summary_format *format = formats[choice % DL_COUNT(formats)];
    dl_summary_rank(summary);
    dl_overview overview = {summary, dl_min(summary->kinds.count, 2), true};
    dl_buf out = {arena};
    format->begin(&out, &overview);
    for (size_t i = 0; i < overview.shown; i++)
        format->kind(&out, &overview, summary->kinds.items[i], i + 1);
    if (format->end != NULL)
        format->end(&out, &overview);
    check_text(&out);
}

static void ignore_problem(void *context, const dl_error *err)
{
    (void)context, (void)err;
}

static void ignore_input(void *context, const dl_input *input)
{
    (void)context, (void)input;
}

/* The fuzzer's buffer has no slack, so here a read past the end is seen. */
static void check_offsets(dl_arena *arena, dl_str text, dl_ending ending)
{
    dl_batch batch = {0};
    size_t done = dl_read_text(arena, text, ending, &batch);
    if (done > text.size || (ending == DL_INPUT_ENDS && done < text.size))
        abort();
    DL_EACH (found, batch.found)
        if (found->start > done)
            abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    dl_arena arena = {0};
    dl_str text = {(const char *)data, size};
    uint64_t choice = dl_hash(text, 0);
    check_offsets(&arena, text, (dl_ending)(choice % (DL_INPUT_ENDS + 1)));

    int file = memfd_create("input", 0);
    if (write(file, data, size) != (ssize_t)size)
        abort();
    const char *path = dl_format(&arena, "/proc/self/fd/%d", file).data;
    run r = {{.full_rows = choice & 16, .redact = choice & 32}, dl_summary_new(2)};
    dl_stream(&path, 1, &r.how, &(dl_sink){&r, sight, render},
              &(dl_observer){.problem = ignore_problem, .finished = ignore_input});
    render_summary(&arena, &r.summary, choice >> 8);
    dl_summary_free(&r.summary);
    close(file);
    dl_arena_free(&arena);
    return 0;
}
