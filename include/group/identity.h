/* identity.h: the name of an event, and the name of its kind. */
#ifndef DL_IDENTITY_H
#define DL_IDENTITY_H
#include "model/deadlock.h"

/* Sets `id`, `fingerprint` and each transaction's `normalised`, from what was parsed alone. */
void dl_identify(dl_arena *arena, dl_deadlock *deadlock);
#endif
