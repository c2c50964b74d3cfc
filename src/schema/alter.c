#include "ddl.h"
#include "table.h"

static void rename_among(dl_strs names, dl_str from, dl_str to)
{
    DL_EACH (name, names)
        if (dl_equal_fold(*name, from))
            *name = to;
}

static void rename_column(dl_entry *entry, dl_str from, dl_str to)
{
    if (from.data == NULL || to.data == NULL)
        return;
    dl_table_rename_column(&entry->table, from, to);
    DL_EACH (key, entry->keys_from)
        rename_among((*key)->child_columns, from, to);
    DL_EACH (key, entry->keys_to)
        rename_among((*key)->parent_columns, from, to);
}

static dl_str existing_name(dl_cursor *cursor)
{
    dl_cursor_take(cursor, "if exists");
    return dl_cursor_name(cursor);
}

static void add(dl_ddl *ddl, dl_entry *entry)
{
    dl_cursor *cursor = &ddl->cursor;
    if (dl_cursor_take(cursor, "system versioning")) {
        dl_ddl_add_versioning(ddl, entry);
        return;
    }
    dl_cursor_take(cursor, "column");
    dl_cursor_take(cursor, "if not exists");
    bool several = dl_cursor_take(cursor, "(");
    do
        dl_ddl_definition(ddl, entry);
    while (several && dl_cursor_next_item(cursor));
    if (several)
        dl_cursor_take(cursor, ")");
}

static void modify(dl_ddl *ddl, dl_entry *entry)
{
    dl_cursor_take(&ddl->cursor, "column");
    dl_cursor_take(&ddl->cursor, "if exists");
    dl_ddl_column(ddl, entry);
}

static void change(dl_ddl *ddl, dl_entry *entry)
{
    dl_cursor_take(&ddl->cursor, "column");
    dl_str from = existing_name(&ddl->cursor);
    dl_cursor ahead = ddl->cursor;
    rename_column(entry, from, dl_cursor_name(&ahead));
    dl_ddl_column(ddl, entry);
}

static void drop_primary_key(dl_ddl *ddl __attribute__((unused)), dl_entry *entry)
{
    dl_table_drop_index(&entry->table, DL_S("PRIMARY"));
}

static void drop_index(dl_ddl *ddl, dl_entry *entry)
{
    dl_table_drop_index(&entry->table, existing_name(&ddl->cursor));
}

static void drop_foreign_key(dl_ddl *ddl, dl_entry *entry)
{
    dl_catalogue_unlink(ddl->schema, entry, existing_name(&ddl->cursor));
}

/* A foreign key leaves its index behind, even though the two have one name. */
static void drop_constraint(dl_ddl *ddl, dl_entry *entry)
{
    dl_str name = existing_name(&ddl->cursor);
    const dl_index *index = dl_table_index(&entry->table, name);
    if (index != NULL && index->unique)
        dl_table_drop_index(&entry->table, name);
    dl_catalogue_unlink(ddl->schema, entry, name);
}

static void drop_column(dl_ddl *ddl, dl_entry *entry)
{
    dl_cursor_take(&ddl->cursor, "column");
    dl_table_drop_column(&entry->table, existing_name(&ddl->cursor));
}

static void rename_column_to(dl_ddl *ddl, dl_entry *entry)
{
    dl_str from = existing_name(&ddl->cursor);
    if (dl_cursor_take(&ddl->cursor, "to"))
        rename_column(entry, from, dl_cursor_name(&ddl->cursor));
}

static void rename_index(dl_ddl *ddl, dl_entry *entry)
{
    dl_index *index = (dl_index *)dl_table_index(&entry->table, existing_name(&ddl->cursor));
    dl_str name = dl_cursor_take(&ddl->cursor, "to") ? dl_cursor_name(&ddl->cursor) : DL_NULL;
    if (index != NULL && name.data != NULL)
        index->name = name;
}

static void convert(dl_ddl *ddl, dl_entry *entry)
{
    if (!dl_ddl_charset(&ddl->cursor, &entry->charset))
        return;
    DL_EACH (column, entry->table.columns)
        dl_type_set_charset(&column->type, entry->charset);
}

static void set_options(dl_ddl *ddl, dl_entry *entry)
{
    while (dl_cursor_in_item(&ddl->cursor))
        if (!dl_ddl_charset(&ddl->cursor, &entry->charset))
            dl_cursor_skip(&ddl->cursor);
}

/* The first whose words come next applies. */
static const struct {
    const char *words;
    void (*apply)(dl_ddl *ddl, dl_entry *entry);
} actions[] = {
    {"add partition", set_options},
    {"add", add},
    {"modify", modify},
    {"change", change},
    {"drop primary key", drop_primary_key},
    {"drop index", drop_index},
    {"drop key", drop_index},
    {"drop foreign key", drop_foreign_key},
    {"drop constraint", drop_constraint},
    {"drop", drop_column},
    {"rename column", rename_column_to},
    {"rename index", rename_index},
    {"rename key", rename_index},
    {"convert to", convert},
};

static dl_entry *rename_to(dl_ddl *ddl, dl_entry *entry)
{
    if (!dl_cursor_take(&ddl->cursor, "to"))
        dl_cursor_take(&ddl->cursor, "as");
    dl_table_name name = dl_ddl_table_name(ddl);
    if (name.table.data == NULL)
        return entry;
    dl_entry *renamed = dl_catalogue_entry(ddl->schema, name);
    dl_catalogue_rename(ddl->schema, entry, renamed);
    return renamed;
}

/* Gives the entry that the next action applies to. */
static dl_entry *apply_action(dl_ddl *ddl, dl_entry *entry)
{
    for (size_t i = 0; i < DL_COUNT(actions); i++)
        if (dl_cursor_take(&ddl->cursor, actions[i].words)) {
            actions[i].apply(ddl, entry);
            return entry;
        }
    if (dl_cursor_take(&ddl->cursor, "rename"))
        return rename_to(ddl, entry);
    set_options(ddl, entry);
    return entry;
}

static dl_entry *table_to_change(dl_ddl *ddl)
{
    dl_cursor_take(&ddl->cursor, "if exists");
    dl_entry *entry = dl_catalogue_mention(ddl->schema, dl_ddl_table_name(ddl));
    if (entry->defined)
        dl_catalogue_touch(ddl->schema, entry);
    ddl->defined |= entry->defined;
    return entry;
}

void dl_ddl_alter_table(dl_ddl *ddl)
{
    dl_entry *entry = table_to_change(ddl);
    dl_table_keep_clustered(&entry->table);
    do
        entry = apply_action(ddl, entry);
    while (dl_cursor_next_item(&ddl->cursor) && ddl->fault == NULL);
}

void dl_ddl_rename_table(dl_ddl *ddl)
{
    do
        rename_to(ddl, table_to_change(ddl));
    while (dl_cursor_take(&ddl->cursor, ","));
}

/* Only by its exact name: a dump drops `users` just after it has created `Users`. */
void dl_ddl_drop_table(dl_ddl *ddl)
{
    dl_cursor_take(&ddl->cursor, "if exists");
    do {
        dl_entry *entry = dl_catalogue_entry(ddl->schema, dl_ddl_table_name(ddl));
        ddl->defined |= entry->defined;
        dl_catalogue_drop(ddl->schema, entry);
    } while (dl_cursor_take(&ddl->cursor, ","));
}

void dl_ddl_drop_index(dl_ddl *ddl)
{
    dl_str name = existing_name(&ddl->cursor);
    if (dl_cursor_take(&ddl->cursor, "on"))
        dl_table_drop_index(&table_to_change(ddl)->table, name);
}
