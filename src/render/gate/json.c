#include "gate/baseline.h"
#include "history/history.h"
#include "render/gate/verdict.h"

static const char *const outcomes[] = {"pass", "fail", "error"};
static const char *const standings[] = {"failing", "tolerated", "accepted", "unseen"};

static void add_finding(cJSON *findings, const dl_gate_finding *finding)
{
    cJSON *object = dl_json_add_object(findings, NULL);
    dl_json_add_word(object, "standing", standings[finding->standing]);
    dl_json_add_int(object, "count", finding->count);
    dl_add_kind_members(object, finding);
    cJSON *source = dl_json_add_object(object, "source");
    dl_json_add_text(source, "name", finding->file);
    dl_json_add_int(source, "line", finding->line);
    dl_json_add_text(object, "headline", finding->headline);
    dl_json_add_text(object, "remedy", finding->remedy);
}

static void add_input(cJSON *inputs, const dl_gate_input *input)
{
    cJSON *object = dl_json_add_object(inputs, NULL);
    dl_json_add_text(object, "name", input->name);
    dl_json_add_text(object, "kind", input->kind);
    dl_json_add_int(object, "lines", input->lines);
    dl_json_add_int(object, "deadlocks", input->deadlocks);
    dl_json_add_bool(object, "readable", !input->unreadable);
}

void dl_gate_json(dl_buf *out, const dl_gate *gate, bool color)
{
    (void)color;
    dl_gate_findings listed = dl_listed_findings(out->arena, gate, DL_LISTED_FINDINGS);
    const int64_t *deadlocks = gate->deadlocks;
    cJSON *document = dl_json_new_object(out->arena);
    dl_json_add_int(document, "format_version", DL_FORMAT_VERSION);
    dl_json_add_word(document, "verdict", outcomes[gate->outcome]);
    dl_json_add_text(document, "message", dl_outcome_words(out->arena, gate));
    dl_json_add_int(document, "total",
                    deadlocks[DL_FAILING] + deadlocks[DL_TOLERATED] + deadlocks[DL_ACCEPTED]);
    dl_json_add_int(document, "failing", deadlocks[DL_FAILING]);
    cJSON *inputs = dl_json_add_array(document, "inputs");
    DL_EACH (input, gate->inputs)
        add_input(inputs, input);
    cJSON *findings = dl_json_add_array(document, "kinds");
    DL_EACH (finding, listed)
        add_finding(findings, finding);
    dl_json_add_int(document, "kinds_not_listed", (int64_t)(gate->findings.count - listed.count));
    dl_json_print(out, document, true);
    dl_add_char(out, '\n');
}
