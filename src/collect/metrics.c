#include "collect/metrics.h"

#include "base/file.h"
#include "base/terminal.h"

/* The format has only three escapes, so the backslash of a spelt-out control needs one too. */
static void add_label(dl_buf *out, const char *before, dl_str value)
{
    dl_buf printable = {out->arena};
    dl_add_printable(&printable, value);
    dl_add_format(out, "%s=\"", before);
    for (const char *c = dl_text(&printable).data; *c != '\0'; c++) {
        dl_add_repeat(out, '\\', strchr("\\\"\n", *c) != NULL);
        dl_add(out, *c == '\n' ? DL_S("n") : (dl_str){c, 1});
    }
    dl_add_char(out, '"');
}

static void add_heading(dl_buf *out, const char *name, const char *help)
{
    dl_add_format(out, "# HELP deadlens_%s %s\n# TYPE deadlens_%s %s\n", name, help, name,
                  dl_ends(dl_cstr(name), DL_S("_total")) ? "counter" : "gauge");
}

static int64_t add_tally(dl_buf *out, dl_str server, const dl_tally *tally)
{
    int64_t total = 0;
    add_heading(out, "deadlocks_total", "Deadlocks collected, by cause and awaited tables.");
    DL_EACH (row, tally->rows) {
        add_label(out, "deadlens_deadlocks_total{server", server);
        add_label(out, ",pattern", row->pattern);
        add_label(out, ",schema", row->schema);
        add_label(out, ",table", row->table);
        dl_add_format(out, "} %lld\n", (long long)row->count);
        total += row->count;
    }
    return total;
}

bool dl_metrics_write(const char *path, dl_str server, const dl_state *state, dl_error *err)
{
    dl_arena arena = {0};
    dl_buf out = {&arena};
    int64_t collected = add_tally(&out, server, &state->tally);
    const struct {
        const char *name, *help;
        int64_t value;
    } figures[] = {
        {"collected_total", "Deadlocks collected, of all kinds.", collected},
        {"missed_total", "Deadlocks that the server counted between two polls.", state->missed},
        {"unreadable_total", "Reports in the log that could not be read.", state->unreadable},
        {"log_gaps_total", "Times that part of the log was gone before it was read.", state->gaps},
        {"last_success_timestamp_seconds", "When the log or server was last read to its end.",
         state->last_success},
    };
    for (size_t i = 0; i < DL_COUNT(figures); i++) {
        add_heading(&out, figures[i].name, figures[i].help);
        dl_add_format(&out, "deadlens_%s", figures[i].name);
        add_label(&out, "{server", server);
        dl_add_format(&out, "} %lld\n", (long long)figures[i].value);
    }
    bool ok = dl_file_replace(path, dl_text(&out), 0644, err);
    dl_arena_free(&arena);
    return ok;
}
