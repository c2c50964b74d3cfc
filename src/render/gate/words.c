#include "render/gate/verdict.h"

#include "render/lines.h"

enum { MOST_INPUTS = 5 };

dl_gate_findings dl_listed_findings(dl_arena *arena, const dl_gate *gate, int64_t most)
{
    dl_gate_findings listed = {0};
    int64_t seen[DL_UNSEEN + 1] = {0};
    DL_EACH (finding, gate->findings)
        if (seen[finding->standing]++ < most)
            *DL_PUSH(arena, listed) = *finding;
    return listed;
}

dl_str dl_unlisted_words(dl_arena *arena, const dl_gate *gate, dl_gate_findings listed)
{
    if (listed.count == gate->findings.count)
        return DL_NULL;
    dl_buf out = {arena};
    dl_add(&out, DL_S("Not listed: "));
    dl_add_counted(&out, (int64_t)(gate->findings.count - listed.count), "more kind");
    dl_add(&out, DL_S(". deadlens summary ranks them all."));
    return dl_text(&out);
}

static void add_standing(dl_buf *out, const dl_gate *gate, dl_standing standing)
{
    dl_add_counted(out, gate->deadlocks[standing], "deadlock");
    dl_add(out, DL_S(" of "));
    dl_add_counted(out, gate->kinds[standing],
                   gate->has_baseline && standing < DL_ACCEPTED ? "new kind" : "kind");
}

static void add_failure(dl_buf *out, const dl_gate *gate)
{
    add_standing(out, gate, DL_FAILING);
    if (gate->max > 0 && gate->deadlocks[DL_FAILING] + gate->deadlocks[DL_TOLERATED] > gate->max)
        dl_add_format(out, ", where --max allows %lld", (long long)gate->max);
    else if (gate->fail_on.count > 0 && gate->max != 0)
        dl_add(out, DL_S(", with a pattern that --fail-on names"));
}

dl_str dl_outcome_words(dl_arena *arena, const dl_gate *gate)
{
    if (gate->outcome == DL_CANNOT_TELL)
        return dl_format(arena, "No verdict: %.*s.", DL_F(gate->trouble));
    dl_buf out = {arena};
    dl_add_cstr(&out, gate->outcome == DL_FAIL ? "Failed: " : "Passed: ");
    size_t start = out.size;
    if (gate->outcome == DL_FAIL)
        add_failure(&out, gate);
    for (dl_standing standing = DL_TOLERATED; standing <= DL_ACCEPTED; standing++) {
        if (gate->kinds[standing] == 0)
            continue;
        dl_add_cstr(&out, out.size > start ? "; " : "");
        add_standing(&out, gate, standing);
        dl_add_cstr(&out, standing == DL_ACCEPTED ? " in the baseline" : " within the limits");
    }
    int64_t read = 0;
    DL_EACH (input, gate->inputs)
        read += input->deadlocks;
    if (out.size == start)
        dl_add_cstr(&out, read > 0 ? "no deadlock matches the filters" : "no deadlock");
    dl_add_char(&out, '.');
    return dl_text(&out);
}

static void add_input(dl_buf *out, const dl_gate_input *input)
{
    dl_add_format(out, "%.*s (%.*s, ", DL_F(input->name), DL_F(input->kind));
    dl_add_counted(out, input->lines, "line");
    dl_add(out, DL_S(", "));
    dl_add_counted(out, input->deadlocks, "deadlock");
    dl_add_char(out, ')');
}

dl_str dl_inputs_words(dl_arena *arena, const dl_gate *gate)
{
    dl_buf out = {arena};
    int64_t count = 0;
    DL_EACH (input, gate->inputs) {
        if (input->unreadable || count++ >= MOST_INPUTS)
            continue;
        dl_add_cstr(&out, count == 1 ? "Read " : ", ");
        add_input(&out, input);
    }
    if (count > MOST_INPUTS) {
        dl_add(&out, DL_S(" and "));
        dl_add_counted(&out, count - MOST_INPUTS, "more input");
    }
    dl_add_cstr(&out, count > 0 ? "." : "No input was read whole.");
    return dl_text(&out);
}

dl_str dl_finding_title(dl_arena *arena, const dl_gate_finding *finding)
{
    dl_buf out = {arena};
    dl_add(&out, finding->pattern.size > 0 ? finding->pattern : DL_S("unknown"));
    DL_EACH (table, finding->tables) {
        dl_add_cstr(&out, table == finding->tables.items ? " on " : ", ");
        dl_add(&out, *table);
    }
    dl_add(&out, DL_S(": "));
    if (finding->standing == DL_UNSEEN)
        dl_add(&out, DL_S("in the baseline, but no longer seen"));
    else
        dl_add_counted(&out, finding->count, "deadlock");
    return dl_text(&out);
}

static void add_line(dl_buf *out, const char *label, dl_str text)
{
    if (text.size > 0)
        dl_add_format(out, "%s%s%.*s", out->size > 0 ? "\n" : "", label, DL_F(text));
}

dl_str dl_finding_details(dl_arena *arena, const dl_gate_finding *finding)
{
    dl_buf out = {arena};
    add_line(&out, "", finding->headline);
    DL_EACH (statement, finding->statements)
        add_line(&out, "Statement: ", *statement);
    add_line(&out, "Fix: ", finding->remedy);
    add_line(&out, "Fingerprint: ", finding->fingerprint);
    return dl_text(&out);
}
