/* stream.h: every deadlock of some inputs, analysed, in order, each event once, in bounded memory
 * and on every core. */
#ifndef DL_STREAM_H
#define DL_STREAM_H
#include "base/error.h"
#include "model/batch.h"
#include "pipeline/analyse.h"

/* What one input turned out to be. */
typedef struct {
    const char *name;
    int64_t bytes, lines;
    int64_t deadlocks, repeats; /* before any filter; a repeat is not among the deadlocks */
    unsigned signs;             /* of dl_sign */
    int64_t problems;
} dl_input;

typedef struct {
    void *context;
    /* Runs on any thread, for several deadlocks at once, so the costly work belongs here. What it
     * gives goes to `take`; NULL drops the deadlock. */
    void *(*prepare)(void *context, dl_arena *arena, dl_deadlock *deadlock);
    /* Runs for one deadlock at a time, in input order. `arena` and the deadlock die soon after.
     * False stops the stream. */
    bool (*take)(void *context, dl_arena *arena, dl_deadlock *deadlock, void *prepared);
} dl_sink;

/* Each runs alone, in input order with `take`. */
typedef struct {
    void *context;
    void (*problem)(void *context, const dl_error *err);
    void (*progress)(void *context, const dl_input *input, double fraction);
    void (*finished)(void *context, const dl_input *input);
} dl_observer;

/* "-" is standard input. A problem with one input does not stop the others. */
void dl_stream(const char *const *paths, size_t count, const dl_analysis *how, const dl_sink *sink,
               const dl_observer *observer);
#endif
