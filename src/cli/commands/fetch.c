#include "base/terminal.h"
#include "cli/connecting.h"
#include "cli/reading.h"
#include "cli/showing.h"
#include "server/catalog.h"
#include "server/earlier.h"
#include "server/status.h"

#include <unistd.h>

static const dl_option fetch_options[] = {
    {"raw", 0, NULL, "print the server's status text, whole rows included, and explain nothing"},
    {0},
};

static bool check_raw(const dl_args *args, dl_error *err)
{
    if (!dl_args_has(args, "raw"))
        return true;
    if (dl_args_has(args, "redact")) {
        dl_fail(err, "--raw cannot be redacted: the status holds rows and statements throughout");
        return dl_hint(err, "leave out --raw; --format json --redact keeps all that explains it");
    }
    return strcmp(dl_args_get(args, "format"), "text") == 0 ||
           dl_fail(err, "--raw prints the server's own text, so it takes no --format");
}

/* A file or a pipe gets the server's bytes; a terminal gets no control characters. */
static bool print_raw(const dl_args *args, dl_str status, dl_error *err)
{
    dl_output output;
    if (!dl_output_open(&output, args, err))
        return false;
    dl_buf printable = {args->arena};
    if (isatty(fileno(output.file))) {
        dl_add_printable(&printable, status);
        status = dl_text(&printable);
    }
    dl_output_write(&output, status);
    return dl_output_close(&output, err);
}

static void add_what_the_server_knows(dl_arena *arena, dl_connection *connection, dl_schema *schema,
                                      dl_deadlock *deadlock)
{
    dl_catalog catalog = {schema};
    dl_recall_earlier(connection, arena, deadlock);
    dl_server_add_zone(connection, arena, &deadlock->time);
    dl_catalog_load(&catalog, connection, arena, deadlock);
    dl_catalog_free(&catalog);
    deadlock->source.name = dl_server(connection)->address;
    deadlock->server = dl_server(connection)->hostname;
}

static bool explain_latest(const dl_args *args, dl_connection *connection, dl_str status,
                           dl_schema *schema, const dl_analysis *how, dl_error *err)
{
    dl_deadlock *deadlock;
    dl_showing showing;
    if (!dl_latest_deadlock(args->arena, status, &deadlock, err) ||
        !dl_showing_open(&showing, args, how, err))
        return false;
    if (deadlock != NULL) {
        add_what_the_server_knows(args->arena, connection, schema, deadlock);
        dl_analyse(args->arena, deadlock, how);
        dl_show(&showing, args->arena, deadlock);
    } else {
        dl_show_none(&showing, DL_S("No deadlock since the server started."));
    }
    return dl_showing_close(&showing, true, err);
}

static bool fetch(const dl_args *args, dl_schema *schema, dl_error *err)
{
    dl_settings settings;
    dl_analysis how;
    if (!check_raw(args, err) || !dl_settings_from(args, &settings, err) ||
        !dl_analysis_from(args, schema, &how, err))
        return false;
    how.schema = schema;
    dl_connection *connection = dl_connect(&settings, NULL, err);
    dl_str status;
    bool ok =
        connection != NULL && dl_server_status(connection, args->arena, &status, err) &&
        (dl_args_has(args, "raw") ? print_raw(args, status, err)
                                  : explain_latest(args, connection, status, schema, &how, err));
    dl_disconnect(connection);
    return ok;
}

static int run(const dl_args *args)
{
    dl_schema *schema = dl_schema_new();
    dl_error err;
    bool ok = fetch(args, schema, &err);
    dl_schema_free(schema);
    return ok ? DL_EXIT_DONE : dl_complain(&err);
}

const dl_command dl_fetch_command = {
    .name = "fetch",
    .summary = "Explain a server's latest deadlock, with its schema and earlier statements",
    .formats = dl_deadlock_formats,
    .options = (const dl_option *const[]){fetch_options, dl_output_options, dl_analysis_options,
                                          dl_connection_options, NULL},
    .run = run,
};
