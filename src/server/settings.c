#include "server/settings.h"

#include <stdlib.h>

enum { DEFAULT_PORT = 3306, DEFAULT_TIMEOUT = 10, HIGHEST_PORT = 65535, LONGEST_TIMEOUT = 86400 };

const char *const dl_tls_modes[] = {"DISABLED",  "PREFERRED",       "REQUIRED",
                                    "VERIFY_CA", "VERIFY_IDENTITY", NULL};

static const struct {
    const char *name;
    size_t offset;
} text_options[] = {
    {"host", offsetof(dl_settings, host)},
    {"socket", offsetof(dl_settings, socket)},
    {"user", offsetof(dl_settings, user)},
    {"ssl-ca", offsetof(dl_settings, ca)},
    {"ssl-capath", offsetof(dl_settings, ca_path)},
    {"ssl-cert", offsetof(dl_settings, cert)},
    {"ssl-key", offsetof(dl_settings, key)},
    {"ssl-crl", offsetof(dl_settings, crl)},
    {"ssl-crlpath", offsetof(dl_settings, crl_path)},
    {"ssl-cipher", offsetof(dl_settings, cipher)},
    {"tls-version", offsetof(dl_settings, tls_version)},
    {"server-public-key-path", offsetof(dl_settings, server_public_key)},
    {"plugin-dir", offsetof(dl_settings, plugin_dir)},
};

/* Older spellings, and MariaDB's. Off, a switch lowers the mode to the one beside it. */
static const struct {
    const char *name;
    dl_tls_mode on, off;
} tls_switches[] = {
    {"ssl", DL_TLS_REQUIRED, DL_TLS_DISABLED},
    {"ssl-enforce", DL_TLS_REQUIRED, DL_TLS_VERIFY_IDENTITY},
    {"ssl-verify-server-cert", DL_TLS_VERIFY_IDENTITY, DL_TLS_VERIFY_CA},
};

static bool is(dl_str text, const char *word)
{
    return dl_equal_fold(text, dl_cstr(word));
}

static bool take_prefix(dl_str *name, dl_str prefix)
{
    bool there = dl_starts(*name, prefix);
    if (there)
        *name = dl_after(*name, prefix.size);
    return there;
}

static dl_str with_dashes(dl_arena *arena, dl_str name)
{
    char *copy = dl_alloc(arena, name.size + 1);
    for (size_t i = 0; i < name.size; i++)
        copy[i] = (char)(name.data[i] == '_' ? '-' : dl_lower(name.data[i]));
    return (dl_str){copy, name.size};
}

static bool is_off(dl_str value)
{
    return is(value, "0") || is(value, "off") || is(value, "false");
}

static bool set_number(unsigned *number, int64_t most, dl_str name, dl_str value, dl_error *err)
{
    int64_t read = dl_number(value);
    if (read == DL_UNKNOWN || read > most)
        return dl_fail(err, "%.*s needs a whole number up to %lld", DL_F(name), (long long)most);
    *number = (unsigned)read;
    return true;
}

static bool set_tls_mode(dl_settings *settings, dl_str value, dl_error *err)
{
    for (size_t i = 0; dl_tls_modes[i] != NULL; i++) {
        if (is(value, dl_tls_modes[i])) {
            settings->tls = (dl_tls_mode)(DL_TLS_DISABLED + i);
            return true;
        }
    }
    dl_fail(err, "ssl-mode has no such value");
    return dl_hint(err, "use DISABLED, PREFERRED, REQUIRED, VERIFY_CA or VERIFY_IDENTITY");
}

static bool set_protocol(dl_settings *settings, dl_str value, dl_error *err)
{
    if (!is(value, "tcp") && !is(value, "socket"))
        return dl_fail(err, "protocol must be tcp or socket");
    settings->protocol = is(value, "tcp") ? DL_PROTOCOL_TCP : DL_PROTOCOL_SOCKET;
    return true;
}

static bool has_ca(const dl_settings *settings)
{
    return settings->ca != NULL || settings->ca_path != NULL;
}

