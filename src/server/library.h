/* library.h: where MariaDB Connector/C and Oracle's libmysqlclient differ. */
#ifndef DL_LIBRARY_H
#define DL_LIBRARY_H
#include "server/settings.h"

#include <errmsg.h>
#include <mysql.h>

/* Makes either library follow `settings`, and refuse a server that cannot give the TLS that they
 * require before anything of the password is sent. */
bool dl_configure_library(MYSQL *mysql, const dl_settings *settings, dl_error *err);
/* After a failed login: the server greeted, and offered no TLS. */
bool dl_server_lacks_tls(const MYSQL *mysql);
#endif
