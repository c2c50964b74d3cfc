#include "ddl.h"
#include "table.h"

/* Past any server's own limits. Within them, searching a table's lists costs little. */
enum { MAX_COLUMNS = 4096, MAX_KEYS = 512, MAX_PARTS = 64 };

dl_table_name dl_ddl_table_name(dl_ddl *ddl)
{
    dl_table_name name = {ddl->database, dl_cursor_name(&ddl->cursor), ddl->exact};
    if (name.table.data != NULL && dl_cursor_take(&ddl->cursor, ".")) {
        name.database = name.table;
        name.table = dl_cursor_name(&ddl->cursor);
    }
    return name;
}

static dl_key_part key_part(dl_cursor *cursor)
{
    dl_key_part part = {.name = dl_cursor_name(cursor)};
    if (part.name.data == NULL && dl_sql_is(cursor->token, "(")) {
        const char *start = cursor->token.text.data;
        dl_cursor_skip(cursor);
        part.name = dl_copy(cursor->arena, (dl_str){start, (size_t)(cursor->skipped.data - start)});
    } else if (dl_cursor_take(cursor, "(")) {
        part.prefix = (int64_t)dl_cursor_number(cursor);
        dl_cursor_take(cursor, ")");
    }
    return part;
}

static dl_key_parts key_parts(dl_ddl *ddl)
{
    dl_cursor *cursor = &ddl->cursor;
    dl_key_parts parts = {0};
    if (!dl_cursor_take(cursor, "("))
        return parts;
    do {
        dl_key_part part = key_part(cursor);
        if (parts.count == MAX_PARTS)
            ddl->fault = "has a key of more than 64 columns";
        else if (part.name.data != NULL)
            *DL_PUSH(cursor->arena, parts) = part;
    } while (dl_cursor_next_item(cursor));
    dl_cursor_take(cursor, ")");
    return parts;
}

static dl_key_parts sole_part(dl_arena *arena, dl_str column)
{
    dl_key_parts parts = {0};
    DL_PUSH(arena, parts)->name = column;
    return parts;
}

static dl_strs part_names(dl_arena *arena, dl_key_parts parts)
{
    dl_strs names = {0};
    DL_EACH (part, parts)
        *DL_PUSH(arena, names) = part->name;
    return names;
}

static void add_index(dl_ddl *ddl, dl_entry *entry, dl_index index)
{
    if (entry->table.indexes.count >= MAX_KEYS || entry->keys_from.count > MAX_KEYS)
        ddl->fault = "has more than 512 indexes or foreign keys";
    else if (entry->defined)
        dl_table_add_index(ddl->cursor.arena, &entry->table, index);
}

bool dl_ddl_index_kind(dl_cursor *cursor, dl_index *index)
{
    /* VECTOR is not reserved, so a column may have that name. */
    bool vector = dl_cursor_sees(cursor, "vector key") || dl_cursor_sees(cursor, "vector index");
    index->unique = dl_cursor_take(cursor, "unique");
    index->fulltext = vector || dl_cursor_sees_any(cursor, "fulltext spatial");
    if (index->fulltext)
        dl_cursor_advance(cursor);
    return dl_cursor_take(cursor, "key") || dl_cursor_take(cursor, "index") || index->unique ||
           index->fulltext;
}

void dl_ddl_index(dl_ddl *ddl, dl_entry *entry, dl_index index)
{
    dl_cursor *cursor = &ddl->cursor;
    dl_cursor_take(cursor, "if not exists");
    dl_str name = dl_sql_is(cursor->token, "using") ? DL_NULL : dl_cursor_name(cursor);
    bool primary = dl_equal(index.name, DL_S("PRIMARY"));
    if (name.data != NULL && !primary)
        index.name = name;
    while (dl_cursor_in_item(cursor)) {
        if (index.parts.count == 0 && dl_sql_is(cursor->token, "("))
            index.parts = key_parts(ddl);
        else if (dl_cursor_take(cursor, "using hash"))
            index.hashed = index.unique && !primary;
        else
            dl_cursor_skip(cursor);
    }
    add_index(ddl, entry, index);
}

