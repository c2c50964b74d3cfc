/* help.h: --help, written from the tables of commands and options. */
#ifndef DL_HELP_H
#define DL_HELP_H
#include "base/buf.h"
#include "cli/command.h"

/* `commands` ends in NULL. */
void dl_add_overview(dl_buf *out, const dl_command *const *commands);
void dl_add_command_help(dl_buf *out, const dl_command *command);
#endif
