/* victim.h: which member the server rolled back, and why that one. */
#ifndef DL_VICTIM_H
#define DL_VICTIM_H
#include "model/deadlock.h"

/* Sets `victim` and `victim_reason`. It needs the edges, which say whether the cycle is whole. */
void dl_find_victim(dl_deadlock *deadlock);
/* The member whose request closed the cycle, which loses a tie; NULL where that is not known. */
const dl_transaction *dl_closer(const dl_deadlock *deadlock);
#endif
