/* history.h: deadlens's own JSON, written and read back whole. */
#ifndef DL_HISTORY_H
#define DL_HISTORY_H
#include "base/json.h"
#include "model/batch.h"

enum { DL_FORMAT_VERSION = 1 };

/* Appends a described deadlock as a JSON object on one line, with no newline. It ends the building
 * of any other tree. */
void dl_add_deadlock_json(dl_buf *out, const dl_deadlock *deadlock);

/* Whether the text, the start of an input, is deadlens's JSON or JSON Lines. */
bool dl_is_history(dl_str start);

/* Adds to `batch` the deadlocks in a piece of such an input, which starts at the input's start or
 * where the last call stopped, or else at a line of JSON Lines. Gives the bytes that it is done
 * with: all of them unless `ending` is DL_MORE_FOLLOWS. */
size_t dl_read_history(dl_arena *arena, dl_str text, dl_ending ending, dl_batch *batch);
#endif
