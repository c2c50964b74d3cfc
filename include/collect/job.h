/* job.h: what a collector is asked to do. */
#ifndef DL_JOB_H
#define DL_JOB_H
#include "collect/series.h"
#include "pipeline/stream.h"
#include "server/settings.h"

typedef struct {
    dl_series history;
    dl_series log;               /* its path is NULL when the server is polled */
    const dl_settings *settings; /* NULL when only the log is read */
    const char *metrics;         /* or NULL */
    dl_str name;                 /* of the server */
    bool follow;
    int64_t interval; /* in nanoseconds */

    const void *context;
    /* Adds the user's schema files to `schema`, and says how to analyse. */
    bool (*analysis)(const void *context, dl_schema *schema, dl_analysis *how, dl_error *err);
    /* Whether text with no deadlock in it is known to have none; if not, `err` says why. */
    bool (*understood)(const dl_input *input, bool allow_empty, dl_error *err);
    /* Tells the user of something that went wrong, though the run goes on. */
    void (*warn)(const dl_error *err);
} dl_job;
#endif
