/* baseline.h: the file that lists the kinds of deadlock that a project has accepted. */
#ifndef DL_BASELINE_H
#define DL_BASELINE_H
#include "base/error.h"
#include "base/json.h"
#include "gate/gate.h"

enum { DL_BASELINE_VERSION = 1 };

/* Makes the gate accept each kind in the file. */
bool dl_baseline_read(dl_gate *gate, const char *path, dl_error *err);

/* Replaces the file in one step, and keeps the notes in it. It refuses to replace anything but a
 * baseline that it understands, or a damaged one. The gate's findings are sorted, so nothing is
 * added afterwards. */
bool dl_baseline_write(dl_gate *gate, const char *path, dl_error *err);

/* Adds what names the kind: its fingerprint, pattern, tables and statements. */
void dl_add_kind_members(cJSON *object, const dl_gate_finding *finding);
#endif
