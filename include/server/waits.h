/* waits.h: a live server's lock waits: InnoDB's, metadata locks and GET_LOCK names. */
#ifndef DL_WAITS_H
#define DL_WAITS_H
#include "schema/schema.h"
#include "server/blocking.h"
#include "server/connection.h"

/* The result is arranged. It needs PROCESS; its notes say what else could not be read. The tables
 * of the awaited rows are added to `schema`. */
bool dl_read_waits(dl_connection *connection, dl_arena *arena, dl_schema *schema,
                   dl_blocking *blocking, dl_error *err);
#endif
