#include "sql/lexer.h"

enum { TYPOGRAPHIC_QUOTE_BYTES = 3 };

static char unescaped(char c)
{
    static const char escapes[128] = {
        ['n'] = '\n', ['r'] = '\r', ['t'] = '\t', ['b'] = '\b', ['Z'] = '\x1A'};
    if (c == '0')
        return '\0';
    return (char)((uint8_t)c < sizeof escapes && escapes[(uint8_t)c] ? escapes[(uint8_t)c] : c);
}

static dl_str without_escapes(dl_arena *arena, dl_str text, char quote)
{
    bool backslashes = quote != '`' && memchr(text.data, '\\', text.size) != NULL;
    if (!backslashes && memchr(text.data, quote, text.size) == NULL)
        return text;
    dl_buf out = {arena};
    for (size_t at = 0; at < text.size; at++) {
        char c = text.data[at];
        if (at + 1 < text.size && (c == quote || (backslashes && c == '\\')))
            c = unescaped(text.data[++at]);
        dl_add_char(&out, c);
    }
    return dl_text(&out);
}

dl_str dl_sql_unescape(dl_arena *arena, dl_str text)
{
    return without_escapes(arena, text, '\\');
}

dl_str dl_sql_unquote(dl_arena *arena, dl_sql_token token)
{
    if (token.kind != DL_SQL_NAME && token.kind != DL_SQL_STRING)
        return token.text;
    dl_str text = token.text;
    if (text.data[0] == '\xE2')
        return dl_slice(text, TYPOGRAPHIC_QUOTE_BYTES,
                        text.size - (token.open ? 0 : TYPOGRAPHIC_QUOTE_BYTES));
    if (strchr("`'\"", text.data[0]) == NULL)
        text = dl_after(text, 1);
    return without_escapes(arena, dl_slice(text, 1, text.size - !token.open), text.data[0]);
}

void dl_sql_add_name(dl_buf *out, dl_str name)
{
    dl_add_char(out, '`');
    for (size_t at = 0; at < name.size; at++)
        dl_add_repeat(out, name.data[at], name.data[at] == '`' ? 2 : 1);
    dl_add_char(out, '`');
}

/* What a backslash means depends on the sql_mode, so a text with one is written in hex. */
void dl_sql_add_string(dl_buf *out, dl_str text)
{
    bool hex = dl_contains(text, DL_S("\\")) || dl_contains(text, DL_S("\0"));
    dl_add(out, hex ? DL_S("_utf8mb4 X'") : DL_S("'"));
    if (hex)
        dl_sql_add_hex(out, text);
    for (size_t at = 0; !hex && at < text.size; at++)
        dl_add_repeat(out, text.data[at], text.data[at] == '\'' ? 2 : 1);
    dl_add_char(out, '\'');
}

void dl_sql_add_hex(dl_buf *out, dl_str bytes)
{
    for (size_t at = 0; at < bytes.size; at++) {
        dl_add_char(out, "0123456789ABCDEF"[(uint8_t)bytes.data[at] >> 4]);
        dl_add_char(out, "0123456789ABCDEF"[bytes.data[at] & 15]);
    }
}
