/* snippets.h: pieces of the SQL that remedies suggest. Each is DL_NULL where it cannot be known. */
#ifndef DL_SNIPPETS_H
#define DL_SNIPPETS_H
#include "cycle.h"

/* The condition that finds the row that the party waits for. */
dl_str dl_row_condition(const dl_cycle *cycle, dl_party *party);
/* The filter's columns as an index on that lock's table wants them: equalities, then one range.
 * Unless `indexed_too`, those that already lead an index are left out. */
dl_str dl_index_columns(const dl_cycle *cycle, const dl_statement *statement, const dl_lock *lock,
                        bool indexed_too);
#endif
