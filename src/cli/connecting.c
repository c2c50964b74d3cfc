#include "cli/connecting.h"

#include "server/option_file.h"

#include <unistd.h>

const dl_option dl_connection_options[] = {
    {"host", 'h', "HOST", "the server's name or address"},
    {"port", 'P', "PORT", "its TCP port"},
    {"socket", 'S', "PATH", "its Unix socket"},
    {"user", 'u', "USER", "the account, which needs the PROCESS privilege"},
    {"password", 'p', "PASSWORD", "its password; with no value, ask for it",
     .value_optional = true},
    {"protocol", 0, "PROTOCOL", "how to reach the server",
     (const char *const[]){"tcp", "socket", NULL}, .ignores_case = true},
    {"defaults-file", 0, "FILE", "read this option file, and no other"},
    {"defaults-extra-file", 0, "FILE", "read this option file too, before ~/.my.cnf"},
    {"no-defaults", 0, NULL, "read none of the usual option files"},
    {"ssl-mode", 0, "MODE", "how much TLS to insist on", dl_tls_modes, .ignores_case = true},
    {"ssl-ca", 0, "FILE", "verify the server against these certificates"},
    {"ssl-cert", 0, "FILE", "the client's certificate"},
    {"ssl-key", 0, "FILE", "its private key"},
    {"connect-timeout", 0, "SECONDS", "the longest wait to connect, and for each answer (10)"},
    {0},
};

static bool is_connection_option(const dl_option *option)
{
    for (const dl_option *ours = dl_connection_options; ours->name != NULL; ours++)
        if (ours == option)
            return true;
    return false;
}

bool dl_connection_given(const dl_args *args)
{
    DL_EACH (given, args->given)
        if (is_connection_option(given->option))
            return true;
    return false;
}

/* A file that is named is read even with --no-defaults: it may require TLS. */
static bool read_option_files(const dl_args *args, dl_settings *settings, dl_error *err)
{
    const char *only = dl_args_get(args, "defaults-file");
    const char *extra = dl_args_get(args, "defaults-extra-file");
    if (only == NULL && !dl_args_has(args, "no-defaults"))
        return dl_read_usual_option_files(args->arena, settings, extra, err);
    return (only == NULL || dl_read_option_file(args->arena, settings, only, err)) &&
           (extra == NULL || dl_read_option_file(args->arena, settings, extra, err));
}

static bool read_flags(const dl_args *args, dl_settings *settings, dl_error *err)
{
    /* Otherwise -P alone would reach another server through the default socket, and -S alone the
     * host of an option file. */
    bool host = dl_args_has(args, "host"), socket = dl_args_has(args, "socket");
    if (!socket && dl_args_has(args, "port"))
        settings->protocol = DL_PROTOCOL_TCP;
    else if (socket && !host)
        settings->protocol = DL_PROTOCOL_SOCKET;
    else if (host && settings->protocol == DL_PROTOCOL_SOCKET)
        settings->protocol = DL_PROTOCOL_UNSET;
    /* A CA on the command line is a request to verify, which no file may overrule. */
    if (dl_args_has(args, "ssl-ca") && dl_settings_tls(settings) < DL_TLS_VERIFY_CA)
        settings->tls = DL_TLS_VERIFY_CA;

    DL_EACH (given, args->given) {
        dl_str name = dl_cstr(given->option->name), value = dl_cstr(given->value);
        if (is_connection_option(given->option) &&
            !dl_settings_set(args->arena, settings, name, value, err))
            return false;
        if (given->value != NULL && dl_equal(name, DL_S("password")))
            explicit_bzero(given->value, value.size);
    }
    return true;
}

/* getpass reads the terminal without echo, or standard input where there is none. */
static bool ask_password(dl_arena *arena, dl_settings *settings, dl_error *err)
{
    char *typed = getpass("Enter password: ");
    if (typed == NULL) {
        dl_fail(err, "cannot ask for the password");
        return dl_hint(err, "put it in an option file, and name that with --defaults-extra-file");
    }
    settings->password = dl_copy(arena, dl_cstr(typed)).data;
    explicit_bzero(typed, strlen(typed));
    return true;
}

bool dl_settings_from(const dl_args *args, dl_settings *settings, dl_error *err)
{
    *settings = (dl_settings){.hide_account = dl_args_has(args, "redact")};
    return dl_settings_from_environment(args->arena, settings, err) &&
           read_option_files(args, settings, err) && read_flags(args, settings, err) &&
           (!settings->ask_password || ask_password(args->arena, settings, err));
}
