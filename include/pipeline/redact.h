/* redact.h: hide what came from rows and people, and keep what explains the deadlock. */
#ifndef DL_REDACT_H
#define DL_REDACT_H
#include "model/deadlock.h"

/* Hides literals, comments, keys, rows, users and hosts, drops the prose, and sets `redacted`. */
void dl_redact(dl_arena *arena, dl_deadlock *deadlock);
#endif
