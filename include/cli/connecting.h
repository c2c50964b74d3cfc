/* connecting.h: the CONNECTION options, which are the mysql client's. */
#ifndef DL_CONNECTING_H
#define DL_CONNECTING_H
#include "cli/command.h"
#include "server/connection.h"

extern const dl_option dl_connection_options[];

/* Whether the command line has any of those options. */
bool dl_connection_given(const dl_args *args);

/* Reads the environment, the option files and the flags, each overriding the one before. It wipes
 * a password from the command line and asks for one after a bare -p, so call it once, and early.
 * The settings live in the arena of `args`. */
bool dl_settings_from(const dl_args *args, dl_settings *settings, dl_error *err);
#endif
