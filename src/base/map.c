#include "base/map.h"

#include <stdlib.h>
#include <string.h>

/* A slot is its key and then its value. Key 0 marks a free slot. */
static size_t slot_words(const dl_map *map)
{
    return 1 + (map->value_size + sizeof(uint64_t) - 1) / sizeof(uint64_t);
}

static uint64_t nonzero(uint64_t key)
{
    return key != 0 ? key : UINT64_C(0x9E3779B97F4A7C15);
}

static uint64_t *slot_for(const dl_map *map, uint64_t key)
{
    for (size_t at = key;; at++) {
        uint64_t *slot = map->slots + (at & (map->capacity - 1)) * slot_words(map);
        if (*slot == key || *slot == 0)
            return slot;
    }
}

static void grow(dl_map *map)
{
    dl_map old = *map;
    size_t slot_size = slot_words(map) * sizeof(uint64_t);
    map->capacity = dl_max(old.capacity * 2, 16);
    map->slots = memset(dl_realloc(NULL, map->capacity * slot_size), 0, map->capacity * slot_size);
    for (size_t at = 0; at < old.capacity; at++) {
        const uint64_t *slot = old.slots + at * slot_words(map);
        if (*slot != 0)
            memcpy(slot_for(map, *slot), slot, slot_size);
    }
    free(old.slots);
}

void *dl_map_get(const dl_map *map, uint64_t key)
{
    uint64_t *slot = map->count > 0 ? slot_for(map, nonzero(key)) : NULL;
    return slot != NULL && *slot != 0 ? slot + 1 : NULL;
}

void *dl_map_put(dl_map *map, uint64_t key, bool *added)
{
    if (map->count * 4 >= map->capacity * 3)
        grow(map);
    uint64_t *slot = slot_for(map, nonzero(key));
    if (added != NULL)
        *added = *slot == 0;
    map->count += *slot == 0;
    *slot = nonzero(key);
    return slot + 1;
}

void dl_map_prefetch(const dl_map *map, uint64_t key)
{
    if (map->capacity > 0)
        __builtin_prefetch(map->slots + (key & (map->capacity - 1)) * slot_words(map));
}

void dl_map_free(dl_map *map)
{
    free(map->slots);
    *map = (dl_map){map->value_size};
}
