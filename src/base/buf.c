#include "base/buf.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistr.h>

void dl_buf_grow(dl_buf *out, size_t least)
{
    out->capacity = dl_max(dl_max(out->capacity * 2, 128), least);
    if (out->arena == NULL) {
        out->data = dl_realloc(out->data, out->capacity);
        return;
    }
    char *moved = dl_alloc_uninitialised(out->arena, out->capacity);
    out->data = out->data ? memcpy(moved, out->data, out->size) : moved;
}

void dl_add_code_point(dl_buf *out, uint32_t code)
{
    enum { LONGEST = 4, REPLACEMENT = 0xFFFD };
    uint8_t *end = (uint8_t *)dl_reserve(out, LONGEST);
    int size = u8_uctomb(end, code, LONGEST);
    out->size += (size_t)(size > 0 ? size : u8_uctomb(end, REPLACEMENT, LONGEST));
}

char *dl_digits(char *end, int64_t value)
{
    uint64_t rest = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    do {
        *--end = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest > 0);
    if (value < 0)
        *--end = '-';
    return end;
}

void dl_add_int(dl_buf *out, int64_t value)
{
    char room[DL_MOST_DIGITS], *end = room + sizeof room;
    for (const char *digit = dl_digits(end, value); digit < end; digit++)
        dl_add_char(out, *digit);
}

void dl_add_hex64(dl_buf *out, uint64_t value)
{
    char *digits = dl_reserve(out, 16);
    for (int i = 15; i >= 0; i--, value >>= 4)
        digits[i] = "0123456789abcdef"[value & 15];
    out->size += 16;
}

void dl_add_vformat(dl_buf *out, const char *format, va_list values)
{
    va_list again;
    va_copy(again, values);
    char *end = dl_reserve(out, 0);
    size_t room = out->capacity - out->size;
    int size = vsnprintf(end, room, format, values);
    if (size > 0 && (size_t)size >= room)
        vsnprintf(dl_reserve(out, (size_t)size), (size_t)size + 1, format, again);
    out->size += size > 0 ? (size_t)size : 0;
    va_end(again);
}

void dl_add_format(dl_buf *out, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    dl_add_vformat(out, format, values);
    va_end(values);
}

dl_str dl_text(dl_buf *out)
{
    *dl_reserve(out, 0) = '\0';
    return (dl_str){out->data, out->size};
}

void dl_buf_free(dl_buf *out)
{
    if (out->arena == NULL)
        free(out->data);
    *out = (dl_buf){out->arena};
}
