/* holds.h: give each printed lock to the member that owns it. */
#ifndef DL_HOLDS_H
#define DL_HOLDS_H
#include "model/deadlock.h"

/* Fills each transaction's `holds`. Queued requests and the locks of bystanders go to nobody. */
void dl_assign_holds(dl_arena *arena, dl_deadlock *deadlock);
#endif