static void read_actions(dl_cursor *cursor, dl_foreign_key *key)
{
    if (dl_cursor_take(cursor, "match"))
        dl_cursor_advance(cursor);
    while (dl_cursor_take(cursor, "on")) {
        bool *cascades =
            dl_sql_is(cursor->token, "delete") ? &key->delete_cascades : &key->update_cascades;
        dl_cursor_advance(cursor);
        *cascades = dl_cursor_take(cursor, "cascade") || dl_cursor_take(cursor, "set null");
        if (!dl_cursor_take(cursor, "restrict") && !dl_cursor_take(cursor, "no action"))
            dl_cursor_take(cursor, "set default");
    }
}

/* From after REFERENCES on. `index` is the one that the server adds if no other serves. */
static void references(dl_ddl *ddl, dl_entry *child, dl_str name, dl_index index)
{
    dl_arena *arena = ddl->cursor.arena;
    dl_str session_database = ddl->database;
    ddl->database = child->table.schema; /* a parent is looked for beside its child */
    dl_table_name parent_name = dl_ddl_table_name(ddl);
    ddl->database = session_database;
    if (parent_name.table.data == NULL || index.parts.count == 0)
        return;
    dl_entry *parent = dl_catalogue_mention(ddl->schema, parent_name);
    dl_key_parts referenced = key_parts(ddl);
    const dl_index *primary = dl_table_index(&parent->table, DL_S("PRIMARY"));
    if (referenced.count == 0 && primary != NULL)
        referenced = primary->parts;
    if (name.data == NULL)
        name = dl_format(arena, "%.*s_ibfk_%d", DL_F(child->table.name), ++child->unnamed_keys);
    dl_foreign_key *key = DL_NEW(arena, dl_foreign_key);
    *key = (dl_foreign_key){name, .child_columns = part_names(arena, index.parts),
                            .parent_columns = part_names(arena, referenced)};
    read_actions(&ddl->cursor, key);
    dl_catalogue_link(ddl->schema, child, parent, key);
    ddl->defined = index.implicit = true;
    add_index(ddl, child, index);
}

/* The server numbers an unnamed key on from the highest number that the table has. */
static void note_number(dl_entry *entry, dl_str name)
{
    const char *underscore = name.data ? memrchr(name.data, '_', name.size) : NULL;
    size_t digits = underscore ? (size_t)(underscore - name.data) + 1 : 0;
    int64_t number = dl_number(dl_after(name, digits));
    if (dl_ends(dl_slice(name, 0, digits), DL_S("_ibfk_")) && number > entry->unnamed_keys &&
        number < INT16_MAX)
        entry->unnamed_keys = (int)number;
}

static void foreign_key(dl_ddl *ddl, dl_entry *entry, dl_str constraint)
{
    dl_cursor_take(&ddl->cursor, "if not exists");
    dl_str index_name = dl_cursor_name(&ddl->cursor);
    dl_index index = {constraint.data ? constraint : index_name, .parts = key_parts(ddl)};
    note_number(entry, constraint);
    if (dl_cursor_take(&ddl->cursor, "references"))
        references(ddl, entry, constraint, index);
}

/* Takes a key that is declared with its column. */
static bool inline_key(dl_ddl *ddl, dl_entry *entry, dl_str column)
{
    dl_cursor *cursor = &ddl->cursor;
    if (!dl_cursor_sees_any(cursor, "primary unique key references"))
        return false;
    dl_index index = {.parts = sole_part(cursor->arena, column)};
    if (dl_cursor_take(cursor, "references")) {
        references(ddl, entry, DL_NULL, index);
        return true;
    }
    if (dl_cursor_take(cursor, "primary") || dl_sql_is(cursor->token, "key"))
        index.name = DL_S("PRIMARY");
    dl_ddl_index_kind(cursor, &index);
    index.unique = true;
    add_index(ddl, entry, index);
    return true;
}

/* A key on a line of its own, though the comma before it is missing. */
static bool key_follows(const dl_cursor *cursor)
{
    dl_cursor ahead = *cursor;
    if (!dl_cursor_sees_any(cursor, "primary unique key index foreign constraint"))
        return false;
    enum { LONGEST_LEAD = 5 }; /* CONSTRAINT name FOREIGN KEY name */
    for (int i = 0; i < LONGEST_LEAD && !dl_sql_is(ahead.token, "("); i++) {
        if (!dl_cursor_in_item(&ahead))
            return false;
        if (dl_cursor_sees_any(&ahead, "references check default as on comment"))
            return false;
        dl_cursor_advance(&ahead);
    }
    return dl_sql_is(ahead.token, "(");
}

