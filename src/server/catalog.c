#include "server/catalog.h"

#include "base/regex.h"
#include "sql/lexer.h"

/* Each costs a round trip, and a few candidates say as much as hundreds. */
enum { MOST_CHILDREN = 50 };
/* The TYPE of a foreign key in InnoDB's dictionary: CASCADE or SET NULL. */
enum { ON_DELETE_ACTS = 1 | 2, ON_UPDATE_ACTS = 4 | 8 };

typedef struct {
    dl_str schema, name;
} table_name;

typedef struct {
    dl_catalog *catalog;
    dl_connection *connection;
    dl_arena *arena;
    dl_strs *notes;
} loader;

/* What the catalog remembers of a table. */
typedef struct {
    bool asked_definition, asked_children;
    dl_failure failure;
} memo;

static memo *memo_of(const loader *l, table_name table)
{
    l->catalog->asked.value_size = sizeof(memo);
    return dl_map_put(&l->catalog->asked, dl_hash(table.name, dl_hash(table.schema, 0)), NULL);
}

static const char *quoted(const loader *l, void (*quote)(dl_buf *, dl_str), dl_str text)
{
    dl_buf out = {l->arena};
    quote(&out, text);
    return dl_text(&out).data;
}

static const char *full_name(const loader *l, table_name table)
{
    return dl_format(l->arena, "%s.%s", quoted(l, dl_sql_add_name, table.schema),
                     quoted(l, dl_sql_add_name, table.name))
        .data;
}

static void add_note(const loader *l, dl_str note)
{
    DL_EACH (earlier, *l->notes)
        if (dl_equal(*earlier, note))
            return;
    *DL_PUSH(l->arena, *l->notes) = note;
}

static dl_rows ask(const loader *l, dl_str sql)
{
    dl_rows rows;
    dl_error ignored;
    dl_query(l->connection, l->arena, sql, 3, &rows, &ignored);
    return rows;
}

static dl_failure load_definition(const loader *l, table_name table)
{
    memo *known = memo_of(l, table);
    if (known->asked_definition || dl_schema_table(l->catalog->schema, table.schema, table.name))
        return known->failure;
    dl_rows rows = ask(l, dl_format(l->arena, "SHOW CREATE TABLE %s", full_name(l, table)));
    dl_error ignored;
    known->failure = dl_last_failure(l->connection);
    if (rows.count > 0 &&
        !dl_schema_add(l->catalog->schema, table.schema, rows.items[0][1], &ignored))
        known->failure = DL_FAILURE_OTHER;
    known->asked_definition = known->failure != DL_FAILURE_LOST;
    return known->failure;
}

static void load_locked_table(const loader *l, table_name table)
{
    dl_failure failure = load_definition(l, table);
    if (failure == DL_FAILURE_DENIED) {
        dl_str what =
            dl_format(l->arena, "REFERENCES ON %s.*", quoted(l, dl_sql_add_name, table.schema));
        add_note(l, dl_format(l->arena,
                              "Key columns are unnamed and their types guessed. This adds the "
                              "table definitions, and reads no rows: %s",
                              dl_grant(l->arena, l->connection, what.data).data));
    } else if (failure != DL_FAILURE_NONE) {
        add_note(l,
                 dl_format(l->arena, "The keys of %s are guessed: %s.", full_name(l, table),
                           failure == DL_FAILURE_MISSING
                               ? "the table no longer exists"
                               : "the server did not give its definition; an ALTER may hold it"));
    }
}

/* The dictionary names a table, and a foreign key, "schema/name". */
static table_name split_name(dl_str path)
{
    const char *slash = path.size > 0 ? memchr(path.data, '/', path.size) : NULL;
    size_t at = slash ? (size_t)(slash - path.data) : 0;
    return (table_name){dl_slice(path, 0, at), dl_after(path, slash ? at + 1 : 0)};
}

static const char *dictionary(const loader *l)
{
    return dl_server(l->connection)->mysql8 ? "information_schema.INNODB_FOREIGN"
                                            : "information_schema.INNODB_SYS_FOREIGN";
}

/* `row` has the key's ID, FOR_NAME and TYPE. */
static void load_bare_key(const loader *l, table_name parent, const dl_str *row)
{
    table_name child = split_name(row[1]);
    int64_t type = dl_number(row[2]);
    dl_foreign_key key = {.name = split_name(row[0]).name,
                          .child_schema = child.schema,
                          .child_table = child.name,
                          .parent_schema = parent.schema,
                          .parent_table = parent.name,
                          .delete_cascades = type & ON_DELETE_ACTS,
                          .update_cascades = type & ON_UPDATE_ACTS};
    dl_rows columns = ask(l, dl_format(l->arena,
                                       "SELECT FOR_COL_NAME, REF_COL_NAME FROM %s_COLS "
                                       "WHERE ID = %s ORDER BY POS",
                                       dictionary(l), quoted(l, dl_sql_add_string, row[0])));
    DL_EACH (column, columns) {
        *DL_PUSH(l->arena, key.child_columns) = (*column)[0];
        *DL_PUSH(l->arena, key.parent_columns) = (*column)[1];
    }
    if (columns.count > 0)
        dl_schema_add_foreign_key(l->catalog->schema, &key);
}

