/* lock.h: a lock line, and the records under it. */
#ifndef DL_PARSE_LOCK_H
#define DL_PARSE_LOCK_H
#include "model/lock.h"
#include "parse/grammar.h"

void dl_read_lock(dl_arena *arena, const dl_token *token, dl_lock *lock);

typedef enum {
    DL_DUMP_AS_PRINTED,
    DL_DUMP_RESPACED,   /* every field is there, but not each on a line of its own */
    DL_DUMP_UNFINISHED, /* as printed, until the text ends */
    DL_DUMP_PARTIAL,
} dl_dump_state;

/* Reads a record's first line, and finds the end of its fields without decoding them. */
dl_dump_state dl_read_record(dl_str text, const dl_token *token, dl_record *record);

#endif
