#include "catalogue.h"

#include "table.h"

#include <stdlib.h>

dl_schema *dl_schema_new(void)
{
    dl_schema *schema = dl_realloc(NULL, sizeof *schema);
    dl_map entries = {sizeof(dl_entry *)};
    *schema = (dl_schema){
        .exact = entries, .folded = entries, .by_name = entries, .charsets = {sizeof(dl_str)}};
    return schema;
}

void dl_schema_free(dl_schema *schema)
{
    if (schema == NULL)
        return;
    dl_map *maps[] = {&schema->exact, &schema->folded, &schema->by_name, &schema->databases,
                      &schema->charsets};
    for (size_t i = 0; i < DL_COUNT(maps); i++)
        dl_map_free(maps[i]);
    dl_arena_free(&schema->arena);
    free(schema);
}

static uint64_t exact_hash(dl_str database, dl_str table)
{
    return dl_hash(table, dl_hash(database, 0));
}

static uint64_t folded_hash(dl_str name, uint64_t seed)
{
    char lower[256]; /* a name has at most 64 characters */
    size_t size = dl_min(name.size, sizeof lower);
    for (size_t i = 0; i < size; i++)
        lower[i] = dl_lower(name.data[i]);
    return dl_hash((dl_str){lower, size}, seed);
}

static dl_entry *get(const dl_map *map, uint64_t key)
{
    dl_entry **entry = dl_map_get(map, key);
    return entry ? *entry : NULL;
}

static dl_entry *get_folded(const dl_schema *schema, dl_str database, dl_str table)
{
    return get(&schema->folded, folded_hash(table, folded_hash(database, 0)));
}

static void put_unless_taken(dl_map *map, uint64_t key, dl_entry *entry)
{
    bool added;
    dl_entry **slot = dl_map_put(map, key, &added);
    *slot = added ? entry : NULL;
}

dl_entry *dl_catalogue_entry(dl_schema *schema, dl_table_name name)
{
    dl_entry **slot = dl_map_put(&schema->exact, exact_hash(name.database, name.table), NULL);
    if (*slot != NULL)
        return *slot;
    dl_entry *entry = *slot = DL_NEW(&schema->arena, dl_entry);
    entry->table = (dl_table){name.database, name.table};
    if (!name.exact) {
        uint64_t key = folded_hash(name.table, folded_hash(name.database, 0));
        put_unless_taken(&schema->folded, key, entry);
        put_unless_taken(&schema->by_name, folded_hash(name.table, 0), entry);
    }
    return entry;
}

dl_entry *dl_catalogue_mention(dl_schema *schema, dl_table_name name)
{
    dl_entry *entry = name.exact ? NULL : get_folded(schema, name.database, name.table);
    return entry != NULL && entry->defined ? entry : dl_catalogue_entry(schema, name);
}

void dl_catalogue_touch(dl_schema *schema, dl_entry *entry)
{
    if (!entry->changed)
        *DL_PUSH(&schema->arena, schema->changed) = entry;
    entry->changed = entry->defined = true;
    dl_map_put(&schema->databases, folded_hash(entry->table.schema, 0), NULL);
}

void dl_catalogue_finish(dl_schema *schema)
{
    DL_EACH (entry, schema->changed) {
        dl_table_lay_out(&schema->arena, &(*entry)->table, (*entry)->row_end);
        (*entry)->changed = false;
    }
    schema->changed.count = 0;
}

static void remove_key(dl_foreign_keys *keys, const dl_foreign_key *key)
{
    DL_EACH (each, *keys)
        if (*each == key)
            DL_REMOVE(*keys, each);
}

static void unlink_key(dl_schema *schema, dl_entry *child, const dl_foreign_key *key)
{
    remove_key(&child->keys_from, key);
    remove_key(&get(&schema->exact, exact_hash(key->parent_schema, key->parent_table))->keys_to,
               key);
}

void dl_catalogue_unlink(dl_schema *schema, dl_entry *child, dl_str name)
{
    DL_EACH (key, child->keys_from)
        if (dl_equal_fold((*key)->name, name))
            unlink_key(schema, child, *key);
}

static void set_child(dl_schema *schema, dl_foreign_key *key, dl_entry *child)
{
    key->child_schema = child->table.schema;
    key->child_table = child->table.name;
    *DL_PUSH(&schema->arena, child->keys_from) = key;
}

static void set_parent(dl_schema *schema, dl_foreign_key *key, dl_entry *parent)
{
    key->parent_schema = parent->table.schema;
    key->parent_table = parent->table.name;
    *DL_PUSH(&schema->arena, parent->keys_to) = key;
}