/* Before MySQL 8.0 the dictionary spells other characters as in file names, such as @0020. */
static bool is_spelt_plainly(const loader *l, dl_str path)
{
    DL_REGEX(plain, "\\G\\w+/\\w+\\z");
    return dl_server(l->connection)->mysql8 || dl_find(&plain, path, 0, NULL);
}

/* It needs only PROCESS, but reads every foreign key of the server. False if names are in the way.
 */
static bool load_children_from_dictionary(const loader *l, table_name parent)
{
    dl_str path = dl_format(l->arena, "%.*s/%.*s", DL_F(parent.schema), DL_F(parent.name));
    if (!is_spelt_plainly(l, path))
        return false;
    dl_rows keys =
        ask(l, dl_format(l->arena,
                         "SELECT ID, FOR_NAME, TYPE FROM %s "
                         "WHERE REF_NAME = BINARY %s ORDER BY ID LIMIT %d",
                         dictionary(l), quoted(l, dl_sql_add_string, path), MOST_CHILDREN));
    bool all_plain = true;
    DL_EACH (key, keys) {
        if (!is_spelt_plainly(l, (*key)[1]))
            all_plain = false;
        else if (load_definition(l, split_name((*key)[1])) != DL_FAILURE_NONE)
            load_bare_key(l, parent, *key);
    }
    return all_plain;
}

/* It finds only what the account may see. MySQL 8.0 has an index for it; before that it opens each
 * table of the parent's schema. False if it finds none. */
static bool load_visible_children(const loader *l, table_name parent)
{
    const char *where = dl_server(l->connection)->mysql8
                            ? "REFERENTIAL_CONSTRAINTS WHERE UNIQUE_CONSTRAINT_CATALOG = 'def' "
                              "AND UNIQUE_CONSTRAINT_SCHEMA"
                            : "KEY_COLUMN_USAGE WHERE TABLE_SCHEMA";
    dl_rows children =
        ask(l, dl_format(l->arena,
                         "SELECT DISTINCT CONSTRAINT_SCHEMA, TABLE_NAME FROM information_schema.%s "
                         "= %s AND REFERENCED_TABLE_NAME = %s LIMIT %d",
                         where, quoted(l, dl_sql_add_string, parent.schema),
                         quoted(l, dl_sql_add_string, parent.name), MOST_CHILDREN));
    bool loaded = children.count > 0;
    DL_EACH (child, children)
        loaded &= load_definition(l, (table_name){(*child)[0], (*child)[1]}) == DL_FAILURE_NONE;
    return loaded;
}

static void load_children(const loader *l, table_name parent)
{
    if (memo_of(l, parent)->asked_children)
        return;
    if (dl_server(l->connection)->mysql8) {
        if (!load_visible_children(l, parent))
            load_children_from_dictionary(l, parent);
    } else if (!load_children_from_dictionary(l, parent)) {
        load_visible_children(l, parent);
    }
    memo_of(l, parent)->asked_children = dl_last_failure(l->connection) != DL_FAILURE_LOST;
}

/* A child's write leaves a shared lock on its parent, so other tables need no search for children.
 * `hidden_holds` says that the report leaves out some held locks. */
static void load_for_lock(const loader *l, const dl_lock *lock, bool hidden_holds)
{
    if (lock == NULL || lock->schema.size == 0 || lock->table.size == 0)
        return;
    table_name table = {lock->schema, lock->table};
    load_locked_table(l, table);
    if (hidden_holds || lock->mode == DL_MODE_S || lock->mode == DL_MODE_IS)
        load_children(l, table);
}

void dl_catalog_load(dl_catalog *catalog, dl_connection *connection, dl_arena *arena,
                     dl_deadlock *deadlock)
{
    loader l = {catalog, connection, arena, &deadlock->notes};
    bool hidden_holds = false;
    DL_EACH (member, deadlock->transactions)
        hidden_holds |= member->printed.count == 0;
    DL_EACH (member, deadlock->transactions) {
        load_for_lock(&l, member->waits, hidden_holds);
        DL_EACH (lock, member->printed)
            load_for_lock(&l, lock, false);
    }
}

void dl_catalog_load_table(dl_catalog *catalog, dl_connection *connection, dl_arena *arena,
                           const dl_lock *lock, dl_strs *notes)
{
    load_locked_table(&(loader){catalog, connection, arena, notes},
                      (table_name){lock->schema, lock->table});
}

void dl_catalog_free(dl_catalog *catalog)
{
    dl_map_free(&catalog->asked);
}
