/* catalogue.h: the schema as the DDL reader changes it. */
#ifndef DL_CATALOGUE_H
#define DL_CATALOGUE_H
#include "base/map.h"
#include "schema/schema.h"

/* All that is known under one table name. Foreign keys may name a table that is never defined. */
typedef struct {
    dl_table table;
    dl_foreign_keys keys_from, keys_to;
    dl_str charset; /* for columns that name none */
    dl_str row_end; /* the column that system versioning adds to each unique key */
    int unnamed_keys;
    bool defined, changed;
} dl_entry;

struct dl_schema {
    dl_arena arena;
    dl_map exact;           /* database and table, to an entry */
    dl_map folded, by_name; /* in any case, and in any database, to an entry; NULL for several */
    dl_map databases;       /* those with a table, in any case */
    dl_map charsets;        /* a database, to its default character set */
    DL_LIST(dl_entry *) changed;
};

typedef struct {
    dl_str database, table;
    bool exact; /* it comes from the server itself, so no other name can mean it */
} dl_table_name;

/* Finds the entry of exactly that name, or adds one. The texts must live as long as the schema. */
dl_entry *dl_catalogue_entry(dl_schema *schema, dl_table_name name);
/* The same, but a defined table whose name differs only in case will do. */
dl_entry *dl_catalogue_mention(dl_schema *schema, dl_table_name name);

/* Marks the entry as defined, and in need of dl_catalogue_finish. */
void dl_catalogue_touch(dl_schema *schema, dl_entry *entry);
void dl_catalogue_finish(dl_schema *schema);

/* Forgets the definition and the table's own foreign keys. */
void dl_catalogue_drop(dl_schema *schema, dl_entry *entry);
void dl_catalogue_rename(dl_schema *schema, dl_entry *from, dl_entry *to);

/* `key` lives as long as the schema. It replaces the child's key of the same name. */
void dl_catalogue_link(dl_schema *schema, dl_entry *child, dl_entry *parent, dl_foreign_key *key);
void dl_catalogue_unlink(dl_schema *schema, dl_entry *child, dl_str name);
#endif
