/* schema.h: columns, indexes and foreign keys, read from DDL. */
#ifndef DL_SCHEMA_H
#define DL_SCHEMA_H
#include "base/error.h"
#include "base/str.h"
#include "schema/type.h"

typedef struct {
    dl_str name;
    dl_type type;
    bool nullable, auto_increment, virtual;
} dl_column;

typedef struct {
    const dl_column *column; /* NULL for an expression, or a column that the DDL leaves out */
    int64_t prefix;          /* in characters; 0 for the whole column */
    dl_str name;             /* of the column, or the text of the expression */
} dl_key_part;

typedef DL_LIST(dl_key_part) dl_key_parts;

typedef struct {
    dl_str name;
    bool unique;
    dl_key_parts parts;
    bool fulltext;
    bool hashed;         /* MariaDB stores a hash in place of the parts */
    bool implicit;       /* added for a foreign key */
    dl_key_parts fields; /* the key of its records: the parts, then the rest of the clustered key */
} dl_index;

typedef struct {
    dl_str name;
    dl_str child_schema, child_table, parent_schema, parent_table; /* a schema may be DL_NULL */
    dl_strs child_columns, parent_columns;
    bool delete_cascades, update_cascades; /* CASCADE or SET NULL */
} dl_foreign_key;

typedef DL_LIST(const dl_foreign_key *) dl_foreign_keys;

typedef struct {
    dl_str schema, name;
    DL_LIST(dl_column) columns;
    DL_LIST(dl_index) indexes; /* with those that InnoDB adds for foreign keys */
    const dl_index *clustered; /* NULL when the key is a hidden row id */
    dl_key_parts row; /* what follows the key and the system fields in a clustered record */
    bool reordered;   /* an ALTER may have left `row` stored in another order */
} dl_table;

typedef struct dl_schema dl_schema;

dl_schema *dl_schema_new(void);
void dl_schema_free(dl_schema *schema);

/* Adds the tables of a dump, of SHOW CREATE TABLE output or of hand-written DDL, and copies what it
 * needs. `database` holds until a USE, and may be DL_NULL. Fails if the text defines nothing. */
bool dl_schema_add(dl_schema *schema, dl_str database, dl_str ddl, dl_error *err);
/* Adds a foreign key whose child table may have no definition. It is copied. */
void dl_schema_add_foreign_key(dl_schema *schema, const dl_foreign_key *key);

/* Once nothing more is added, any thread may call these. `schema` may be NULL, and knows nothing.
 * The results live as long as the schema. A table that was added with a `database` is found only by
 * its exact names. Any other is also found in another case, and from a database that the schema
 * does not know, unless that leaves a choice. */
const dl_table *dl_schema_table(const dl_schema *schema, dl_str database, dl_str table);
dl_foreign_keys dl_schema_keys_to(const dl_schema *schema, dl_str database, dl_str parent);
dl_foreign_keys dl_schema_keys_from(const dl_schema *schema, dl_str database, dl_str child);

/* NULL if there is none, or `table` is NULL. */
const dl_index *dl_table_index(const dl_table *table, dl_str name);
const dl_column *dl_table_column(const dl_table *table, dl_str name);
#endif
