/* filtering.h: the filters of `show`, `summary` and `check`. */
#ifndef DL_FILTERING_H
#define DL_FILTERING_H
#include "cli/reading.h"
#include "pipeline/filter.h"

/* --since, --until, --database, --table, --user, --pattern and --fingerprint. */
extern const dl_option dl_filter_options[];

bool dl_filter_from(const dl_args *args, dl_filter *filter, dl_error *err);
/* The values of an option that names patterns, repeated or with commas. Fails on an unknown one. */
bool dl_patterns_from(const dl_args *args, const char *option, dl_strs *patterns, dl_error *err);

/* dl_read_inputs, where `sink` sees only what `filter` keeps. It says how many deadlocks were kept
 * only because the filter could not judge them. */
bool dl_read_filtered(const dl_args *args, const dl_filter *filter, const dl_analysis *how,
                      const dl_sink *sink, dl_reading *reading);

/* The deadlocks in the inputs, before any filter. */
int64_t dl_deadlocks_read(const dl_reading *reading);
/* For inputs that were read whole and left nothing: "No deadlock in error.log (an error log, 12
 * lines).", or "None of the 40 deadlocks in ... matches the filters." */
dl_str dl_nothing_found(dl_arena *arena, const dl_reading *reading);
#endif
