#include "library.h"

#include <stdlib.h>

#ifdef MARIADB_PACKAGE_VERSION
/* The plugin interface, as in mysql/client_plugin.h. That header cannot be included: it needs
 * another that Debian does not ship. */
enum { AUTHENTICATION_PLUGIN = 2, PLUGIN_INTERFACE = 0x0101, PLUGIN_OK = -1, PLUGIN_ERROR = 0 };

typedef struct plugin_io {
    int (*read_packet)(struct plugin_io *io, unsigned char **packet);
    int (*write_packet)(struct plugin_io *io, const unsigned char *packet, int size);
} plugin_io;

typedef struct {
    struct st_mysql_client_plugin header;
    int (*authenticate)(plugin_io *io, MYSQL *mysql);
    void *hash_password; /* from Connector/C 3.4; optional */
} authentication_plugin;

/* Asked for TLS, Connector/C logs in without it when the server offers none, unless it also checks
 * the host name. Its first authentication plugin runs between the greeting and the login, so this
 * one can refuse in time. It sends no secret; the server then asks for the account's own plugin. */
static int demand_tls(plugin_io *io, MYSQL *mysql)
{
    if (dl_server_lacks_tls(mysql) || io->write_packet(io, NULL, 0) != 0)
        return PLUGIN_ERROR;
    return PLUGIN_OK;
}

static const authentication_plugin tls_gate = {
    {AUTHENTICATION_PLUGIN, PLUGIN_INTERFACE, "deadlens_tls_gate"}, demand_tls};

static bool set_login(MYSQL *mysql, const dl_settings *settings, dl_tls_mode mode)
{
    (void)settings;
    my_bool use_tls = (my_bool)(mode >= DL_TLS_PREFERRED);
    my_bool check_name = (my_bool)(mode == DL_TLS_VERIFY_IDENTITY);
    if (mysql_options(mysql, MYSQL_OPT_SSL_ENFORCE, &use_tls) != 0 ||
        mysql_options(mysql, MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &check_name) != 0)
        return false;
    /* Connector/C has OpenSSL parse every certificate of the system even when it will verify
     * nothing, which takes several times as long as the rest of a fetch. */
    if (mode == DL_TLS_PREFERRED || mode == DL_TLS_REQUIRED)
        setenv("SSL_CERT_FILE", "/dev/null", 1);
    if (mode != DL_TLS_REQUIRED && mode != DL_TLS_VERIFY_CA)
        return true;
    /* At a second connection this fails, as it is registered already. */
    mysql_client_register_plugin(mysql, (struct st_mysql_client_plugin *)&tls_gate);
    return mysql_options(mysql, MYSQL_DEFAULT_AUTH, tls_gate.header.name) == 0;
}
#else
static bool set_login(MYSQL *mysql, const dl_settings *settings, dl_tls_mode mode)
{
    static const unsigned modes[] = {
        [DL_TLS_DISABLED] = SSL_MODE_DISABLED,
        [DL_TLS_PREFERRED] = SSL_MODE_PREFERRED,
        [DL_TLS_REQUIRED] = SSL_MODE_REQUIRED,
        [DL_TLS_VERIFY_CA] = SSL_MODE_VERIFY_CA,
        [DL_TLS_VERIFY_IDENTITY] = SSL_MODE_VERIFY_IDENTITY,
    };
    bool ask_for_key = true; /* or caching_sha2_password cannot log in without TLS */
    return mysql_options(mysql, MYSQL_OPT_SSL_MODE, &modes[mode]) == 0 &&
           mysql_options(mysql, MYSQL_OPT_GET_SERVER_PUBLIC_KEY, &ask_for_key) == 0 &&
           mysql_options(mysql, MYSQL_ENABLE_CLEARTEXT_PLUGIN, &settings->cleartext_plugin) == 0;
}
#endif

bool dl_server_lacks_tls(const MYSQL *mysql)
{
    return mysql->server_capabilities != 0 && !(mysql->server_capabilities & CLIENT_SSL);
}

bool dl_configure_library(MYSQL *mysql, const dl_settings *settings, dl_error *err)
{
    bool socket = dl_settings_use_socket(settings);
    dl_tls_mode mode = dl_settings_tls(settings);
    if (socket && mode == DL_TLS_PREFERRED)
        mode = DL_TLS_DISABLED;
    bool tls = mode > DL_TLS_DISABLED, verify = mode >= DL_TLS_VERIFY_CA;
    unsigned protocol = socket ? MYSQL_PROTOCOL_SOCKET : MYSQL_PROTOCOL_TCP;
    unsigned timeout = dl_settings_timeout(settings), off = 0;
    const struct {
        enum mysql_option option;
        const void *value;
    } options[] = {
        {MYSQL_OPT_PROTOCOL, &protocol},
        {MYSQL_OPT_CONNECT_TIMEOUT, &timeout},
        {MYSQL_OPT_READ_TIMEOUT, &timeout},
        {MYSQL_OPT_WRITE_TIMEOUT, &timeout},
        {MYSQL_OPT_LOCAL_INFILE, &off},
        {MYSQL_SET_CHARSET_NAME, "utf8mb4"},
        {MYSQL_PLUGIN_DIR, settings->plugin_dir},
        {MYSQL_SERVER_PUBLIC_KEY, settings->server_public_key},
        {MYSQL_OPT_SSL_CERT, tls ? settings->cert : NULL},
        {MYSQL_OPT_SSL_KEY, tls ? settings->key : NULL},
        {MYSQL_OPT_SSL_CIPHER, tls ? settings->cipher : NULL},
        {MYSQL_OPT_TLS_VERSION, tls ? settings->tls_version : NULL},
        {MYSQL_OPT_SSL_CA, verify ? settings->ca : NULL},
        {MYSQL_OPT_SSL_CAPATH, verify ? settings->ca_path : NULL},
        {MYSQL_OPT_SSL_CRL, verify ? settings->crl : NULL},
        {MYSQL_OPT_SSL_CRLPATH, verify ? settings->crl_path : NULL},
    };
    bool ok = true;
    for (size_t i = 0; i < DL_COUNT(options); i++)
        if (options[i].value != NULL)
            ok = ok && mysql_options(mysql, options[i].option, options[i].value) == 0;
    mysql_options4(mysql, MYSQL_OPT_CONNECT_ATTR_ADD, "program_name", "deadlens");
    return (ok && set_login(mysql, settings, mode)) ||
           dl_fail(err, "the client library refuses these connection options");
}
