/* console.h: results to standard output or --output, and messages to standard error. */
#ifndef DL_CONSOLE_H
#define DL_CONSOLE_H
#include "cli/command.h"

#include <stdio.h>

/* --output and --color. */
extern const dl_option dl_output_options[];

typedef struct {
    FILE *file;
    const char *path;
    bool color;
    int failure; /* the errno of the first write that failed */
} dl_output;

/* A new file gets mode 0600. It refuses to overwrite a file that the command reads. */
bool dl_output_open(dl_output *output, const dl_args *args, dl_error *err);
/* False once a write has failed; dl_output_close then says why. */
bool dl_output_write(dl_output *output, dl_str text);
bool dl_output_close(dl_output *output, dl_error *err);

/* Prints the error and its hint, and gives DL_EXIT_ERROR. */
int dl_complain(const dl_error *err);
/* Prints "deadlens: ..." as one message. */
void dl_say(const char *format, ...) __attribute__((format(printf, 1, 2)));
#endif
