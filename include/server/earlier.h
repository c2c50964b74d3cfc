/* earlier.h: the statements that a deadlock's members ran before the ones in the report. */
#ifndef DL_EARLIER_H
#define DL_EARLIER_H
#include "model/deadlock.h"
#include "server/connection.h"

/* Sets each member's `earlier` and `isolation`, where performance_schema proves that they belong
 * to that transaction, in one query. They last for ten statements, so call it before anything
 * slower, and before dl_analyse. It does not fail: the deadlock's notes say what is missing. */
void dl_recall_earlier(dl_connection *connection, dl_arena *arena, dl_deadlock *deadlock);
#endif
