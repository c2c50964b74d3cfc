#include "group/counts.h"

#include <stdlib.h>

/* A hash belongs to one set of this many slots, which bounds the work of every count. */
enum { SET = 8 };
static const uint32_t NULL_PART = UINT32_MAX;

/* The slot that has `hash`, or else the lightest of its set. A free slot weighs nothing. */
static dl_entry *slot_for(const dl_counts *counts, uint64_t hash)
{
    dl_entry *set = counts->slots + (hash & (counts->capacity - 1) & ~(uint64_t)(SET - 1));
    dl_entry *lightest = set;
    for (dl_entry *slot = set; slot < set + dl_min(counts->capacity, SET); slot++) {
        if (slot->hash == hash || slot->weight == 0)
            return slot;
        if (slot->weight < lightest->weight)
            lightest = slot;
    }
    return lightest;
}

/* Doubling splits each set in two, so everything finds a free slot. */
static __attribute__((noinline)) void grow(dl_arena *arena, dl_counts *counts)
{
    dl_counts old = *counts;
    counts->capacity = old.capacity > 0 ? old.capacity * 2 : 1;
    counts->slots = dl_alloc(arena, counts->capacity * sizeof *counts->slots);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].weight > 0)
            *slot_for(counts, old.slots[i].hash) = old.slots[i];
}

dl_entry *dl_counts_add(dl_arena *arena, dl_counts *counts, size_t limit, uint64_t hash,
                        uint32_t deadlock, bool *added)
{
    if (counts->capacity == 0)
        grow(arena, counts);
    dl_entry *entry = slot_for(counts, hash);
    while (entry->hash != hash && entry->weight > 0 && counts->capacity < limit) {
        grow(arena, counts);
        entry = slot_for(counts, hash);
    }
    *added = entry->hash != hash || entry->weight == 0;
    if (*added) {
        counts->approximate |= entry->weight > 0;
        *entry = (dl_entry){hash, 0, entry->weight, 0, entry->room, entry->label, DL_UNKNOWN};
    }
    entry->count += entry->deadlock != deadlock;
    entry->weight += entry->deadlock != deadlock;
    entry->deadlock = deadlock;
    return entry;
}

/* Each part is its size, then its bytes. A slot reuses its room, so displacing takes no memory. */
void dl_entry_label(dl_arena *arena, dl_entry *entry, const dl_str *parts, size_t count)
{
    size_t needed = 0;
    for (size_t i = 0; i < count; i++)
        needed += sizeof(uint32_t) + parts[i].size;
    if (entry->label == NULL || needed > entry->room) {
        entry->room = (uint32_t)dl_max(needed, (size_t)entry->room * 2);
        entry->label = dl_alloc_uninitialised(arena, entry->room);
    }
    char *at = entry->label;
    for (size_t i = 0; i < count; i++) {
        uint32_t size = parts[i].data ? (uint32_t)parts[i].size : NULL_PART;
        at = mempcpy(at, &size, sizeof size);
        if (parts[i].data != NULL)
            at = mempcpy(at, parts[i].data, size);
    }
}

dl_str dl_entry_part(const dl_entry *entry, size_t position)
{
    for (const char *at = entry->label;; position--) {
        uint32_t size;
        memcpy(&size, at, sizeof size);
        dl_str part = size == NULL_PART ? DL_NULL : (dl_str){at + sizeof size, size};
        if (position == 0)
            return part;
        at += sizeof size + part.size;
    }
}

static int by_count(const void *left, const void *right)
{
    const dl_entry *a = *(const dl_entry *const *)left, *b = *(const dl_entry *const *)right;
    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    int order = dl_compare(dl_entry_part(a, 0), dl_entry_part(b, 0));
    return order != 0 ? order : (a->hash > b->hash) - (a->hash < b->hash);
}

dl_entries dl_counts_top(dl_arena *arena, const dl_counts *counts, size_t most)
{
    dl_entries top = {0};
    for (size_t i = 0; i < counts->capacity; i++)
        if (counts->slots[i].weight > 0)
            *DL_PUSH(arena, top) = &counts->slots[i];
    if (top.count > 1)
        qsort(top.items, top.count, sizeof *top.items, by_count);
    top.count = dl_min(top.count, most);
    return top;
}

bool dl_any_approximate(const dl_counts *counts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (counts[i].approximate)
            return true;
    return false;
}
