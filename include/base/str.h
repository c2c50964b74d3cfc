/* str.h: a run of bytes with a length. It owns nothing and need not end in NUL.
 * `data` is NULL where the input does not say, which differs from an empty text. */
#ifndef DL_STR_H
#define DL_STR_H
#include "base/arena.h"

#include <string.h>

typedef struct {
    const char *data;
    size_t size;
} dl_str;

typedef DL_LIST(dl_str) dl_strs;

/* A number that the input does not give. */
enum { DL_UNKNOWN = -1 };

#define DL_NULL ((dl_str){NULL, 0})
#define DL_S(literal) ((dl_str){"" literal, sizeof(literal) - 1})
/* The two arguments of a "%.*s". */
#define DL_F(text) (int)(text).size, (text).data ? (text).data : ""

/* NULL gives DL_NULL. */
static inline dl_str dl_cstr(const char *text)
{
    return (dl_str){text, text ? strlen(text) : 0};
}

static inline dl_str dl_slice(dl_str text, size_t from, size_t to)
{
    return text.data ? (dl_str){text.data + from, to - from} : text;
}

static inline dl_str dl_after(dl_str text, size_t from)
{
    return dl_slice(text, from, text.size);
}

static inline bool dl_equal(dl_str a, dl_str b)
{
    return a.size == b.size &&
           (a.size == 0 || a.data == b.data || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool dl_starts(dl_str text, dl_str start)
{
    return text.size >= start.size && dl_equal(dl_slice(text, 0, start.size), start);
}

static inline bool dl_ends(dl_str text, dl_str end)
{
    return text.size >= end.size && dl_equal(dl_after(text, text.size - end.size), end);
}

static inline bool dl_is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline bool dl_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline char dl_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}

/* The index of the first byte from `at` on that is not white space, or the size of the text. */
static inline size_t dl_skip_space(dl_str text, size_t at)
{
    while (at < text.size && dl_is_space(text.data[at]))
        at++;
    return at;
}

/* Ignores the case of ASCII letters. */
bool dl_equal_fold(dl_str a, dl_str b);
int dl_compare(dl_str a, dl_str b);
bool dl_contains(dl_str text, dl_str part);
dl_str dl_trim(dl_str text);
/* Trimmed, with one space for each run of white space. It is a copy only where it must be. */
dl_str dl_squeeze(dl_arena *arena, dl_str text);

/* The index of the first `c` from `at` on, or the size of the text. */
size_t dl_index_of(dl_str text, char c, size_t at);
/* The index of the newline that ends the line at `at`, or the size of the text. */
size_t dl_line_end(dl_str text, size_t at);
size_t dl_line_start(dl_str text, size_t at);
size_t dl_count_newlines(dl_str text);

/* The value of a run of decimal digits; DL_UNKNOWN for anything else, or past 18 digits. */
DL_INLINE int64_t dl_number(dl_str digits)
{
    if (digits.size == 0 || digits.size > 18)
        return DL_UNKNOWN;
    int64_t value = 0;
#pragma GCC unroll 1
    for (size_t i = 0; i < digits.size; i++) {
        unsigned digit = (uint8_t)digits.data[i] - (unsigned)'0';
        if (digit > 9)
            return DL_UNKNOWN;
        value = value * 10 + digit;
    }
    return value;
}

uint64_t dl_hash(dl_str text, uint64_t seed);

/* Both results end in a NUL that `size` does not count. DL_NULL copies to DL_NULL. */
dl_str dl_copy(dl_arena *arena, dl_str text);
dl_str dl_format(dl_arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The same text, or a copy with U+FFFD in place of whatever is not UTF-8. */
dl_str dl_valid_utf8(dl_arena *arena, dl_str text);
#endif
