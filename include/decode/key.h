/* key.h: turn the hex fields of a locked record into column values. */
#ifndef DL_KEY_H
#define DL_KEY_H
#include "model/lock.h"
#include "schema/schema.h"

typedef enum {
    DL_KEY_ONLY,
    DL_ROW,
    DL_ROW_MAYBE_REORDERED, /* from MariaDB, whose rows show no sign of an instant ALTER */
} dl_columns;

/* Sets the record's `key`, and if `wanted` its `row`; a record that is `decoded` stays as it
 * is. Where `schema` is NULL, lacks the table or does not match the record, types are guessed and
 * marked so. `record` is one of `lock`'s. */
void dl_decode_record(dl_arena *arena, const dl_schema *schema, const dl_lock *lock,
                      dl_record *record, dl_columns wanted);

/* The transaction that last wrote a clustered record, or DL_UNKNOWN. `inserted` says whether that
 * write was an insert. */
int64_t dl_record_writer(const dl_record *record, bool *inserted);
#endif
