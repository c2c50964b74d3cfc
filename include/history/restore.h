/* restore.h: one deadlock's JSON object, turned back into the model. */
#ifndef DL_RESTORE_H
#define DL_RESTORE_H
#include "base/json.h"
#include "model/deadlock.h"

/* Gives NULL, or the name of a member that is missing or holds what deadlens never writes.
 * It uses up `object`, and the deadlock's texts point into it. Unknown members are ignored. */
const char *dl_restore_deadlock(dl_arena *arena, cJSON *object, dl_deadlock *deadlock);
#endif
