/* settings.h: where a server is and how to log in, from the environment, option files and flags.
 * The client libraries never read an option file: both drop its ssl-mode and run its
 * init-command. */
#ifndef DL_SETTINGS_H
#define DL_SETTINGS_H
#include "base/error.h"
#include "base/str.h"

typedef enum {
    DL_TLS_UNSET,
    DL_TLS_DISABLED,
    DL_TLS_PREFERRED,
    DL_TLS_REQUIRED,
    DL_TLS_VERIFY_CA,
    DL_TLS_VERIFY_IDENTITY,
} dl_tls_mode;

/* The values of --ssl-mode, from DL_TLS_DISABLED on. It ends in NULL. */
extern const char *const dl_tls_modes[];

typedef enum { DL_PROTOCOL_UNSET, DL_PROTOCOL_TCP, DL_PROTOCOL_SOCKET } dl_protocol;

/* Zeroed settings are the defaults. A text is NULL until it is set. */
typedef struct {
    const char *host, *socket, *user, *password;
    const char *ca, *ca_path, *cert, *key, *crl, *crl_path, *cipher, *tls_version;
    const char *server_public_key, *plugin_dir;
    unsigned port, timeout;
    dl_protocol protocol;
    dl_tls_mode tls;          /* from ssl-mode */
    dl_tls_mode switched_tls; /* from ssl, ssl-verify-server-cert and the like */
    bool ask_password;        /* "password" was given with no value */
    bool cleartext_plugin;
    bool hide_account; /* no suggested GRANT names it */
} dl_settings;

/* Applies one option of the mysql client; a later one overrides an earlier. `value` is DL_NULL
 * where there was no "=", and is copied. An option that does not concern connecting is ignored. */
bool dl_settings_set(dl_arena *arena, dl_settings *settings, dl_str name, dl_str value,
                     dl_error *err);
/* MYSQL_HOST, MYSQL_TCP_PORT, MYSQL_UNIX_PORT and MYSQL_PWD. */
bool dl_settings_from_environment(dl_arena *arena, dl_settings *settings, dl_error *err);

/* These fill in the defaults. */
dl_tls_mode dl_settings_tls(const dl_settings *settings);
bool dl_settings_use_socket(const dl_settings *settings);
unsigned dl_settings_timeout(const dl_settings *settings);
/* "db1:3306", or the socket's path. It is for messages. */
dl_str dl_settings_address(dl_arena *arena, const dl_settings *settings);
#endif
