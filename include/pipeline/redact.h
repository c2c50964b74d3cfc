/* redact.h: hide what came from rows and people, and keep what explains the deadlock. */
#ifndef DL_REDACT_H
#define DL_REDACT_H
#include "model/deadlock.h"

/* Hides literals, comments, keys, rows, users and hosts, drops the prose, and sets `redacted`.
 * Key values become ?1, ?2, ..., so that within one deadlock equal values stay equal. */
void dl_redact(dl_arena *arena, dl_deadlock *deadlock);

/* Drops the columns outside the key, which a history written with --full-rows holds. */
void dl_drop_rows(dl_deadlock *deadlock);
#endif
