/* counts.h: how many deadlocks each thing occurs in, in bounded memory. Counts are exact until the
 * table is full. Then a newcomer displaces a rare neighbour (the Space-Saving method), so frequent
 * things stay, and a count is a lower bound. */
#ifndef DL_COUNTS_H
#define DL_COUNTS_H
#include "base/str.h"

typedef struct {
    uint64_t hash;
    uint32_t count;
    uint32_t weight;   /* the count, plus the weight of what it displaced */
    uint32_t deadlock; /* the last one that counted */
    uint32_t room;
    char *label;
    int64_t sum; /* for the caller; starts as DL_UNKNOWN */
} dl_entry;

/* Zeroed counts are empty. They live in the arena that they are given. */
typedef struct {
    dl_entry *slots;
    uint32_t capacity; /* 0 for no entry, and 1 for one */
    bool approximate;  /* something was displaced */
} dl_counts;

typedef DL_LIST(const dl_entry *) dl_entries;

/* Counts `hash` once for each `deadlock`, a rising number from 1. `limit`, a power of two, is the
 * most entries to make room for. Sets `added` for an entry that needs its label. The entry is valid
 * until the next call. */
dl_entry *dl_counts_add(dl_arena *arena, dl_counts *counts, size_t limit, uint64_t hash,
                        uint32_t deadlock, bool *added);

/* A label is some texts, any of which may be DL_NULL. They are copied. */
void dl_entry_label(dl_arena *arena, dl_entry *entry, const dl_str *parts, size_t count);
dl_str dl_entry_part(const dl_entry *entry, size_t position);

/* The `most` largest entries, largest first. */
dl_entries dl_counts_top(dl_arena *arena, const dl_counts *counts, size_t most);
bool dl_any_approximate(const dl_counts *counts, size_t count);
#endif
