/* graph.h: who holds what, who waits for whom, and who lost. */
#ifndef DL_GRAPH_H
#define DL_GRAPH_H
#include "model/deadlock.h"

/* Sets each transaction's `holds`, and the deadlock's `edges`, `victim` and `victim_reason`. */
void dl_build_graph(dl_arena *arena, dl_deadlock *deadlock);

/* The member's own lock on the row or gap that it waits for, too weak to grant the request;
 * or NULL. */
const dl_lock *dl_own_lock(const dl_transaction *member);
/* Whether its counters leave no room for a row lock besides the one that it waits for. */
bool dl_holds_no_row(const dl_transaction *member);
#endif
