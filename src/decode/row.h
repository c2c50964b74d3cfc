/* row.h: the columns of a clustered record that are not in its key. `fields` stands at the first.
 */
#ifndef DL_ROW_H
#define DL_ROW_H
#include "parse/fields.h"
#include "schema/schema.h"

/* Guesses too, and names no column, unless the record shows that it is in the table's order. */
void dl_decode_row(dl_arena *arena, const dl_table *table, dl_record *record, dl_fields fields,
                   bool maybe_reordered);
void dl_guess_row(dl_arena *arena, dl_record *record, dl_fields fields);
#endif
