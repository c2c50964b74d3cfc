/* Which foreign keys can have taken a lock. */
#include "cycle.h"

/* A check uses the index that starts with the key's columns. An unknown index may be that one. */
static bool starts_with(const dl_index *index, dl_strs columns)
{
    if (index == NULL || columns.count == 0)
        return true;
    const dl_column *first = index->parts.count > 0 ? index->parts.items[0].column : NULL;
    return first != NULL && dl_equal_fold(first->name, columns.items[0]);
}

static bool assigns_any(const dl_statement *statement, dl_strs columns)
{
    DL_EACH (column, columns)
        if (dl_assigned(statement, NULL, *column).data != NULL)
            return true;
    return false;
}

static bool checks_parent(const dl_statement *writer, const dl_foreign_key *key)
{
    return dl_statement_targets(writer, key->child_table) &&
           (writer->verb == DL_INSERT ||
            (writer->verb == DL_UPDATE && assigns_any(writer, key->child_columns)));
}

static bool checks_children(const dl_statement *writer, const dl_foreign_key *key)
{
    return dl_statement_targets(writer, key->parent_table) &&
           (writer->verb == DL_DELETE ||
            (writer->verb == DL_UPDATE && assigns_any(writer, key->parent_columns)));
}

/* A parent is only ever locked in shared mode; a cascade also locks children exclusively. */
static bool locks_children(const dl_foreign_key *key, const dl_lock *lock, const dl_index *index)
{
    return lock->mode == DL_MODE_S ? starts_with(index, key->child_columns)
                                   : key->delete_cascades || key->update_cascades;
}

dl_foreign_keys dl_keys_locking(const dl_cycle *cycle, const dl_lock *lock,
                                const dl_statement *writer)
{
    dl_foreign_keys found = {0};
    if (cycle->schema == NULL)
        return found;
    const dl_index *index = dl_locked_index(cycle, lock);
    dl_foreign_keys to = dl_schema_keys_to(cycle->schema, lock->schema, lock->table);
    dl_foreign_keys from = dl_schema_keys_from(cycle->schema, lock->schema, lock->table);
    DL_EACH (key, to)
        if (lock->mode != DL_MODE_X && starts_with(index, (*key)->parent_columns) &&
            (writer == NULL || checks_parent(writer, *key)))
            *DL_PUSH(cycle->arena, found) = *key;
    /* A shared lock on a child's own row is most unlikely to be its parent's doing. */
    if (writer == NULL && lock->mode == DL_MODE_S && lock->scope == DL_SCOPE_RECORD &&
        dl_is_clustered(cycle, lock))
        return found;
    DL_EACH (key, from)
        if (locks_children(*key, lock, index) && (writer == NULL || checks_children(writer, *key)))
            *DL_PUSH(cycle->arena, found) = *key;
    return found;
}
