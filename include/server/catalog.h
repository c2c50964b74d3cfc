/* catalog.h: the definitions of just those tables that a deadlock involves, from a live server. */
#ifndef DL_CATALOG_H
#define DL_CATALOG_H
#include "base/map.h"
#include "model/deadlock.h"
#include "schema/schema.h"
#include "server/connection.h"

/* `dl_catalog catalog = {schema};` adds to `schema`, whose own tables win over the server's.
 * It asks for each table once, so a long run starts a new catalog and schema now and then. */
typedef struct {
    dl_schema *schema;
    dl_map asked;
} dl_catalog;

/* Loads the deadlock's tables, and the foreign keys to and from them. It does not fail: the
 * deadlock's notes say what could not be loaded, and which GRANT would add it. */
void dl_catalog_load(dl_catalog *catalog, dl_connection *connection, dl_arena *arena,
                     dl_deadlock *deadlock);
/* The same for the one table of a lock, without foreign keys to it. */
void dl_catalog_load_table(dl_catalog *catalog, dl_connection *connection, dl_arena *arena,
                           const dl_lock *lock, dl_strs *notes);
/* It leaves the schema. */
void dl_catalog_free(dl_catalog *catalog);
#endif
