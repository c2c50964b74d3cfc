#include "base/regex.h"
#include "cli/connecting.h"
#include "cli/console.h"
#include "cli/reading.h"
#include "cli/verdict.h"
#include "collect/clock.h"
#include "collect/collector.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

static const dl_option collect_options[] = {
    {"output", 'o', "FILE", "the history to append to, as JSON Lines"},
    {"error-log", 0, "FILE", "take deadlocks from this log; without it, the server is polled"},
    {"rotated-dir", 0, "DIR", "where rotated logs are moved to, if not beside the log"},
    {"follow", 0, NULL, "keep collecting until SIGTERM or SIGINT"},
    {"interval", 0, "TIME", "how often --follow looks, as in 5ms, 0.5 or 2s; by default 100ms"},
    {"name", 0, "NAME", "the server's name in records and metrics; by default its host's"},
    {"metrics", 0, "FILE", "keep counters in FILE, in Prometheus's text format"},
    {0},
};

static bool read_interval(const dl_args *args, dl_job *job, dl_error *err)
{
    DL_REGEX(duration, "^(?:\\d++\\.?\\d*+|\\.\\d++)(?:(ms)|s|(m))?\\z");
    const char *text = dl_args_get(args, "interval");
    job->interval = 100 * DL_MILLISECOND;
    if (text == NULL)
        return true;
    if (!job->follow) {
        dl_fail(err, "--interval has no effect without --follow");
        return dl_hint(err, "add --follow, or let cron set the pace");
    }
    dl_match unit;
    double seconds = 0;
    if (dl_find(&duration, dl_cstr(text), 0, &unit))
        seconds = strtod(text, NULL) * (dl_group(&unit, 1).data   ? 0.001
                                        : dl_group(&unit, 2).data ? 60
                                                                  : 1);
    if (seconds < 0.001 || seconds > 24 * 60 * 60)
        return dl_fail(
            err, "--interval needs a time from 1ms to a day, such as 10ms, 0.5 or 2s, not '%s'",
            text);
    job->interval = (int64_t)(seconds * (double)DL_SECOND);
    return true;
}

static bool is_same_path(dl_arena *arena, const char *a, const char *b)
{
    struct stat first, second;
    if (a == NULL || b == NULL)
        return false;
    if (stat(a, &first) == 0 && stat(b, &second) == 0)
        return dl_same_file(&first, &second);
    return strcmp(dl_name_of(a), dl_name_of(b)) == 0 &&
           strcmp(dl_folder_of(arena, a), dl_folder_of(arena, b)) == 0;
}

static bool is_written(const dl_given *given)
{
    return strcmp(given->option->name, "output") == 0 ||
           strcmp(given->option->name, "metrics") == 0;
}

static bool check_file(const dl_args *args, const dl_given *file, dl_error *err)
{
    struct stat found;
    const char *option = file->option->name;
    if (file->value[0] == '\0' || strcmp(file->value, "-") == 0 ||
        (stat(file->value, &found) == 0 && !S_ISREG(found.st_mode))) {
        dl_fail(err, "--%s needs a regular file, and '%s' is not one", option, file->value);
        return dl_hint(err, "for a pipe, use deadlens show --format jsonl");
    }
    DL_EACH (other, args->given)
        if (other->option != file->option &&
            dl_equal(dl_cstr(other->option->value), DL_S("FILE")) &&
            is_same_path(args->arena, file->value, other->value))
            return dl_fail(err, "--%s and --%s are the same file, %s", option, other->option->name,
                           file->value);
    return true;
}

static bool check_files(const dl_args *args, const dl_job *job, dl_error *err)
{
    if (job->history.path == NULL) {
        dl_fail(err, "collect needs --output FILE, the history to append to");
        return dl_hint(err, "as in: deadlens collect --error-log /var/log/mysql/error.log "
                            "--output history.jsonl");
    }
    DL_EACH (given, args->given)
        if ((is_written(given) || strcmp(given->option->name, "error-log") == 0) &&
            !check_file(args, given, err))
            return false;
    const char *folder = job->log.old_folder;
    if (folder != NULL && job->log.path == NULL)
        return dl_fail(err, "--rotated-dir has no effect without --error-log");
    return folder == NULL || access(folder, R_OK | X_OK) == 0 ||
           dl_fail(err, "cannot read %s: %s", folder, strerror(errno));
}

/* "localhost" would be every server of a fleet. */
static dl_str default_name(dl_arena *arena, const dl_settings *settings)
{
    DL_REGEX(loopback, "^(?:localhost|127\\.[\\d.]++|\\[?::1\\]?)(:\\d++)\\z");
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, HOST_NAME_MAX);
    if (settings == NULL || dl_settings_use_socket(settings))
        return dl_copy(arena, dl_cstr(host));
    dl_str address = dl_settings_address(arena, settings);
    dl_match port;
    return dl_find(&loopback, address, 0, &port)
               ? dl_format(arena, "%s%.*s", host, DL_F(dl_group(&port, 1)))
               : address;
}

/* It still tells servers apart. */
static dl_str disguised(dl_arena *arena, dl_str name)
{
    return dl_format(arena, "server-%08x", (unsigned)dl_hash(name, 0));
}

static bool read_analysis(const void *args, dl_schema *schema, dl_analysis *how, dl_error *err)
{
    return dl_analysis_from(args, schema, how, err);
}

static void warn(const dl_error *err)
{
    dl_complain(err);
}

static int run_collect(const dl_args *args)
{
    dl_settings settings;
    dl_job job = {
        .history = {dl_args_get(args, "output")},
        .log = {dl_args_get(args, "error-log"), dl_args_get(args, "rotated-dir")},
        .metrics = dl_args_get(args, "metrics"),
        .name = dl_cstr(dl_args_get(args, "name")),
        .follow = dl_args_has(args, "follow"),
        .context = args,
        .analysis = read_analysis,
        .understood = dl_input_is_understood,
        .warn = warn,
    };
    if (job.log.path == NULL || dl_connection_given(args))
        job.settings = &settings;
    dl_error err;
    if (!check_files(args, &job, &err) || !read_interval(args, &job, &err) ||
        (job.settings != NULL && !dl_settings_from(args, &settings, &err)))
        return dl_complain(&err);
    if (job.name.size == 0) {
        dl_str host = default_name(args->arena, job.settings);
        job.name = dl_args_has(args, "redact") ? disguised(args->arena, host) : host;
    }
    return dl_collect(&job) ? DL_EXIT_DONE : DL_EXIT_ERROR;
}

const dl_command dl_collect_command = {
    .name = "collect",
    .summary = "Append new deadlocks to a history, from an error log or a server",
    .options = (const dl_option *const[]){collect_options, dl_analysis_options,
                                          dl_connection_options, NULL},
    .run = run_collect,
};
