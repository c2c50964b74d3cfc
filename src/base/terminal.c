#include "base/terminal.h"

#include "base/plain.h"

#include <unistr.h>

static bool is_harmless(char c)
{
    return (c >= ' ' && c <= '~') || c == '\n' || c == '\t';
}

static size_t harmless_length(dl_str text)
{
    size_t size = dl_plain_length(text);
    while (size < text.size && is_harmless(text.data[size]))
        size += 1 + dl_plain_length(dl_after(text, size + 1));
    return size;
}

static bool reorders(ucs4_t c)
{
    return (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
}

void dl_add_printable(dl_buf *out, dl_str text)
{
    while (text.size > 0) {
        size_t size = harmless_length(text);
        dl_add(out, dl_slice(text, 0, size));
        text = dl_after(text, size);
        if (text.size == 0)
            return;
        ucs4_t c;
        int length = u8_mbtoucr(&c, (const uint8_t *)text.data, text.size);
        size = length > 0 ? (size_t)length : 1;
        if (length <= 0 || c < 0x80)
            dl_add_format(out, "\\x%02x", (unsigned char)text.data[0]);
        else if (c < 0xA0 || reorders(c))
            dl_add_format(out, "\\u%04x", (unsigned)c);
        else
            dl_add(out, dl_slice(text, 0, size));
        text = dl_after(text, size);
    }
}
