/* collector.h: one run of `deadlens collect`. */
#ifndef DL_COLLECTOR_H
#define DL_COLLECTOR_H
#include "collect/job.h"

/* Runs once, or with `follow` until SIGTERM or SIGINT. A follower outlasts every failure but one at
 * its start. False if the run failed; the job's `warn` has then been told why. */
bool dl_collect(const dl_job *job);
#endif
