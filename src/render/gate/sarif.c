/* SARIF 2.1.0: a rule for each pattern, and a result for each kind that is not in the baseline. */
#include "base/json.h"
#include "classify/classify.h"
#include "render/escape.h"
#include "render/gate/verdict.h"

#include <ctype.h>

static const char unreadable_rule[] = "unreadable-input";

static void add_message(cJSON *parent, const char *name, dl_str text)
{
    dl_json_add_text(dl_json_add_object(parent, name), "text", text);
}

static void add_rule(cJSON *rules, const char *id, const char *summary)
{
    cJSON *rule = dl_json_add_object(rules, NULL);
    dl_json_add_word(rule, "id", id);
    add_message(rule, "shortDescription", dl_cstr(summary));
}

static void add_tool(cJSON *run)
{
    cJSON *driver = dl_json_add_object(dl_json_add_object(run, "tool"), "driver");
    dl_json_add_word(driver, "name", "deadlens");
    dl_json_add_word(driver, "version", DL_VERSION);
    cJSON *rules = dl_json_add_array(driver, "rules");
    const char *id;
    for (size_t i = 0; (id = dl_pattern_id(i)) != NULL; i++)
        add_rule(rules, id, dl_pattern_summary(dl_cstr(id)));
    add_rule(rules, "unknown", "A deadlock whose report says too little to name the cause");
    add_rule(rules, unreadable_rule, "An input that could not be read, and may hold deadlocks");
}

static dl_str uri_of(dl_arena *arena, dl_str path)
{
    dl_buf out = {arena};
    dl_add_cstr(&out, dl_starts(path, DL_S("/")) ? "file://" : "");
    for (size_t at = 0; at < path.size; at++) {
        unsigned char c = (unsigned char)path.data[at];
        bool safe = isalnum(c) || (c != '\0' && strchr("-._~/", c) != NULL);
        dl_add_format(&out, safe ? "%c" : "%%%02X", c);
    }
    return dl_text(&out);
}

/* Viewers read brackets in a message as a link, and braces as a placeholder. */
static dl_str message_text(dl_arena *arena, dl_str text)
{
    static dl_replacements plain = {['['] = "\\[", [']'] = "\\]", ['{'] = "{{", ['}'] = "}}"};
    dl_buf out = {arena};
    dl_add_replacing(&out, text, plain);
    return dl_text(&out);
}

static cJSON *add_entry(dl_arena *arena, cJSON *list, const char *level, dl_str text)
{
    cJSON *entry = dl_json_add_object(list, NULL);
    dl_json_add_word(entry, "level", level);
    add_message(entry, "message", message_text(arena, text));
    return entry;
}

static void add_location(dl_arena *arena, cJSON *result, dl_str file, int64_t line)
{
    if (file.size == 0)
        return;
    cJSON *location = dl_json_add_object(dl_json_add_array(result, "locations"), NULL);
    cJSON *physical = dl_json_add_object(location, "physicalLocation");
    dl_json_add_text(dl_json_add_object(physical, "artifactLocation"), "uri", uri_of(arena, file));
    dl_json_add_int(dl_json_add_object(physical, "region"), "startLine", line > 0 ? line : 1);
}

static void add_finding(dl_arena *arena, cJSON *results, cJSON *notifications,
                        const dl_gate_finding *finding)
{
    dl_str text = dl_format(arena, "%s\n%s", dl_finding_title(arena, finding).data,
                            dl_finding_details(arena, finding).data);
    if (finding->standing == DL_UNSEEN)
        add_entry(arena, notifications, "note", text);
    if (finding->standing >= DL_ACCEPTED)
        return;
    cJSON *result =
        add_entry(arena, results, finding->standing == DL_FAILING ? "error" : "warning", text);
    dl_json_add_text(result, "ruleId", finding->pattern);
    add_location(arena, result, finding->file, finding->line);
    dl_json_add_text(dl_json_add_object(result, "partialFingerprints"), "deadlens/v1",
                     finding->fingerprint);
    dl_json_add_int(result, "occurrenceCount", finding->count);
}

/* Many viewers show only results, where an empty list would look like a pass. */
static void add_trouble(dl_arena *arena, cJSON *results, const dl_gate *gate)
{
    cJSON *result = add_entry(arena, results, "error", dl_outcome_words(arena, gate));
    dl_json_add_word(result, "ruleId", unreadable_rule);
    dl_str file = DL_NULL;
    DL_EACH (input, gate->inputs)
        file = input->unreadable && file.data == NULL ? input->name : file;
    add_location(arena, result, file, 1);
}

static void add_run(dl_arena *arena, cJSON *run, const dl_gate *gate)
{
    bool told = gate->outcome != DL_CANNOT_TELL;
    dl_gate_findings listed = dl_listed_findings(arena, gate, DL_LISTED_FINDINGS);
    add_tool(run);
    cJSON *invocation = dl_json_add_object(dl_json_add_array(run, "invocations"), NULL);
    dl_json_add_bool(invocation, "executionSuccessful", told);
    cJSON *notifications = dl_json_add_array(invocation, "toolExecutionNotifications");
    add_entry(arena, notifications, told ? "note" : "error", dl_outcome_words(arena, gate));
    add_entry(arena, notifications, "note", dl_inputs_words(arena, gate));
    if (listed.count < gate->findings.count)
        add_entry(arena, notifications, "warning", dl_unlisted_words(arena, gate, listed));
    cJSON *results = dl_json_add_array(run, "results");
    if (!told)
        add_trouble(arena, results, gate);
    DL_EACH (finding, listed)
        add_finding(arena, results, notifications, finding);
}

void dl_gate_sarif(dl_buf *out, const dl_gate *gate, bool color)
{
    (void)color;
    cJSON *log = dl_json_new_object(out->arena);
    dl_json_add_word(log, "$schema", "https://json.schemastore.org/sarif-2.1.0.json");
    dl_json_add_word(log, "version", "2.1.0");
    add_run(out->arena, dl_json_add_object(dl_json_add_array(log, "runs"), NULL), gate);
    dl_json_print(out, log, true);
    dl_add_char(out, '\n');
}
