/* victim.h: which member the server rolled back, and why that one. */
#ifndef DL_VICTIM_H
#define DL_VICTIM_H
#include "model/deadlock.h"

/* Sets `victim` and `victim_reason`. It needs the edges, which say whether the cycle is whole. */
void dl_find_victim(dl_deadlock *deadlock);
#endif
