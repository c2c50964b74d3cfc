#include "base/arena.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_BLOCK = 32 * 1024, LARGEST_BLOCK = 2 * 1024 * 1024 };

struct dl_arena_block {
    struct dl_arena_block *older;
    size_t size;
    alignas(max_align_t) char bytes[];
};

void *dl_realloc(void *memory, size_t size)
{
    void *moved = realloc(memory, dl_max(size, 1));
    if (moved == NULL) {
        fputs("deadlens: out of memory\n", stderr);
        abort();
    }
    return moved;
}

/* Unused bytes are poisoned, so AddressSanitizer sees overruns inside a block. */
static void start_block(dl_arena *arena, struct dl_arena_block *block)
{
    arena->blocks = block;
    arena->next = block->bytes;
    arena->end = block->bytes + block->size;
    ASAN_POISON_MEMORY_REGION(block->bytes, block->size);
}

void dl_arena_grow(dl_arena *arena, size_t least)
{
    size_t size = arena->blocks ? dl_min(arena->blocks->size * 2, LARGEST_BLOCK) : FIRST_BLOCK;
    size = dl_max(size, least);
    struct dl_arena_block *block = dl_realloc(NULL, sizeof *block + size);
    *block = (struct dl_arena_block){arena->blocks, size};
    start_block(arena, block);
}

static void free_blocks(struct dl_arena_block *block)
{
    while (block != NULL) {
        struct dl_arena_block *older = block->older;
        free(block);
        block = older;
    }
}

void dl_arena_reset(dl_arena *arena)
{
    if (arena->blocks == NULL)
        return;
    free_blocks(arena->blocks->older);
    arena->blocks->older = NULL;
    start_block(arena, arena->blocks);
}

void dl_arena_free(dl_arena *arena)
{
    free_blocks(arena->blocks);
    *arena = (dl_arena){0};
}

void *dl_list_move(dl_arena *arena, void *items, size_t count, size_t *capacity, size_t item_size)
{
    *capacity = dl_max(count * 2, 2);
    void *moved = dl_alloc_uninitialised(arena, *capacity * item_size);
    return count > 0 ? memcpy(moved, items, count * item_size) : moved;
}
