/* reading.h: what the commands that read files have in common. */
#ifndef DL_READING_H
#define DL_READING_H
#include "cli/command.h"
#include "pipeline/stream.h"

/* --schema, --redact and --full-rows. */
extern const dl_option dl_analysis_options[];

/* Reads those options, and adds each --schema file to `schema`, which the caller frees. */
bool dl_analysis_from(const dl_args *args, dl_schema *schema, dl_analysis *how, dl_error *err);

typedef struct {
    bool strict;              /* an empty input is an error even beside others, or as a history */
    bool allow_empty;         /* unless this is set */
    bool progress;            /* show a long run's progress, if standard error is a terminal */
    DL_LIST(dl_input) inputs; /* the result, in the arena of `args` */
} dl_reading;

/* Streams the operands, or standard input, into `sink`, and prints each problem with its next step.
 * True only if every input was recognised and read whole, so that "no deadlock" is known. */
bool dl_read_inputs(const dl_args *args, const dl_analysis *how, const dl_sink *sink,
                    dl_reading *reading);

/* "an InnoDB status", "an error log", "a deadlens history", ... */
const char *dl_input_kind(const dl_input *input);
#endif
