/* showing.h: how `show` and `fetch` write deadlocks, in the format and to the place asked for. */
#ifndef DL_SHOWING_H
#define DL_SHOWING_H
#include "cli/console.h"
#include "pipeline/stream.h"
#include "render/deadlock/format.h"

/* For a command's `formats`. It also needs dl_output_options. */
extern const char *const dl_deadlock_formats[];

typedef struct {
    const dl_deadlock_format *format;
    const dl_analysis *how;
    dl_arena *arena;
    dl_output output;
    dl_tally tally;
} dl_showing;

/* Opens the output. `how` must outlive `showing`. */
bool dl_showing_open(dl_showing *showing, const dl_args *args, const dl_analysis *how,
                     dl_error *err);
/* Describes and writes one analysed deadlock. */
void dl_show(dl_showing *showing, dl_arena *arena, dl_deadlock *deadlock);
/* The same for a stream. */
dl_sink dl_showing_sink(dl_showing *showing);

/* Says that there was no deadlock: as the result in text, and beside it in any other format. */
void dl_show_none(dl_showing *showing, dl_str sentence);
/* Ends the document. `read_whole` says that no deadlock can have been missed. */
bool dl_showing_close(dl_showing *showing, bool read_whole, dl_error *err);
#endif
