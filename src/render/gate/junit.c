/* One test case for each kind, and one for the reading of the input, so that a quiet log shows as a
 * test that passed and an unreadable one as an error. */
#include "render/escape.h"
#include "render/gate/verdict.h"

static void add_attribute(dl_buf *out, const char *name, dl_str value)
{
    dl_add_format(out, " %s=\"", name);
    dl_add_xml(out, value);
    dl_add_char(out, '"');
}

/* Only a failure and an error have a `message`. */
static void end_case(dl_buf *out, const char *element, dl_str message, dl_str text)
{
    dl_add_format(out, ">\n      <%s", element);
    if (message.data != NULL)
        add_attribute(out, "message", message);
    dl_add_char(out, '>');
    dl_add_xml(out, text);
    dl_add_format(out, "</%s>\n    </testcase>\n", element);
}

static void add_finding(dl_buf *out, const dl_gate_finding *finding)
{
    dl_arena *arena = out->arena;
    dl_str title = dl_finding_title(arena, finding), details = dl_finding_details(arena, finding);
    dl_add(out, DL_S("    <testcase classname=\"deadlens\""));
    add_attribute(
        out, "name",
        dl_format(arena, "%.*s %.*s", DL_F(finding->pattern), DL_F(finding->fingerprint)));
    if (finding->file.data != NULL) {
        add_attribute(out, "file", finding->file);
        dl_add_format(out, " line=\"%lld\"", (long long)finding->line);
        details = dl_format(arena, "%.*s:%lld\n%.*s", DL_F(finding->file), (long long)finding->line,
                            DL_F(details));
    }
    if (finding->standing == DL_FAILING)
        end_case(out, "failure", title, details);
    else
        end_case(out, "system-out", DL_NULL,
                 dl_format(arena, "%.*s\n%.*s", DL_F(title), DL_F(details)));
}

void dl_gate_junit(dl_buf *out, const dl_gate *gate, bool color)
{
    (void)color;
    dl_arena *arena = out->arena;
    dl_gate_findings listed = dl_listed_findings(arena, gate, DL_LISTED_FINDINGS);
    bool error = gate->outcome == DL_CANNOT_TELL;
    dl_str counts = dl_format(
        arena, "name=\"deadlens\" tests=\"%zu\" failures=\"%zu\" errors=\"%d\"", listed.count + 1,
        dl_min((size_t)gate->kinds[DL_FAILING], DL_LISTED_FINDINGS), error);
    dl_add_format(out,
                  "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites %s>\n  <testsuite %s>\n",
                  counts.data, counts.data);
    dl_add(out, DL_S("    <testcase classname=\"deadlens\" name=\"the input can be read\""));
    dl_str outcome = dl_outcome_words(arena, gate), inputs = dl_inputs_words(arena, gate);
    dl_str unlisted = dl_unlisted_words(arena, gate, listed);
    end_case(out, error ? "error" : "system-out", error ? outcome : DL_NULL,
             dl_trim(dl_format(arena, "%s\n%s\n%.*s", inputs.data, outcome.data, DL_F(unlisted))));
    DL_EACH (finding, listed)
        add_finding(out, finding);
    dl_add(out, DL_S("  </testsuite>\n</testsuites>\n"));
}
