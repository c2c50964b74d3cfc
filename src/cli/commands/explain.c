#include "render/explain.h"
#include "classify/classify.h"
#include "cli/args.h"
#include "cli/console.h"

static bool no_such_pattern(dl_arena *arena, const char *wanted, dl_error *err)
{
    DL_LIST(const char *) ids = {0};
    for (size_t at = 0; at == 0 || *DL_LAST(ids) != NULL; at++)
        *DL_PUSH(arena, ids) = dl_pattern_id(at);
    const char *nearest = dl_nearest(dl_cstr(wanted), ids.items);
    dl_fail(err, "there is no pattern '%s'", wanted);
    return nearest != NULL ? dl_hint(err, "did you mean %s?", nearest)
                           : dl_hint(err, "deadlens explain lists the patterns");
}

static bool look_up(const dl_args *args, dl_entries *entries, dl_error *err)
{
    dl_arena *arena = args->arena;
    if (args->operands.count > 1) {
        dl_fail(err, "explain takes one pattern at a time");
        return dl_hint(err, "to explain the deadlocks in files, use deadlens show FILE...");
    }
    DL_EACH (wanted, args->operands)
        return dl_look_up_pattern(arena, dl_cstr(*wanted), DL_PUSH(arena, *entries)) ||
               no_such_pattern(arena, *wanted, err);
    for (size_t at = 0; dl_pattern_id(at) != NULL; at++)
        dl_look_up_pattern(arena, dl_cstr(dl_pattern_id(at)), DL_PUSH(arena, *entries));
    return true;
}

static int run(const dl_args *args)
{
    dl_entries entries = {0};
    dl_output output;
    dl_error err;
    if (!look_up(args, &entries, &err) || !dl_output_open(&output, args, &err))
        return dl_complain(&err);
    dl_buf out = {args->arena};
    dl_lines lines = {&out, output.color};
    if (strcmp(dl_args_get(args, "format"), "json") == 0)
        dl_add_catalogue_json(&out, entries);
    else if (entries.count == 1)
        dl_put_pattern(&lines, entries.items);
    else
        dl_put_catalogue(&lines, entries);
    dl_output_write(&output, dl_text(&out));
    return dl_output_close(&output, &err) ? DL_EXIT_DONE : dl_complain(&err);
}

const dl_command dl_explain_command = {
    .name = "explain",
    .operands = "[PATTERN]",
    .summary = "List the patterns, or give one's mechanism, reproduction and remedies",
    .formats = (const char *const[]){"text", "json", NULL},
    .options = (const dl_option *const[]){dl_output_options, NULL},
    .run = run,
};
