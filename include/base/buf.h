/* buf.h: text under construction. `dl_buf out = {arena};` lives as long as that arena.
 * With a NULL arena it is on the heap, and needs dl_buf_free. */
#ifndef DL_BUF_H
#define DL_BUF_H
#include "base/str.h"

#include <stdarg.h>

typedef struct {
    dl_arena *arena;
    char *data;
    size_t size, capacity;
} dl_buf;

void dl_buf_grow(dl_buf *out, size_t least) __attribute__((noinline));

/* Makes room for `more` bytes and a NUL, and gives the end of the text. `size` is unchanged. */
static inline char *dl_reserve(dl_buf *out, size_t more)
{
    if (out->data == NULL || out->size + more >= out->capacity)
        dl_buf_grow(out, out->size + more + 1);
    return out->data + out->size;
}

/* These are inline because most of what they add is a constant of a few bytes. */
DL_INLINE void dl_add(dl_buf *out, dl_str text)
{
    if (text.size == 0)
        return;
    memcpy(dl_reserve(out, text.size), text.data, text.size);
    out->size += text.size;
}

DL_INLINE void dl_add_cstr(dl_buf *out, const char *text)
{
    dl_add(out, dl_cstr(text));
}

static inline void dl_add_char(dl_buf *out, char c)
{
    *dl_reserve(out, 1) = c;
    out->size++;
}

static inline void dl_add_repeat(dl_buf *out, char c, size_t count)
{
    if (count == 0)
        return;
    memset(dl_reserve(out, count), c, count);
    out->size += count;
}

/* As UTF-8; U+FFFD for what is no character. */
void dl_add_code_point(dl_buf *out, uint32_t code);
void dl_add_int(dl_buf *out, int64_t value);
/* Writes a number so that it ends just before `end`, and gives its start. */
enum { DL_MOST_DIGITS = 20 };
char *dl_digits(char *end, int64_t value);
/* Sixteen lower-case digits. */
void dl_add_hex64(dl_buf *out, uint64_t value);
void dl_add_format(dl_buf *out, const char *format, ...) __attribute__((format(printf, 2, 3)));
void dl_add_vformat(dl_buf *out, const char *format, va_list values)
    __attribute__((format(printf, 2, 0)));

/* The text so far, followed by a NUL. It is valid until the next addition. */
dl_str dl_text(dl_buf *out);
void dl_buf_free(dl_buf *out);
#endif
