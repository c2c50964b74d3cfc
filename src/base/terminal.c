#include "base/terminal.h"

#include <unistr.h>

static bool is_plain(char c)
{
    return (c >= ' ' && c <= '~') || c == '\n' || c == '\t';
}

static bool reorders(ucs4_t c)
{
    return (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
}

void dl_add_printable(dl_buf *out, dl_str text)
{
    while (text.size > 0) {
        size_t size = 0;
        while (size < text.size && is_plain(text.data[size]))
            size++;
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
