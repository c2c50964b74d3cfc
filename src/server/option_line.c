#include "server/option_file.h"

#include "base/buf.h"

static bool is_quote(char c)
{
    return c == '\'' || c == '"';
}

static dl_str without_comment(dl_str line)
{
    char quote = 0;
    for (size_t i = 0; i < line.size; i++) {
        char c = line.data[i];
        if (quote != 0 && c == '\\')
            i++;
        else if (quote == 0 && c == '#')
            return dl_slice(line, 0, i);
        else if (quote == 0 && is_quote(c))
            quote = c;
        else if (c == quote)
            quote = 0;
    }
    return line;
}

/* A backslash before any other character stays, as in C:\mysql. */
static dl_str value_of(dl_arena *arena, dl_str text)
{
    static const char escapes[256] = {['n'] = '\n', ['t'] = '\t', ['r'] = '\r',  ['b'] = '\b',
                                      ['s'] = ' ',  ['"'] = '"',  ['\''] = '\'', ['\\'] = '\\'};
    if (text.size >= 2 && is_quote(text.data[0]) && text.data[text.size - 1] == text.data[0])
        text = dl_slice(text, 1, text.size - 1);
    dl_buf value = {arena};
    for (size_t i = 0; i < text.size; i++) {
        char c = text.data[i];
        if (c == '\\' && i + 1 < text.size && escapes[(uint8_t)text.data[i + 1]] != 0)
            c = escapes[(uint8_t)text.data[++i]];
        dl_add_char(&value, c);
    }
    return dl_text(&value);
}

static dl_option_line directive(dl_str text)
{
    size_t word = 0;
    while (word < text.size && !dl_is_space(text.data[word]))
        word++;
    dl_str name = dl_slice(text, 0, word), path = dl_trim(dl_after(text, word));
    if (path.size > 0 && dl_equal(name, DL_S("include")))
        return (dl_option_line){DL_LINE_INCLUDE, path};
    if (path.size > 0 && dl_equal(name, DL_S("includedir")))
        return (dl_option_line){DL_LINE_INCLUDE_DIR, path};
    return (dl_option_line){DL_LINE_INVALID};
}

dl_option_line dl_parse_option_line(dl_arena *arena, dl_str line)
{
    line = dl_trim(line);
    if (line.size == 0 || line.data[0] == '#' || line.data[0] == ';')
        return (dl_option_line){DL_LINE_BLANK};
    if (dl_index_of(line, '\0', 0) < line.size)
        return (dl_option_line){DL_LINE_INVALID};
    if (line.data[0] == '!')
        return directive(dl_trim(dl_after(line, 1)));
    if (line.data[0] == '[') {
        size_t end = dl_index_of(line, ']', 0);
        return end < line.size ? (dl_option_line){DL_LINE_GROUP, dl_trim(dl_slice(line, 1, end))}
                               : (dl_option_line){DL_LINE_INVALID};
    }
    line = without_comment(line);
    size_t equals = dl_index_of(line, '=', 0);
    dl_option_line option = {DL_LINE_OPTION, dl_trim(dl_slice(line, 0, equals))};
    if (equals < line.size)
        option.value = value_of(arena, dl_trim(dl_after(line, equals + 1)));
    return option;
}
