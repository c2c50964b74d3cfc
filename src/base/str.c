#include "base/str.h"

#include "base/buf.h"

#include <unistr.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

bool dl_equal_fold(dl_str a, dl_str b)
{
    if (a.size != b.size)
        return false;
    for (size_t i = 0; i < a.size; i++)
        if (dl_lower(a.data[i]) != dl_lower(b.data[i]))
            return false;
    return true;
}

int dl_compare(dl_str a, dl_str b)
{
    size_t shared = dl_min(a.size, b.size);
    int order = shared > 0 ? memcmp(a.data, b.data, shared) : 0;
    return order != 0 ? order : (a.size > b.size) - (a.size < b.size);
}

bool dl_contains(dl_str text, dl_str part)
{
    return text.size > 0 && memmem(text.data, text.size, part.data, part.size) != NULL;
}

dl_str dl_trim(dl_str text)
{
    while (text.size > 0 && dl_is_space(text.data[0]))
        text = dl_after(text, 1);
    while (text.size > 0 && dl_is_space(text.data[text.size - 1]))
        text.size--;
    return text;
}

dl_str dl_squeeze(dl_arena *arena, dl_str text)
{
    text = dl_trim(text);
    uint8_t loose = 0; /* with no early exit, the loop is vectorised */
    for (size_t at = 1; at < text.size; at++)
        loose |= (uint8_t)text.data[at] < (uint8_t)(' ' + (text.data[at - 1] == ' '));
    if (!loose)
        return text;
    dl_buf out = {arena};
    for (size_t at = 0; at < text.size; at++)
        if (!dl_is_space(text.data[at]))
            dl_add_char(&out, text.data[at]);
        else if (!dl_is_space(text.data[at - 1]))
            dl_add_char(&out, ' ');
    return dl_text(&out);
}

size_t dl_index_of(dl_str text, char c, size_t at)
{
    const char *found = at < text.size ? memchr(text.data + at, c, text.size - at) : NULL;
    return found ? (size_t)(found - text.data) : text.size;
}

size_t dl_line_end(dl_str text, size_t at)
{
    return dl_index_of(text, '\n', at);
}

size_t dl_line_start(dl_str text, size_t at)
{
    const char *newline = at > 0 ? memrchr(text.data, '\n', at) : NULL;
    return newline ? (size_t)(newline - text.data) + 1 : 0;
}

size_t dl_count_newlines(dl_str text)
{
    /* A one-byte counter over a fixed block is the shape that compilers vectorise well. */
    enum { BLOCK = 224 };
    size_t total = 0, at = 0;
    for (; at + BLOCK <= text.size; at += BLOCK) {
        uint8_t count = 0;
        for (size_t i = 0; i < BLOCK; i++)
            count += text.data[at + i] == '\n';
        total += count;
    }
    for (; at < text.size; at++)
        total += text.data[at] == '\n';
    return total;
}

uint64_t dl_hash(dl_str text, uint64_t seed)
{
    return XXH3_64bits_withSeed(text.size > 0 ? text.data : "", text.size, seed);
}

dl_str dl_copy(dl_arena *arena, dl_str text)
{
    if (text.data == NULL)
        return text;
    char *copy = memcpy(dl_alloc_uninitialised(arena, text.size + 1), text.data, text.size);
    copy[text.size] = '\0';
    return (dl_str){copy, text.size};
}

dl_str dl_format(dl_arena *arena, const char *format, ...)
{
    dl_buf out = {arena};
    va_list values;
    va_start(values, format);
    dl_add_vformat(&out, format, values);
    va_end(values);
    return dl_text(&out);
}

dl_str dl_valid_utf8(dl_arena *arena, dl_str text)
{
    dl_buf out = {arena};
    const uint8_t *bad;
    while (text.size > 0 && (bad = u8_check((const uint8_t *)text.data, text.size)) != NULL) {
        size_t good = (size_t)((const char *)bad - text.data);
        ucs4_t ignored;
        dl_add(&out, dl_slice(text, 0, good));
        dl_add(&out, DL_S("\xEF\xBF\xBD"));
        text = dl_after(text, good + (size_t)u8_mbtouc(&ignored, bad, text.size - good));
    }
    if (out.size == 0)
        return text;
    dl_add(&out, text);
    return dl_text(&out);
}
