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

static inline bool dl_is_plain(uint8_t c)
{
    return c >= ' ' && c <= '~' && c != '"' && c != '\\';
}

/* How many bytes at the start are printable ASCII other than the quote and the backslash, and so
 * need no escape in JSON or on a terminal. It tests eight bytes at a time. */
static inline size_t dl_plain_length(dl_str text)
{
    const uint64_t ones = UINT64_MAX / 255;
    size_t at = 0;
    for (uint64_t word; at + sizeof word <= text.size; at += sizeof word) {
        memcpy(&word, text.data + at, sizeof word);
        uint64_t quotes = word ^ ones * '"', backslashes = word ^ ones * '\\';
        if (((word + ones) | (word - ones * ' ') | (quotes - ones) | (backslashes - ones) | word) &
            ones * 0x80)
            break;
    }
    while (at < text.size && dl_is_plain((uint8_t)text.data[at]))
        at++;
    return at;
}
#endif
