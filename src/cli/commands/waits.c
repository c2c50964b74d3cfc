#include "render/waits.h"
#include "cli/connecting.h"
#include "cli/console.h"
#include "server/waits.h"

static const dl_option waits_options[] = {
    {"redact", 0, NULL, "hide literals, keys, lock names, users and hosts"},
    {0},
};

static bool read_blocking(const dl_args *args, dl_schema *schema, dl_blocking *blocking,
                          dl_error *err)
{
    dl_settings settings;
    if (!dl_settings_from(args, &settings, err))
        return false;
    dl_connection *connection = dl_connect(&settings, NULL, err);
    bool ok = connection != NULL && dl_read_waits(connection, args->arena, schema, blocking, err);
    dl_disconnect(connection);
    return ok;
}

static bool print_blocking(const dl_args *args, dl_blocking *blocking, dl_error *err)
{
    dl_output output;
    if (!dl_output_open(&output, args, err))
        return false;
    if (dl_args_has(args, "redact"))
        dl_redact_blocking(args->arena, blocking);
    dl_buf out = {args->arena};
    if (strcmp(dl_args_get(args, "format"), "json") == 0)
        dl_add_waits_json(&out, blocking);
    else
        dl_add_waits_text(&out, blocking, output.color);
    dl_output_write(&output, dl_text(&out));
    return dl_output_close(&output, err);
}

static int run(const dl_args *args)
{
    dl_schema *schema = dl_schema_new();
    dl_blocking blocking;
    dl_error err;
    bool ok = read_blocking(args, schema, &blocking, &err) && print_blocking(args, &blocking, &err);
    dl_schema_free(schema);
    return ok ? DL_EXIT_DONE : dl_complain(&err);
}

const dl_command dl_waits_command = {
    .name = "waits",
    .summary = "Show who is blocking whom on a server now",
    .formats = (const char *const[]){"text", "json", NULL},
    .options =
        (const dl_option *const[]){waits_options, dl_output_options, dl_connection_options, NULL},
    .run = run,
};