static void attribute(dl_cursor *cursor, dl_column *column)
{
    if (dl_cursor_take(cursor, "not null"))
        column->nullable = false;
    else if (dl_cursor_take(cursor, "unsigned"))
        column->type.is_unsigned = true;
    else if (dl_cursor_take(cursor, "zerofill"))
        column->type.is_unsigned = column->type.zerofill = true;
    else if (dl_cursor_take(cursor, "auto_increment"))
        column->auto_increment = true;
    else if (dl_cursor_take(cursor, "as"))
        column->virtual = !dl_sql_is(cursor->token, "row");
    else if (dl_cursor_take(cursor, "stored") || dl_cursor_take(cursor, "persistent"))
        column->virtual = false;
    else if (dl_cursor_take(cursor, "compressed"))
        column->type = (dl_type){DL_TYPE_OPAQUE};
    else if (!dl_ddl_charset(cursor, &column->type.charset))
        dl_cursor_skip(cursor);
}

static void put_column(dl_ddl *ddl, dl_entry *entry, dl_column column)
{
    dl_type_set_charset(&column.type,
                        column.type.charset.data ? column.type.charset : entry->charset);
    column.nullable &= !column.auto_increment;
    dl_column *old = (dl_column *)dl_table_column(&entry->table, column.name);
    if (entry->table.columns.count >= MAX_COLUMNS)
        ddl->fault = "has more than 4096 columns";
    else if (entry->defined)
        *(old ? old : DL_PUSH(ddl->cursor.arena, entry->table.columns)) = column;
}

void dl_ddl_column(dl_ddl *ddl, dl_entry *entry)
{
    dl_cursor *cursor = &ddl->cursor;
    dl_column column = {dl_cursor_name(cursor), .nullable = true};
    if (column.name.data == NULL)
        return;
    column.auto_increment = dl_sql_is(cursor->token, "serial");
    if (column.auto_increment)
        add_index(ddl, entry, (dl_index){DL_NULL, true, sole_part(cursor->arena, column.name)});
    dl_ddl_type(cursor, &column.type);
    while (dl_cursor_in_item(cursor) && !dl_cursor_sees_any(cursor, "first after") &&
           !key_follows(cursor)) {
        if (dl_cursor_take(cursor, "as row end"))
            entry->row_end = column.name;
        else if (!inline_key(ddl, entry, column.name))
            attribute(cursor, &column);
    }
    put_column(ddl, entry, column);
    if (dl_cursor_sees_any(cursor, "first after")) {
        dl_cursor_advance(cursor);
        dl_table_move_column(&entry->table, column.name, dl_cursor_name(cursor));
    }
}

void dl_ddl_add_versioning(dl_ddl *ddl, dl_entry *entry)
{
    if (entry->row_end.data != NULL)
        return;
    dl_type moment = {DL_TYPE_TIMESTAMP, 4, .scale = 6};
    entry->row_end = DL_S("row_end");
    put_column(ddl, entry, (dl_column){DL_S("row_start"), moment});
    put_column(ddl, entry, (dl_column){entry->row_end, moment});
}

/* False if what comes next is no index or constraint. */
static bool constraint(dl_ddl *ddl, dl_entry *entry)
{
    dl_cursor *cursor = &ddl->cursor;
    dl_index index = {0};
    bool named = dl_cursor_take(cursor, "constraint");
    if (named && !dl_cursor_sees_any(cursor, "primary unique foreign check"))
        index.name = dl_cursor_name(cursor);
    if (dl_cursor_take(cursor, "primary key"))
        dl_ddl_index(ddl, entry, (dl_index){DL_S("PRIMARY"), true});
    else if (dl_cursor_take(cursor, "foreign key"))
        foreign_key(ddl, entry, index.name);
    else if (dl_ddl_index_kind(cursor, &index))
        dl_ddl_index(ddl, entry, index);
    else
        return named || dl_cursor_take(cursor, "check") || dl_cursor_take(cursor, "period for");
    return true;
}

void dl_ddl_definition(dl_ddl *ddl, dl_entry *entry)
{
    while (dl_cursor_take(&ddl->cursor, ".") || dl_cursor_take(&ddl->cursor, "…"))
        entry->table.reordered = true; /* columns were left out of a paste */
    if (constraint(ddl, entry))
        return;
    dl_ddl_column(ddl, entry);
    if (key_follows(&ddl->cursor))
        constraint(ddl, entry);
}
