/* map.h: a table from a 64-bit hash to a value of fixed size. `dl_map map = {sizeof(value)};`
 * is empty; a size of 0 makes a set. Texts with one dl_hash count as one key. */
#ifndef DL_MAP_H
#define DL_MAP_H
#include "base/arena.h"

typedef struct {
    size_t value_size;
    size_t count, capacity;
    uint64_t *slots;
} dl_map;

/* A value is valid until the next dl_map_put. NULL when the key is absent. */
void *dl_map_get(const dl_map *map, uint64_t key);
/* Finds the value, or adds a zeroed one. `added` may be NULL. */
void *dl_map_put(dl_map *map, uint64_t key, bool *added) __attribute__((returns_nonnull));
/* Starts to fetch a key's slot from memory, for a dl_map_put soon after. */
void dl_map_prefetch(const dl_map *map, uint64_t key);
void dl_map_free(dl_map *map);
#endif
