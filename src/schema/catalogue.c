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

static uint64_t pair(uint64_t database, uint64_t table)
{
    return database * 31 + table;
}

static uint64_t exact_hash(dl_str database, dl_str table)
{
    return pair(dl_hash(database, 0), dl_hash(table, 0));
}

static uint64_t folded_hash(dl_str name)
{
    char lower[256]; /* a name has at most 64 characters */
    size_t size = dl_min(name.size, sizeof lower);
    for (size_t i = 0; i < size; i++)
        lower[i] = dl_lower(name.data[i]);
    return dl_hash((dl_str){lower, size}, 0);
}

static dl_entry *get(const dl_map *map, uint64_t key)
{
    dl_entry **entry = dl_map_get(map, key);
    return entry ? *entry : NULL;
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
        uint64_t key = pair(folded_hash(name.database), folded_hash(name.table));
        put_unless_taken(&schema->folded, key, entry);
        put_unless_taken(&schema->by_name, folded_hash(name.table), entry);
    }
    return entry;
}

dl_entry *dl_catalogue_mention(dl_schema *schema, dl_table_name name)
{
    uint64_t key = pair(folded_hash(name.database), folded_hash(name.table));
    dl_entry *entry = name.exact ? NULL : get(&schema->folded, key);
    return entry != NULL && entry->defined ? entry : dl_catalogue_entry(schema, name);
}

void dl_catalogue_touch(dl_schema *schema, dl_entry *entry)
{
    if (!entry->changed)
        *DL_PUSH(&schema->arena, schema->changed) = entry;
    entry->changed = entry->defined = true;
    dl_map_put(&schema->databases, folded_hash(entry->table.schema), NULL);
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

/* A name that the server made up follows its table's. */
static void move_key(dl_schema *schema, dl_foreign_key *key, dl_entry *child)
{
    dl_str suffix = dl_after(key->name, dl_min(key->child_table.size, key->name.size));
    if (dl_starts(key->name, key->child_table) && dl_starts(suffix, DL_S("_ibfk_")))
        key->name = dl_format(&schema->arena, "%.*s%.*s", DL_F(child->table.name), DL_F(suffix));
    set_child(schema, key, child);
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
        move_key(schema, (dl_foreign_key *)*key, to);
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

typedef struct {
    const dl_table *table;
    const dl_entry *child, *parent; /* the entries that have its foreign keys */
} knowledge;

/* A server can tell the keys of a table that only a file defines. True once it is defined. */
static bool learn(knowledge *known, const dl_entry *entry)
{
    if (entry == NULL)
        return false;
    if (known->child == NULL && entry->keys_from.count > 0)
        known->child = entry;
    if (known->parent == NULL && entry->keys_to.count > 0)
        known->parent = entry;
    known->table = entry->defined ? &entry->table : NULL;
    return entry->defined;
}

/* Tries each name under which a table of a report may be known, from the surest on. */
static knowledge look_up(const dl_schema *schema, dl_str database, dl_str table)
{
    knowledge known = {0};
    if (schema == NULL || schema->exact.count == 0)
        return known;
    uint64_t name = dl_hash(table, 0), none = dl_hash(DL_NULL, 0);
    if (learn(&known, get(&schema->exact, pair(dl_hash(database, 0), name))) ||
        learn(&known, get(&schema->exact, pair(none, name))))
        return known;
    name = folded_hash(table);
    dl_entry *const *anywhere = dl_map_get(&schema->by_name, name);
    if (anywhere == NULL)
        return known;
    uint64_t folded = folded_hash(database);
    if (!learn(&known, get(&schema->folded, pair(folded, name))) &&
        !learn(&known, get(&schema->folded, pair(none, name))) &&
        (database.size == 0 || dl_map_get(&schema->databases, folded) == NULL))
        learn(&known, *anywhere);
    return known;
}

const dl_table *dl_schema_table(const dl_schema *schema, dl_str database, dl_str table)
{
    return look_up(schema, database, table).table;
}

dl_foreign_keys dl_schema_keys_to(const dl_schema *schema, dl_str database, dl_str parent)
{
    const dl_entry *entry = look_up(schema, database, parent).parent;
    return entry ? entry->keys_to : (dl_foreign_keys){0};
}

dl_foreign_keys dl_schema_keys_from(const dl_schema *schema, dl_str database, dl_str child)
{
    const dl_entry *entry = look_up(schema, database, child).child;
    return entry ? entry->keys_from : (dl_foreign_keys){0};
}
