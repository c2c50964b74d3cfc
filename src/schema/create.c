#include "ddl.h"

static void copy_table(dl_ddl *ddl, dl_entry *entry, dl_table_name name)
{
    dl_arena *arena = ddl->cursor.arena;
    const dl_entry *model = dl_catalogue_mention(ddl->schema, name);
    if (!model->defined)
        return;
    dl_catalogue_touch(ddl->schema, entry);
    entry->charset = model->charset;
    entry->row_end = model->row_end;
    DL_EACH (column, model->table.columns)
        *DL_PUSH(arena, entry->table.columns) = *column;
    DL_EACH (index, model->table.indexes) {
        dl_index *copy = DL_PUSH(arena, entry->table.indexes);
        *copy = *index;
        copy->parts = (dl_key_parts){0};
        DL_EACH (part, index->parts)
            *DL_PUSH(arena, copy->parts) = *part;
    }
}

/* The client prints no semicolon, so a new line ends the options unless it starts with one. */
static bool in_options(const dl_cursor *cursor)
{
    return cursor->token.kind != DL_SQL_END &&
           (!dl_cursor_starts_line(cursor) ||
            (!dl_starts(cursor->rest, DL_S("\tCREATE")) &&
             dl_cursor_sees_any(cursor, "engine default character charset collate comment "
                                        "auto_increment row_format with")));
}

static void read_options(dl_ddl *ddl, dl_entry *entry)
{
    dl_cursor *cursor = &ddl->cursor;
    const dl_str *inherited = dl_map_get(&ddl->schema->charsets, dl_hash(entry->table.schema, 0));
    entry->charset = inherited ? *inherited : DL_NULL;
    while (in_options(cursor)) {
        if (dl_cursor_take(cursor, "with system versioning"))
            dl_ddl_add_versioning(ddl, entry);
        else if (!dl_ddl_charset(cursor, &entry->charset))
            dl_cursor_skip(cursor);
    }
    DL_EACH (column, entry->table.columns)
        if (column->type.charset.data == NULL)
            dl_type_set_charset(&column->type, entry->charset);
}

static void read_body(dl_ddl *ddl, dl_entry *entry)
{
    dl_catalogue_touch(ddl->schema, entry);
    do
        dl_ddl_definition(ddl, entry);
    while (dl_cursor_next_item(&ddl->cursor) && ddl->fault == NULL);
    if (dl_cursor_take(&ddl->cursor, ")"))
        read_options(ddl, entry);
    else if (ddl->fault == NULL)
        ddl->fault = "ends before its closing parenthesis";
    ddl->defined = true;
}

static void create_table(dl_ddl *ddl)
{
    dl_cursor *cursor = &ddl->cursor;
    bool only_if_new = dl_cursor_take(cursor, "if not exists");
    dl_table_name name = dl_ddl_table_name(ddl);
    bool body = dl_cursor_take(cursor, "("), like = dl_cursor_take(cursor, "like");
    if (name.table.data == NULL || !(body || like) || dl_sql_is(cursor->token, "select"))
        return;
    dl_entry *entry = dl_catalogue_entry(ddl->schema, name);
    if (only_if_new && entry->defined)
        return;
    dl_catalogue_drop(ddl->schema, entry);
    if (like)
        copy_table(ddl, entry, dl_ddl_table_name(ddl));
    else
        read_body(ddl, entry);
    ddl->defined |= entry->defined;
}

static void create_index(dl_ddl *ddl, dl_index index)
{
    dl_cursor *cursor = &ddl->cursor;
    dl_cursor_take(cursor, "if not exists");
    index.name = dl_cursor_name(cursor);
    index.hashed = dl_cursor_take(cursor, "using hash") && index.unique;
    dl_cursor_take(cursor, "using btree");
    if (!dl_cursor_take(cursor, "on"))
        return;
    dl_entry *entry = dl_catalogue_mention(ddl->schema, dl_ddl_table_name(ddl));
    if (!entry->defined)
        return;
    dl_catalogue_touch(ddl->schema, entry);
    dl_ddl_index(ddl, entry, index);
    ddl->defined = true;
}

static void create_database(dl_ddl *ddl)
{
    dl_cursor *cursor = &ddl->cursor;
    dl_cursor_take(cursor, "if not exists");
    dl_str *charset = dl_map_put(&ddl->schema->charsets, dl_hash(dl_cursor_name(cursor), 0), NULL);
    while (in_options(cursor))
        if (!dl_ddl_charset(cursor, charset))
            dl_cursor_skip(cursor);
}

void dl_ddl_create(dl_ddl *ddl)
{
    dl_cursor *cursor = &ddl->cursor;
    dl_index index = {0};
    dl_cursor_take(cursor, "or replace");
    if (dl_cursor_take(cursor, "table"))
        create_table(ddl);
    else if (dl_cursor_take(cursor, "database") || dl_cursor_take(cursor, "schema"))
        create_database(ddl);
    else if (dl_ddl_index_kind(cursor, &index))
        create_index(ddl, index);
    else /* a routine, trigger or view, whose body may look like DDL */
        while (cursor->token.kind != DL_SQL_END)
            dl_cursor_advance(cursor);
}
