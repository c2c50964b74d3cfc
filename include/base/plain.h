/* plain.h: text that needs no escape, checked a vector at a time. */
#ifndef DL_PLAIN_H
#define DL_PLAIN_H
#include "base/str.h"

/* Printable ASCII that needs no escape in JSON or on a terminal. */
static inline bool dl_is_plain(uint8_t c)
{
    return c >= ' ' && c <= '~' && c != '"' && c != '\\';
}

typedef uint64_t dl_words __attribute__((vector_size(16)));
typedef uint8_t dl_unsigned_bytes __attribute__((vector_size(16)));
typedef int8_t dl_bytes __attribute__((vector_size(16)));

/* Zero where the byte is plain. */
DL_INLINE dl_words dl_odd_bytes(dl_words block)
{
    dl_bytes all = (dl_bytes)block;
    dl_bytes next = (dl_bytes)((dl_unsigned_bytes)block + 1); /* negative from DEL on */
    return (dl_words)((next <= ' ') | (all == '"') | (all == '\\'));
}

/* The first and the last `size` bytes of a text, 8 at most of each, filled up with spaces. */
DL_INLINE dl_words dl_both_ends(dl_str text, size_t size)
{
    uint64_t first = UINT64_MAX / 255 * ' ', last = first;
    memcpy(&first, text.data, size);
    memcpy(&last, text.data + text.size - size, size);
    return (dl_words){first, last};
}

DL_INLINE dl_words dl_copy_ends(char *to, dl_str text, size_t size)
{
    memcpy(to, text.data, size);
    memcpy(to + text.size - size, text.data + text.size - size, size);
    return dl_odd_bytes(dl_both_ends(text, size));
}

DL_INLINE dl_words dl_copy_block(char *to, const char *from)
{
    dl_words block;
    memcpy(&block, from, sizeof block);
    memcpy(to, &block, sizeof block);
    return dl_odd_bytes(block);
}

/* Copies a text, and gives whether all of it is plain. The last block overlaps those before it. */
DL_INLINE bool dl_copy_plain(char *to, dl_str text)
{
    dl_words odd = {0};
    if (text.size > 16) {
        odd = dl_copy_block(to + text.size - 16, text.data + text.size - 16);
        for (size_t at = 0; at < text.size - 16; at += 16)
            odd |= dl_copy_block(to + at, text.data + at);
    } else if (text.size >= 8) {
        odd = dl_copy_ends(to, text, 8);
    } else if (text.size >= 4) {
        odd = dl_copy_ends(to, text, 4);
    } else {
        for (size_t at = 0; at < text.size; at++)
            odd[0] |= !dl_is_plain((uint8_t)(to[at] = text.data[at]));
    }
    return (odd[0] | odd[1]) == 0;
}

DL_INLINE bool dl_ends_are_plain(dl_str text, size_t size)
{
    dl_words odd = dl_odd_bytes(dl_both_ends(text, size));
    return (odd[0] | odd[1]) == 0;
}

/* How many bytes at the start are plain. The last block overlaps those before it. */
static inline size_t dl_plain_length(dl_str text)
{
    size_t at = 0;
    if (text.data == NULL)
        return 0;
    for (; at + 16 < text.size; at += 16)
        if (!dl_ends_are_plain(dl_slice(text, at, at + 16), 8))
            break;
    if (text.size >= 4 && at + 16 >= text.size) {
        dl_str last = dl_after(text, text.size - dl_min(text.size, 16));
        if (text.size >= 8 ? dl_ends_are_plain(last, 8) : dl_ends_are_plain(last, 4))
            return text.size;
    }
    while (at < text.size && dl_is_plain((uint8_t)text.data[at]))
        at++;
    return at;
}
#endif
