/* utf8.h: looking at text before it is cut or escaped. */
#ifndef DL_UTF8_H
#define DL_UTF8_H
#include "base/str.h"

/* The index at which the character that holds byte `at` starts. */
static inline size_t dl_character_start(dl_str text, size_t at)
{
    while (at > 0 && (text.data[at] & 0xC0) == 0x80)
        at--;
    return at;
}

/* Printable ASCII that needs no escape in JSON or on a terminal. */
static inline bool dl_is_plain(uint8_t c)
{
    return c >= ' ' && c <= '~' && c != '"' && c != '\\';
}

/* Whether the `size` bytes at `first` and those at `second` are all plain; 8 at most of each. */
static inline bool dl_are_plain(const char *first, const char *second, size_t size)
{
    typedef uint64_t words __attribute__((vector_size(16)));
    typedef int8_t bytes __attribute__((vector_size(16)));
    uint64_t low = UINT64_MAX / 255 * ' ', high = low;
    memcpy(&low, first, size);
    memcpy(&high, second, size);
    bytes all = (bytes)(words){low, high};
    words odd = (words)((all < ' ') | (all > '~') | (all == '"') | (all == '\\'));
    return (odd[0] | odd[1]) == 0;
}

/* How many bytes at the start are plain. The last block overlaps those before it. */
static inline size_t dl_plain_length(dl_str text)
{
    size_t at = 0;
    for (; at + 16 < text.size; at += 16)
        if (!dl_are_plain(text.data + at, text.data + at + 8, 8))
            break;
    if (text.size >= 4 && at + 16 >= text.size) {
        const char *end = text.data + text.size;
        if (text.size >= 8 ? dl_are_plain(end - dl_min(text.size, 16), end - 8, 8)
                           : dl_are_plain(text.data, end - 4, 4))
            return text.size;
    }
    while (at < text.size && dl_is_plain((uint8_t)text.data[at]))
        at++;
    return at;
}
#endif
