/* metrics.h: a collector's counters in Prometheus's text format. */
#ifndef DL_METRICS_H
#define DL_METRICS_H
#include "collect/state.h"

/* Replaces the file in one step. It holds only names and counts, so anyone may read it. */
bool dl_metrics_write(const char *path, dl_str server, const dl_state *state, dl_error *err);
#endif
