/* Workflow commands, which GitHub Actions turns into annotations. */
#include "render/escape.h"
#include "render/gate/verdict.h"

static dl_replacements in_message = {['%'] = "%25", ['\r'] = "%0D", ['\n'] = "%0A"};
static dl_replacements in_property = {
    ['%'] = "%25", ['\r'] = "%0D", ['\n'] = "%0A", [':'] = "%3A", [','] = "%2C"};

/* `finding` gives the place, and may be NULL. */
static void add_command(dl_buf *out, const char *level, const dl_gate_finding *finding,
                        dl_str title, dl_str message)
{
    dl_add_format(out, "::%s ", level);
    if (finding != NULL && finding->file.data != NULL) {
        dl_add(out, DL_S("file="));
        dl_add_replacing(out, finding->file, in_property);
        dl_add_format(out, ",line=%lld,", (long long)finding->line);
    }
    dl_add(out, DL_S("title="));
    dl_add_replacing(out, title, in_property);
    dl_add(out, DL_S("::"));
    dl_add_replacing(out, message, in_message);
    dl_add_char(out, '\n');
}

void dl_gate_github(dl_buf *out, const dl_gate *gate, bool color)
{
    (void)color;
    static const char *const levels[] = {"error", "warning", NULL, "notice"};
    dl_arena *arena = out->arena;
    dl_gate_findings listed = dl_listed_findings(arena, gate, DL_READABLE_FINDINGS);
    DL_EACH (finding, listed)
        if (levels[finding->standing] != NULL)
            add_command(out, levels[finding->standing], finding, dl_finding_title(arena, finding),
                        dl_finding_details(arena, finding));
    dl_str outcome = dl_outcome_words(arena, gate), inputs = dl_inputs_words(arena, gate);
    dl_str unlisted = dl_unlisted_words(arena, gate, listed);
    add_command(out, gate->outcome == DL_CANNOT_TELL ? "error" : "notice", NULL,
                DL_S("deadlens check"),
                dl_trim(dl_format(arena, "%s %s %.*s", outcome.data, inputs.data, DL_F(unlisted))));
}
