/* ddl.h: the parts of the DDL reader. Each takes what it knows and skips the rest, so new syntax
 * and small mistakes cost nothing that was understood. */
#ifndef DL_DDL_H
#define DL_DDL_H
#include "catalogue.h"
#include "cursor.h"

typedef struct {
    dl_schema *schema;
    dl_cursor cursor;
    dl_str database;
    bool exact;        /* as in dl_table_name */
    bool defined;      /* some statement added to the schema */
    const char *fault; /* why reading cannot go on */
} dl_ddl;

/* type.c. Sets nothing for a token that is no word. */
void dl_ddl_type(dl_cursor *cursor, dl_type *type);
/* Takes CHARACTER SET or COLLATE and its value, if one comes next. */
bool dl_ddl_charset(dl_cursor *cursor, dl_str *charset);
void dl_type_set_charset(dl_type *type, dl_str charset);

/* definition.c. `table` is DL_NULL if no name comes next. */
dl_table_name dl_ddl_table_name(dl_ddl *ddl);
/* A column, an index or a constraint. */
void dl_ddl_definition(dl_ddl *ddl, dl_entry *entry);
/* Adds the column, or replaces the one of its name. */
void dl_ddl_column(dl_ddl *ddl, dl_entry *entry);
/* An index from its name on. `index` holds what is known of it already. */
void dl_ddl_index(dl_ddl *ddl, dl_entry *entry, dl_index index);
/* Takes UNIQUE, FULLTEXT, SPATIAL or VECTOR, and INDEX or KEY. False if none comes next. */
bool dl_ddl_index_kind(dl_cursor *cursor, dl_index *index);
/* Adds MariaDB's hidden columns, unless the table declares its own. */
void dl_ddl_add_versioning(dl_ddl *ddl, dl_entry *entry);

/* create.c and alter.c. Each starts after the words that it is named for. */
void dl_ddl_create(dl_ddl *ddl);
void dl_ddl_alter_table(dl_ddl *ddl);
void dl_ddl_rename_table(dl_ddl *ddl);
void dl_ddl_drop_table(dl_ddl *ddl);
void dl_ddl_drop_index(dl_ddl *ddl);
#endif
