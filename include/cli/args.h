/* args.h: a command line, read against a command's tables. */
#ifndef DL_ARGS_H
#define DL_ARGS_H
#include "cli/command.h"

typedef DL_LIST(const dl_option *) dl_options;

/* All that the command takes, with its --format and --help. */
dl_options dl_command_options(dl_arena *arena, const dl_command *command);

/* `argv[0]` is skipped. A mistyped option or choice gets a suggestion. */
bool dl_parse_args(dl_args *args, const dl_command *command, int argc, char **argv, dl_error *err);

/* The candidate that `word` is most likely a slip for, or NULL. `candidates` ends in NULL. */
const char *dl_nearest(dl_str word, const char *const *candidates);
#endif
