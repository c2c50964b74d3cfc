#include "table.h"

const dl_index *dl_table_index(const dl_table *table, dl_str name)
{
    if (table != NULL)
        DL_EACH (index, table->indexes)
            if (dl_equal_fold(index->name, name))
                return index;
    return NULL;
}

const dl_column *dl_table_column(const dl_table *table, dl_str name)
{
    if (table != NULL)
        DL_EACH (column, table->columns)
            if (dl_equal_fold(column->name, name))
                return column;
    return NULL;
}

static bool serves(const dl_index *index, const dl_index *wanted)
{
    if (index->fulltext || index->parts.count < wanted->parts.count)
        return false;
    for (size_t i = 0; i < wanted->parts.count; i++)
        if (index->parts.items[i].prefix > 0 ||
            !dl_equal_fold(index->parts.items[i].name, wanted->parts.items[i].name))
            return false;
    return true;
}

static dl_str free_name(dl_arena *arena, const dl_table *table, const dl_index *index)
{
    dl_str first = index->parts.items[0].name;
    dl_str stem = dl_starts(first, DL_S("(")) ? DL_S("functional_index") : first, name = stem;
    for (int n = 2; dl_table_index(table, name) != NULL; n++)
        name = dl_format(arena, "%.*s_%d", DL_F(stem), n);
    return name;
}

void dl_table_add_index(dl_arena *arena, dl_table *table, dl_index index)
{
    if (index.parts.count == 0)
        return;
    for (size_t i = table->indexes.count; i-- > 0;) {
        dl_index *other = &table->indexes.items[i];
        if (other->implicit && serves(&index, other))
            DL_REMOVE(table->indexes, other);
        else if (index.implicit && serves(other, &index))
            return;
    }
    if (index.name.data == NULL)
        index.name = free_name(arena, table, &index);
    dl_table_drop_index(table, index.name);
    *DL_PUSH(arena, table->indexes) = index;
}

void dl_table_drop_index(dl_table *table, dl_str name)
{
    const dl_index *index = dl_table_index(table, name);
    if (index != NULL)
        DL_REMOVE(table->indexes, index);
}

void dl_table_drop_column(dl_table *table, dl_str name)
{
    const dl_column *column = dl_table_column(table, name);
    if (column == NULL)
        return;
    table->reordered |= !column->virtual;
    DL_REMOVE(table->columns, column);
    for (size_t i = table->indexes.count; i-- > 0;) {
        dl_index *index = &table->indexes.items[i];
        DL_EACH (part, index->parts)
            if (dl_equal_fold(part->name, name))
                DL_REMOVE(index->parts, part);
        if (index->parts.count == 0)
            DL_REMOVE(table->indexes, index);
    }
}

void dl_table_rename_column(dl_table *table, dl_str from, dl_str to)
{
    DL_EACH (column, table->columns)
        if (dl_equal_fold(column->name, from))
            column->name = to;
    DL_EACH (index, table->indexes)
        DL_EACH (part, index->parts)
            if (dl_equal_fold(part->name, from))
                part->name = to;
}

void dl_table_move_column(dl_table *table, dl_str name, dl_str after)
{
    dl_column *from = (dl_column *)dl_table_column(table, name);
    dl_column *anchor = (dl_column *)dl_table_column(table, after);
    if (from == NULL)
        return;
    dl_column *to = anchor == NULL ? table->columns.items : anchor + (anchor < from);
    dl_column moved = *from;
    if (to < from)
        memmove(to + 1, to, (size_t)(from - to) * sizeof *to);
    else
        memmove(from, from + 1, (size_t)(to - from) * sizeof *to);
    *to = moved;
    table->reordered |= to != from;
}

static bool is_large(const dl_type *type)
{
    return (type->kind == DL_TYPE_TEXT || type->kind == DL_TYPE_BINARY) && type->length == 0;
}

static void resolve_parts(dl_table *table, dl_index *index)
{
    DL_EACH (part, index->parts) {
        dl_column *column = (dl_column *)dl_table_column(table, part->name);
        part->column = column;
        if (column == NULL)
            continue;
        if (column->type.length > 0 && (size_t)part->prefix >= column->type.length)
            part->prefix = 0;
        index->hashed |= index->unique && part->prefix == 0 && is_large(&column->type);
        column->nullable &= !dl_equal(index->name, DL_S("PRIMARY"));
    }
}

static bool can_cluster(const dl_index *index)
{
    DL_EACH (part, index->parts)
        if (part->column == NULL || part->column->nullable || part->column->virtual ||
            part->prefix > 0)
            return false;
    return index->unique && !index->hashed;
}

static const dl_index *clustered_index(const dl_table *table)
{
    const dl_index *chosen = dl_table_index(table, DL_S("PRIMARY"));
    DL_EACH (index, table->indexes)
        if (chosen == NULL && can_cluster(index))
            chosen = index;
    return chosen;
}

void dl_table_keep_clustered(dl_table *table)
{
    DL_EACH (index, table->indexes)
        resolve_parts(table, index);
    const dl_index *clustered = clustered_index(table);
    if (clustered == NULL)
        return;
    dl_index *first = table->indexes.items, kept = *clustered;
    memmove(first + 1, first, (size_t)(clustered - first) * sizeof *first);
    *first = kept;
}

/* A prefix does not count: InnoDB stores that column again. */
static bool holds_whole(dl_key_parts parts, dl_str name)
{
    DL_EACH (part, parts)
        if (part->prefix == 0 && dl_equal_fold(part->name, name))
            return true;
    return false;
}

static void add_missing(dl_arena *arena, dl_key_parts *fields, dl_key_parts parts)
{
    DL_EACH (part, parts)
        if (!holds_whole(*fields, part->name))
            *DL_PUSH(arena, *fields) = *part;
}

static dl_key_parts own_fields(dl_arena *arena, const dl_table *table, const dl_index *index,
                               dl_str row_end)
{
    dl_key_parts fields = {0};
    add_missing(arena, &fields, index->parts);
    dl_key_part version = {dl_table_column(table, row_end), 0, row_end};
    if (index->unique && row_end.data != NULL)
        add_missing(arena, &fields, (dl_key_parts){&version, 1});
    return fields;
}

void dl_table_lay_out(dl_arena *arena, dl_table *table, dl_str row_end)
{
    DL_EACH (index, table->indexes) {
        resolve_parts(table, index);
        index->fields = own_fields(arena, table, index, row_end);
    }
    table->clustered = clustered_index(table);
    dl_key_parts key = table->clustered ? table->clustered->fields : (dl_key_parts){0};
    DL_EACH (index, table->indexes)
        if (index != table->clustered)
            add_missing(arena, &index->fields, key);
    table->row.count = 0;
    DL_EACH (column, table->columns)
        if (!column->virtual && !holds_whole(key, column->name))
            *DL_PUSH(arena, table->row) = (dl_key_part){column, 0, column->name};
}
