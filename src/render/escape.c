#include "render/escape.h"

#include "base/terminal.h"

/* U+FFFE and U+FFFF are valid UTF-8, but XML forbids them. */
static bool starts_with_noncharacter(dl_str text)
{
    return dl_starts(text, DL_S("\xEF\xBF\xBE")) || dl_starts(text, DL_S("\xEF\xBF\xBF"));
}

void dl_add_replacing(dl_buf *out, dl_str text, dl_replacements replacements)
{
    size_t start = 0;
    for (size_t at = 0; at < text.size; at++) {
        unsigned char c = (unsigned char)text.data[at];
        bool noncharacter = c == 0xEF && starts_with_noncharacter(dl_after(text, at));
        if (!noncharacter && (c >= 128 || replacements[c] == NULL))
            continue;
        dl_add_printable(out, dl_slice(text, start, at));
        dl_add_cstr(out, noncharacter ? "\xEF\xBF\xBD" : replacements[c]);
        start = at + (noncharacter ? 3 : 1);
    }
    dl_add_printable(out, dl_after(text, start));
}

void dl_add_csv_cell(dl_buf *out, dl_str text)
{
    static dl_replacements quotes = {['"'] = "\"\"", ['\r'] = " "};
    dl_str visible = dl_trim(text);
    bool formula = visible.size > 0 && (visible.data != text.data || strchr("=+-@", *visible.data));
    if (text.size == 0)
        return;
    dl_add_cstr(out, formula ? "\"'" : "\"");
    dl_add_replacing(out, text, quotes);
    dl_add_char(out, '"');
}

void dl_add_xml(dl_buf *out, dl_str text)
{
    static dl_replacements entities = {
        ['&'] = "&amp;",  ['<'] = "&lt;",   ['>'] = "&gt;",
        ['"'] = "&quot;", ['\''] = "&#39;", ['\r'] = "",
    };
    dl_add_replacing(out, text, entities);
}
