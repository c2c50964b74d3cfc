/* command.h: a command and its options, as data. Parsing, --help and the shell completions all
 * read these tables. */
#ifndef DL_COMMAND_H
#define DL_COMMAND_H
#include "base/error.h"
#include "base/str.h"

enum { DL_EXIT_DONE = 0, DL_EXIT_VIOLATION = 1, DL_EXIT_ERROR = 2 };

typedef struct {
    const char *name;  /* without the dashes; NULL ends a table */
    char letter;       /* or 0 */
    const char *value; /* its name in help, such as FILE or PATTERN; NULL for a switch */
    const char *help;
    const char *const *choices; /* if only these are allowed; ends in NULL */
    bool value_optional;        /* the value must be attached, as in -pSECRET */
    bool ignores_case;          /* in its choices */
} dl_option;

typedef struct {
    const dl_option *option;
    char *value; /* points into argv; NULL where none was given */
} dl_given;

typedef struct {
    dl_arena *arena; /* lives as long as the command */
    DL_LIST(dl_given) given;
    DL_LIST(const char *) operands;
    const char *default_format;
} dl_args;

typedef struct {
    const char *name;
    const char *operands; /* as in the usage line; NULL if it takes none */
    const char *summary;
    const char *const *formats;      /* the choices of --format, the default first; or NULL */
    const dl_option *const *options; /* its tables of options; ends in NULL */
    int (*run)(const dl_args *args); /* gives the exit status */
} dl_command;

extern const dl_command dl_show_command, dl_fetch_command, dl_summary_command, dl_check_command,
    dl_collect_command, dl_waits_command, dl_explain_command;

bool dl_args_has(const dl_args *args, const char *name);
/* The last value given, or NULL. "format" has one whenever the command has formats. */
const char *dl_args_get(const dl_args *args, const char *name);
dl_strs dl_args_all(const dl_args *args, const char *name);
/* Leaves `value` alone if the option is absent. Fails unless it is a whole number, 0 or more. */
bool dl_args_number(const dl_args *args, const char *name, int64_t *value, dl_error *err);
#endif
