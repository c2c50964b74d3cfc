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

/* Whether the eight bytes from `bytes` on are all plain. */
static inline bool dl_are_plain(const char *bytes)
{
    const uint64_t ones = UINT64_MAX / 255;
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    uint64_t quotes = word ^ ones * '"', backslashes = word ^ ones * '\\';
    return ((word | (word + ones) | (word - ones * ' ') | (quotes - ones) | (backslashes - ones)) &
            ones * 0x80) == 0;
}

/* How many bytes at the start are plain. */
static inline size_t dl_plain_length(dl_str text)
{
    size_t at = 0;
    while (at + 8 <= text.size && dl_are_plain(text.data + at))
        at += 8;
    if (text.size >= 8 && at + 8 > text.size && dl_are_plain(text.data + text.size - 8))
        return text.size;
    while (at < text.size && dl_is_plain((uint8_t)text.data[at]))
        at++;
    return at;
}
#endif
