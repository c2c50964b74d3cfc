#include "cli/filtering.h"
#include "cli/showing.h"

static int show_inputs(const dl_args *args, dl_schema *schema)
{
    dl_analysis how;
    dl_filter filter;
    dl_showing showing;
    dl_error err;
    if (!dl_filter_from(args, &filter, &err) || !dl_analysis_from(args, schema, &how, &err) ||
        !dl_showing_open(&showing, args, &how, &err))
        return dl_complain(&err);
    dl_sink sink = dl_showing_sink(&showing);
    dl_reading reading = {.progress = dl_args_has(args, "output")};
    bool whole = dl_read_filtered(args, &filter, &how, &sink, &reading);
    if (whole && showing.tally.total == 0)
        dl_show_none(&showing, dl_nothing_found(args->arena, &reading));
    if (!dl_showing_close(&showing, whole, &err))
        return dl_complain(&err);
    return whole ? DL_EXIT_DONE : DL_EXIT_ERROR;
}

static int run(const dl_args *args)
{
    dl_schema *schema = dl_schema_new();
    int status = show_inputs(args, schema);
    dl_schema_free(schema);
    return status;
}

const dl_command dl_show_command = {
    .name = "show",
    .operands = "[FILE...]",
    .summary = "Explain every deadlock in the files, or in standard input",
    .formats = dl_deadlock_formats,
    .options =
        (const dl_option *const[]){dl_output_options, dl_analysis_options, dl_filter_options, NULL},
    .run = run,
};
