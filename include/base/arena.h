/* arena.h: memory that is released all at once, and lists that live in it.
 * Allocation never fails: when memory runs out, the process says so and aborts. */
#ifndef DL_ARENA_H
#define DL_ARENA_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <sanitizer/asan_interface.h>

/* For what is small once its arguments are constants, which compilers do not foresee. */
#define DL_INLINE static inline __attribute__((always_inline))

/* A zeroed arena is empty and ready. */
typedef struct {
    struct dl_arena_block *blocks;
    char *next, *end;
} dl_arena;

/* realloc that cannot fail, for the little that outlives an arena. */
void *dl_realloc(void *memory, size_t size) __attribute__((returns_nonnull));

void dl_arena_grow(dl_arena *arena, size_t least) __attribute__((cold));

__attribute__((returns_nonnull)) DL_INLINE void *dl_alloc_uninitialised(dl_arena *arena,
                                                                        size_t size)
{
    size_t aligned = (size + sizeof(uint64_t) - 1) & ~(sizeof(uint64_t) - 1);
    if (aligned >= (uintptr_t)arena->end - (uintptr_t)arena->next)
        dl_arena_grow(arena, aligned);
    void *memory = arena->next;
    arena->next += aligned;
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    return memory;
}

/* Zeroed. */
DL_INLINE void *dl_alloc(dl_arena *arena, size_t size)
{
    return memset(dl_alloc_uninitialised(arena, size), 0, size);
}

#define DL_NEW(arena, type) ((type *)dl_alloc(arena, sizeof(type)))

/* Ends every allocation but keeps a block for reuse. */
void dl_arena_reset(dl_arena *arena);
void dl_arena_free(dl_arena *arena);

/* A growable array. A zeroed one is empty. A push can move the items. */
#define DL_LIST(type)                                                                              \
    struct {                                                                                       \
        __typeof__(type) *items;                                                                   \
        size_t count, capacity;                                                                    \
    }

/* Appends a zeroed item and gives its address. */
#define DL_PUSH(arena, list)                                                                       \
    ((list).items =                                                                                \
         dl_list_grow(arena, (list).items, (list).count, &(list).capacity, sizeof *(list).items),  \
     &(list).items[(list).count++])

#define DL_EACH(item, list)                                                                        \
    for (__typeof__ (&*(list).items)(item) = (list).items;                                         \
         (item) != NULL && (item) < (list).items + (list).count; (item)++)

#define DL_LAST(list) (&(list).items[(list).count - 1])
#define DL_COUNT(array) (sizeof(array) / sizeof *(array))

void *dl_list_move(dl_arena *arena, void *items, size_t count, size_t *capacity, size_t item_size)
    __attribute__((returns_nonnull));

DL_INLINE void *dl_list_grow(dl_arena *arena, void *items, size_t count, size_t *capacity,
                             size_t item_size)
{
    if (items == NULL)
        items = dl_alloc_uninitialised(arena, (*capacity = 2) * item_size);
    else if (count >= *capacity)
        items = dl_list_move(arena, items, count, capacity, item_size);
    memset((char *)items + count * item_size, 0, item_size);
    return items;
}

static inline size_t dl_min(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t dl_max(size_t a, size_t b)
{
    return a > b ? a : b;
}
#endif
