/* table.h: changes to one table, by the server's rules. An unknown name changes nothing. */
#ifndef DL_TABLE_H
#define DL_TABLE_H
#include "schema/schema.h"

/* Removes the item that `item` points to, and keeps the order of the others. */
#define DL_REMOVE(list, item)                                                                      \
    memmove((void *)(item), (item) + 1,                                                            \
            (size_t)((list).items + --(list).count - (item)) * sizeof *(item))

/* Names the index if it has no name, and drops an implicit one that it makes needless. */
void dl_table_add_index(dl_arena *arena, dl_table *table, dl_index index);
void dl_table_drop_index(dl_table *table, dl_str name);

void dl_table_drop_column(dl_table *table, dl_str name);
void dl_table_rename_column(dl_table *table, dl_str from, dl_str to);
/* Puts a column after another, or first if `after` is DL_NULL. */
void dl_table_move_column(dl_table *table, dl_str name, dl_str after);

/* Call it before a change. The unique key that holds the rows goes on doing so, even when one that
 * was declared before it comes to qualify. */
void dl_table_keep_clustered(dl_table *table);

/* Works out what InnoDB stores: `clustered`, `row`, and each index's columns and `fields`. */
void dl_table_lay_out(dl_arena *arena, dl_table *table, dl_str row_end);
#endif
