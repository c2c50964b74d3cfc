/* text.h: find the deadlocks in text of any form: a status, a log, or either of them wrapped,
 * escaped or damaged. */
#ifndef DL_TEXT_H
#define DL_TEXT_H
#include "model/batch.h"

enum { DL_MOST_LAYERS = 16 };

/* Adds what it finds to `batch`, parsed but not analysed. Gives the bytes that it is done with; the
 * next call starts there. That is all of them for DL_INPUT_ENDS. */
size_t dl_read_text(dl_arena *arena, dl_str text, dl_ending ending, dl_batch *batch);
#endif
