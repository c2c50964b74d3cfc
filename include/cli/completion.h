/* completion.h: shell completions, written from the tables of commands and options. */
#ifndef DL_COMPLETION_H
#define DL_COMPLETION_H
#include "base/buf.h"
#include "cli/command.h"

/* `commands` ends in NULL. False unless `shell` is bash, zsh or fish. */
bool dl_add_completion(dl_buf *out, const char *shell, const dl_command *const *commands);
#endif
