#include "render/gate/verdict.h"
#include "render/lines.h"

enum { INDENT = 2 };

static void put_finding(dl_lines *lines, const dl_gate_finding *finding)
{
    bool failing = finding->standing == DL_FAILING;
    dl_begin_line(lines, 0, INDENT);
    dl_put_source(lines, finding->file, finding->line);
    dl_put(lines, failing ? DL_BAD : DL_CAUTION, dl_finding_title(lines->out->arena, finding));
    dl_put(lines, DL_PLAIN, failing ? DL_NULL : DL_S(", tolerated"));
    dl_end_line(lines);
    if (finding->headline.size > 0)
        dl_paragraph(lines, INDENT, DL_PLAIN, finding->headline);
    DL_EACH (statement, finding->statements) {
        dl_begin_line(lines, INDENT + 2, INDENT + 4);
        dl_put(lines, DL_CODE, *statement);
        dl_end_line(lines);
    }
    if (finding->remedy.size > 0)
        dl_labelled(lines, INDENT, DL_GOOD, DL_S("help: "), finding->remedy);
    dl_labelled(lines, INDENT, DL_FAINT, DL_S("fingerprint "), finding->fingerprint);
    dl_end_line(lines);
}

static void put_baseline_entry(dl_lines *lines, const dl_gate_finding *finding)
{
    bool seen = finding->standing == DL_ACCEPTED;
    dl_arena *arena = lines->out->arena;
    dl_str title = dl_finding_title(arena, finding);
    dl_labelled(lines, 0, seen ? DL_FAINT : DL_CAUTION,
                seen ? DL_S("accepted: ") : DL_S("not seen: "),
                dl_format(arena, "%.*s %.*s", DL_F(finding->fingerprint), DL_F(title)));
}

void dl_gate_text(dl_buf *out, const dl_gate *gate, bool color)
{
    dl_lines lines = {out, color};
    dl_gate_findings listed = dl_listed_findings(out->arena, gate, DL_READABLE_FINDINGS);
    DL_EACH (finding, listed)
        if (finding->standing < DL_ACCEPTED)
            put_finding(&lines, finding);
        else
            put_baseline_entry(&lines, finding);
    if (listed.count < gate->findings.count)
        dl_paragraph(&lines, 0, DL_FAINT, dl_unlisted_words(out->arena, gate, listed));
    if (gate->outcome == DL_FAIL)
        dl_paragraph(&lines, 0, DL_FAINT,
                     DL_S("`deadlens show --fingerprint HEX FILE` explains a kind in full; "
                          "`--write-baseline` accepts it."));
    dl_paragraph(&lines, 0, DL_PLAIN, dl_inputs_words(out->arena, gate));
    dl_paragraph(&lines, 0, gate->outcome == DL_PASS ? DL_GOOD : DL_BAD,
                 dl_outcome_words(out->arena, gate));
}
