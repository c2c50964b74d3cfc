#include "cli/showing.h"

#include "render/lines.h"

/* These two are in one order. */
const char *const dl_deadlock_formats[] = {"text", "json",     "jsonl", "tsv",
                                           "html", "markdown", "dot",   NULL};
static const dl_deadlock_format *const formats[] = {
    &dl_text_format, &dl_json_format,     &dl_jsonl_format, &dl_tsv_format,
    &dl_html_format, &dl_markdown_format, &dl_dot_format};

bool dl_showing_open(dl_showing *showing, const dl_args *args, const dl_analysis *how,
                     dl_error *err)
{
    *showing = (dl_showing){.how = how, .arena = args->arena};
    size_t chosen = 0;
    while (strcmp(dl_deadlock_formats[chosen], dl_args_get(args, "format")) != 0)
        chosen++;
    showing->format = formats[chosen];
    if (!dl_output_open(&showing->output, args, err))
        return false;
    dl_buf out = {args->arena};
    if (showing->format->begin != NULL)
        showing->format->begin(&out);
    dl_output_write(&showing->output, dl_text(&out));
    return true;
}

static void render(const dl_showing *showing, dl_buf *out, dl_deadlock *deadlock, int64_t position)
{
    enum { USUAL_SIZE = 6144 };
    dl_describe(out->arena, deadlock, showing->how);
    dl_reserve(out, USUAL_SIZE);
    showing->format->deadlock(out, deadlock, showing->output.color, position);
}

static void *prepare(void *context, dl_arena *arena, dl_deadlock *deadlock)
{
    const dl_showing *showing = context;
    dl_buf *out = DL_NEW(arena, dl_buf);
    out->arena = arena;
    if (showing->format->limit == 0)
        render(showing, out, deadlock, 0);
    return out;
}

static bool take(void *context, dl_arena *arena, dl_deadlock *deadlock, void *prepared)
{
    (void)arena;
    dl_showing *showing = context;
    int64_t position = ++showing->tally.total, limit = showing->format->limit;
    if (limit > 0 && position > limit)
        return true;
    if (limit > 0)
        render(showing, prepared, deadlock, position);
    if (showing->tally.shown++ > 0)
        dl_output_write(&showing->output, dl_cstr(showing->format->separator));
    return dl_output_write(&showing->output, dl_text(prepared));
}

void dl_show(dl_showing *showing, dl_arena *arena, dl_deadlock *deadlock)
{
    take(showing, arena, deadlock, prepare(showing, arena, deadlock));
}

dl_sink dl_showing_sink(dl_showing *showing)
{
    return (dl_sink){showing, prepare, take};
}

void dl_show_none(dl_showing *showing, dl_str sentence)
{
    if (showing->format != &dl_text_format) {
        dl_say("%.*s", DL_F(sentence));
        return;
    }
    dl_buf out = {showing->arena};
    dl_paragraph(&(dl_lines){&out, showing->output.color}, 0, DL_PLAIN, sentence);
    dl_output_write(&showing->output, dl_text(&out));
}

bool dl_showing_close(dl_showing *showing, bool read_whole, dl_error *err)
{
    dl_buf out = {showing->arena};
    showing->tally.read_whole = read_whole;
    if (showing->format->end != NULL)
        showing->format->end(&out, &showing->tally);
    dl_output_write(&showing->output, dl_text(&out));
    return dl_output_close(&showing->output, err);
}