void dl_catalogue_link(dl_schema *schema, dl_entry *child, dl_entry *parent, dl_foreign_key *key)
{
    dl_catalogue_unlink(schema, child, key->name);
    set_child(schema, key, child);
    set_parent(schema, key, parent);
}

void dl_catalogue_drop(dl_schema *schema, dl_entry *entry)
{
    while (entry->keys_from.count > 0)
        unlink_key(schema, entry, *DL_LAST(entry->keys_from));
    *entry = (dl_entry){.table = {entry->table.schema, entry->table.name},
                        .keys_to = entry->keys_to,
                        .changed = entry->changed};
}

void dl_catalogue_rename(dl_schema *schema, dl_entry *from, dl_entry *to)
{
    if (from == to || !from->defined)
        return;
    dl_catalogue_drop(schema, to);
    dl_entry moved = *from;
    moved.table.schema = to->table.schema;
    moved.table.name = to->table.name;
    moved.keys_from = to->keys_from;
    moved.keys_to = to->keys_to;
    moved.changed = to->changed;
    *to = moved;
    DL_EACH (key, from->keys_from)
        set_child(schema, (dl_foreign_key *)*key, to);
    DL_EACH (key, from->keys_to)
        set_parent(schema, (dl_foreign_key *)*key, to);
    from->keys_from.count = from->keys_to.count = 0;
    dl_catalogue_drop(schema, from);
    dl_catalogue_touch(schema, to);
}

static dl_strs copy_names(dl_arena *arena, dl_strs names)
{
    dl_strs copy = {0};
    DL_EACH (name, names)
        *DL_PUSH(arena, copy) = dl_copy(arena, *name);
    return copy;
}

static dl_entry *server_entry(dl_schema *schema, dl_str database, dl_str table)
{
    dl_arena *arena = &schema->arena;
    return dl_catalogue_entry(
        schema, (dl_table_name){dl_copy(arena, database), dl_copy(arena, table), true});
}

void dl_schema_add_foreign_key(dl_schema *schema, const dl_foreign_key *key)
{
    dl_foreign_key *copy = DL_NEW(&schema->arena, dl_foreign_key);
    *copy = *key;
    copy->name = dl_copy(&schema->arena, key->name);
    copy->child_columns = copy_names(&schema->arena, key->child_columns);
    copy->parent_columns = copy_names(&schema->arena, key->parent_columns);
    dl_catalogue_link(schema, server_entry(schema, key->child_schema, key->child_table),
                      server_entry(schema, key->parent_schema, key->parent_table), copy);
}

/* The names under which a table of a report may be known, from the surest on. */
enum { EXACT, NO_DATABASE, ANY_CASE, ANY_CASE_NO_DATABASE, OTHER_DATABASE, READINGS };

static const dl_entry *reading(const dl_schema *schema, int how, dl_str database, dl_str table)
{
    if (how == NO_DATABASE || how == ANY_CASE_NO_DATABASE)
        database = DL_NULL;
    if (how <= NO_DATABASE)
        return get(&schema->exact, exact_hash(database, table));
    if (how != OTHER_DATABASE)
        return get_folded(schema, database, table);
    bool known = database.size > 0 && dl_map_get(&schema->databases, folded_hash(database, 0));
    return known ? NULL : get(&schema->by_name, folded_hash(table, 0));
}

typedef struct {
    const dl_table *table;
    dl_foreign_keys keys_from, keys_to;
} knowledge;

/* A server can tell the keys of a table whose definition only a file has. */
static knowledge look_up(const dl_schema *schema, dl_str database, dl_str table)
{
    knowledge known = {0};
    if (schema == NULL || schema->exact.count == 0)
        return known;
    for (int how = EXACT; how < READINGS && known.table == NULL; how++) {
        const dl_entry *entry = reading(schema, how, database, table);
        if (entry == NULL)
            continue;
        known.table = entry->defined ? &entry->table : NULL;
        if (known.keys_from.count == 0)
            known.keys_from = entry->keys_from;
        if (known.keys_to.count == 0)
            known.keys_to = entry->keys_to;
    }
    return known;
}

const dl_table *dl_schema_table(const dl_schema *schema, dl_str database, dl_str table)
{
    return look_up(schema, database, table).table;
}

dl_foreign_keys dl_schema_keys_to(const dl_schema *schema, dl_str database, dl_str parent)
{
    return look_up(schema, database, parent).keys_to;
}

dl_foreign_keys dl_schema_keys_from(const dl_schema *schema, dl_str database, dl_str child)
{
    return look_up(schema, database, child).keys_from;
}