static void set_switch(dl_settings *settings, dl_str name, bool on)
{
    if (is(name, "enable-cleartext-plugin"))
        settings->cleartext_plugin = on;
    if (take_prefix(&name, DL_S("skip-")) || take_prefix(&name, DL_S("disable-")))
        on = !on;
    take_prefix(&name, DL_S("enable-"));
    for (size_t i = 0; i < DL_COUNT(tls_switches); i++) {
        if (!is(name, tls_switches[i].name))
            continue;
        dl_tls_mode *mode = &settings->switched_tls;
        if (on ? *mode < tls_switches[i].on : *mode > tls_switches[i].off || is(name, "ssl"))
            *mode = on ? tls_switches[i].on : tls_switches[i].off;
        /* A switch that is turned on overrides an earlier, weaker ssl-mode. */
        if (on && settings->tls < *mode)
            settings->tls = DL_TLS_UNSET;
    }
}

bool dl_settings_set(dl_arena *arena, dl_settings *settings, dl_str name, dl_str value,
                     dl_error *err)
{
    name = with_dashes(arena, name);
    take_prefix(&name, DL_S("loose-"));
    for (size_t i = 0; i < DL_COUNT(text_options); i++) {
        if (is(name, text_options[i].name)) {
            const char **text = (const char **)((char *)settings + text_options[i].offset);
            *text = value.size > 0 ? dl_copy(arena, value).data : NULL;
            return value.data != NULL || dl_fail(err, "%.*s needs a value", DL_F(name));
        }
    }
    if (is(name, "password")) {
        settings->password = dl_copy(arena, value).data;
        settings->ask_password = value.data == NULL;
        return true;
    }
    if (is(name, "port"))
        return set_number(&settings->port, HIGHEST_PORT, name, value, err);
    if (is(name, "connect-timeout"))
        return set_number(&settings->timeout, LONGEST_TIMEOUT, name, value, err);
    if (is(name, "ssl-mode"))
        return set_tls_mode(settings, value, err);
    if (is(name, "protocol"))
        return set_protocol(settings, value, err);
    if (dl_starts(name, DL_S("ssl-fp"))) {
        dl_fail(err, "%.*s is not supported, and a pinned certificate is not ignored", DL_F(name));
        return dl_hint(err, "use ssl-ca, in a file of its own given with --defaults-file");
    }
    set_switch(settings, name, !is_off(value));
    return true;
}

bool dl_settings_from_environment(dl_arena *arena, dl_settings *settings, dl_error *err)
{
    static const struct {
        const char *variable, *option;
    } variables[] = {
        {"MYSQL_HOST", "host"},
        {"MYSQL_TCP_PORT", "port"},
        {"MYSQL_UNIX_PORT", "socket"},
        {"MYSQL_PWD", "password"},
    };
    for (size_t i = 0; i < DL_COUNT(variables); i++) {
        dl_str value = dl_cstr(getenv(variables[i].variable));
        if (value.size > 0 &&
            !dl_settings_set(arena, settings, dl_cstr(variables[i].option), value, err))
            return dl_hint(err, "mend or unset %s", variables[i].variable);
    }
    return true;
}

dl_tls_mode dl_settings_tls(const dl_settings *settings)
{
    if (settings->tls != DL_TLS_UNSET)
        return settings->tls;
    dl_tls_mode switched = settings->switched_tls;
    if (switched == DL_TLS_DISABLED || switched == DL_TLS_VERIFY_IDENTITY)
        return switched;
    if (has_ca(settings))
        return DL_TLS_VERIFY_CA;
    return switched == DL_TLS_UNSET ? DL_TLS_PREFERRED : DL_TLS_REQUIRED;
}

bool dl_settings_use_socket(const dl_settings *settings)
{
    if (settings->protocol != DL_PROTOCOL_UNSET)
        return settings->protocol == DL_PROTOCOL_SOCKET;
    return settings->host == NULL || strcmp(settings->host, "localhost") == 0;
}

unsigned dl_settings_timeout(const dl_settings *settings)
{
    return settings->timeout > 0 ? settings->timeout : DEFAULT_TIMEOUT;
}

dl_str dl_settings_address(dl_arena *arena, const dl_settings *settings)
{
    if (dl_settings_use_socket(settings))
        return dl_copy(arena, dl_cstr(settings->socket ? settings->socket : "localhost"));
    const char *host = settings->host ? settings->host : "localhost";
    unsigned port = settings->port > 0 ? settings->port : DEFAULT_PORT;
    return dl_format(arena, strchr(host, ':') ? "[%s]:%u" : "%s:%u", host, port);
}
