#include "cli/console.h"
#include "cli/filtering.h"
#include "cli/verdict.h"
#include "gate/baseline.h"
#include "render/gate/verdict.h"

static const dl_option gate_options[] = {
    {"baseline", 0, "FILE", "accept the kinds of deadlock that FILE lists"},
    {"write-baseline", 0, "FILE",
     "write the kinds that were seen, and those of --baseline, to FILE"},
    {"max", 0, "N", "pass with up to N deadlocks that the baseline does not list"},
    {"fail-on", 0, "PATTERN", "fail on any such deadlock, and without --max on no other"},
    {"allow-empty", 0, NULL, "let an empty input pass"},
    {0},
};

/* These two are in one order. */
static const char *const format_names[] = {"text", "json", "junit", "sarif", "github", NULL};
static dl_gate_format *const formats[] = {dl_gate_text, dl_gate_json, dl_gate_junit, dl_gate_sarif,
                                          dl_gate_github};

typedef struct {
    const dl_args *args;
    dl_analysis how;
    dl_filter filter;
    dl_gate gate;
} checker;

static void give_up(dl_gate *gate, const dl_error *err)
{
    dl_complain(err);
    gate->trouble = dl_copy(gate->arena, dl_cstr(err->message));
}

static bool read_baselines(checker *self)
{
    dl_strs paths = dl_args_all(self->args, "baseline");
    dl_error err;
    DL_EACH (path, paths)
        if (!dl_baseline_read(&self->gate, path->data, &err)) {
            give_up(&self->gate, &err);
            return false;
        }
    self->gate.has_baseline = paths.count > 0;
    return true;
}

static bool take(void *context, dl_arena *arena, dl_deadlock *deadlock, void *prepared)
{
    (void)prepared;
    checker *self = context;
    dl_gate_add(&self->gate, arena, deadlock, self->how.schema);
    return true;
}

static bool read_inputs(checker *self)
{
    dl_gate *gate = &self->gate;
    dl_reading reading = {true, dl_args_has(self->args, "allow-empty"), .progress = true};
    bool whole = dl_read_filtered(self->args, &self->filter, &self->how,
                                  &(dl_sink){self, NULL, take}, &reading);
    const char *culprit = NULL;
    DL_EACH (input, reading.inputs) {
        dl_error said_already;
        bool unreadable = !dl_input_is_understood(input, reading.allow_empty, &said_already) ||
                          input->problems > 0;
        *DL_PUSH(gate->arena, gate->inputs) =
            (dl_gate_input){dl_cstr(input->name), dl_cstr(dl_input_kind(input)), input->lines,
                            input->deadlocks, unreadable};
        culprit = culprit == NULL && unreadable ? input->name : culprit;
    }
    if (!whole)
        gate->trouble =
            dl_format(gate->arena, "%s could not be read whole, so deadlocks may be hidden in it",
                      culprit ? culprit : "an input");
    return whole;
}

/* With no --baseline, the new one judges the run, which therefore passes. */
static void write_baseline(dl_gate *gate, const char *path)
{
    dl_error err;
    if (!dl_baseline_write(gate, path, &err)) {
        give_up(gate, &err);
        return;
    }
    dl_say("wrote %zu kind%s to %s", gate->findings.count, gate->findings.count == 1 ? "" : "s",
           path);
    DL_EACH (finding, gate->findings)
        finding->accepted |= !gate->has_baseline;
}

static int report(const dl_args *args, const dl_gate *gate, dl_output *output)
{
    static const int statuses[] = {
        [DL_PASS] = DL_EXIT_DONE, [DL_FAIL] = DL_EXIT_VIOLATION, [DL_CANNOT_TELL] = DL_EXIT_ERROR};
    dl_buf out = {args->arena};
    dl_error err;
    size_t chosen = 0;
    while (strcmp(format_names[chosen], dl_args_get(args, "format")) != 0)
        chosen++;
    formats[chosen](&out, gate, output->color);
    dl_output_write(output, dl_text(&out));
    return dl_output_close(output, &err) ? statuses[gate->outcome] : dl_complain(&err);
}

static int check(const dl_args *args, dl_schema *schema)
{
    checker self = {args, .gate = dl_new_gate(args->arena)};
    dl_output output;
    dl_error err;
    if (!dl_args_number(args, "max", &self.gate.max, &err) ||
        !dl_patterns_from(args, "fail-on", &self.gate.fail_on, &err) ||
        !dl_filter_from(args, &self.filter, &err) || !dl_output_open(&output, args, &err))
        return dl_complain(&err);
    const char *new_baseline = dl_args_get(args, "write-baseline");
    if (!dl_analysis_from(args, schema, &self.how, &err))
        give_up(&self.gate, &err);
    else if (read_baselines(&self) && read_inputs(&self) && new_baseline != NULL)
        write_baseline(&self.gate, new_baseline);
    if (new_baseline != NULL && self.gate.trouble.data != NULL)
        dl_say("%s was not written", new_baseline);
    dl_gate_judge(&self.gate);
    int status = report(args, &self.gate, &output);
    dl_gate_free(&self.gate);
    return status;
}

static int run(const dl_args *args)
{
    dl_schema *schema = dl_schema_new();
    int status = check(args, schema);
    dl_schema_free(schema);
    return status;
}

const dl_command dl_check_command = {
    .name = "check",
    .operands = "[FILE...]",
    .summary = "Fail a build on deadlocks, or only on new kinds of them",
    .formats = format_names,
    .options = (const dl_option *const[]){gate_options, dl_output_options, dl_analysis_options,
                                          dl_filter_options, NULL},
    .run = run,
};
