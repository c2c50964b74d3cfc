#include "render/lines.h"

#include "base/plain.h"
#include "base/terminal.h"

#include <unistr.h>
#include <uniwidth.h>

static const char *const escapes[] = {
    [DL_PLAIN] = "",        [DL_STRONG] = "\033[1m", [DL_FAINT] = "\033[2m",
    [DL_CODE] = "\033[36m", [DL_BAD] = "\033[1;31m", [DL_CAUTION] = "\033[33m",
    [DL_GOOD] = "\033[32m",
};

static void start_style(dl_lines *lines, dl_style style)
{
    if (lines->color)
        dl_add_cstr(lines->out, escapes[style]);
}

static void end_style(dl_lines *lines, dl_style style)
{
    if (lines->color && style != DL_PLAIN)
        dl_add(lines->out, DL_S("\033[0m"));
}

void dl_begin_line(dl_lines *lines, size_t indent, size_t hang)
{
    dl_add_repeat(lines->out, ' ', indent);
    *lines = (dl_lines){lines->out, lines->color, indent, dl_min(hang, DL_LINE_WIDTH / 2)};
}

static size_t before_spaces(const dl_buf *out, size_t end)
{
    while (end > 0 && out->data[end - 1] == ' ')
        end--;
    return end;
}

void dl_end_line(dl_lines *lines)
{
    lines->out->size = before_spaces(lines->out, lines->out->size);
    dl_add_char(lines->out, '\n');
    *lines = (dl_lines){lines->out, lines->color};
}

/* Moves the unfinished word to a new line, or breaks it if it has this one to itself. */
static void wrap(dl_lines *lines)
{
    dl_buf *out = lines->out;
    bool has_gap = lines->gap_column > lines->hang;
    size_t word = has_gap ? lines->gap : out->size, word_size = out->size - word;
    size_t end = before_spaces(out, word);
    dl_reserve(out, lines->hang + 1);
    memmove(out->data + end + 1 + lines->hang, out->data + word, word_size);
    out->data[end] = '\n';
    memset(out->data + end + 1, ' ', lines->hang);
    out->size = end + 1 + lines->hang + word_size;
    lines->column = lines->hang + (has_gap ? lines->column - lines->gap_column : 0);
    lines->gap_column = 0;
}

static void put_ascii(dl_lines *lines, dl_str text)
{
    while (text.size > 0) {
        if (lines->column >= DL_LINE_WIDTH && text.data[0] != ' ')
            wrap(lines);
        size_t size = dl_min(text.size, DL_LINE_WIDTH - dl_min(lines->column, DL_LINE_WIDTH));
        while (size < text.size && text.data[size] == ' ')
            size++;
        size_t word = size;
        while (word > 0 && text.data[word - 1] != ' ')
            word--;
        if (word > 0) {
            lines->gap = lines->out->size + word;
            lines->gap_column = lines->column + word;
        }
        dl_add(lines->out, dl_slice(text, 0, size));
        lines->column += size;
        text = dl_after(text, size);
    }
}

/* The first character of `text`, or its first byte if that is not UTF-8. */
static dl_str first_character(dl_str text)
{
    int size = u8_mblen((const uint8_t *)text.data, text.size);
    return dl_slice(text, 0, size > 0 ? (size_t)size : 1);
}

size_t dl_display_width(dl_str text)
{
    size_t plain = dl_plain_length(text);
    dl_str rest = dl_after(text, plain);
    return plain +
           (rest.size > 0 ? (size_t)u8_width((const uint8_t *)rest.data, rest.size, "UTF-8") : 0);
}

static void put_character(dl_lines *lines, dl_str character)
{
    char room[16];
    dl_buf printable = {lines->out->arena, room, 0, sizeof room};
    dl_add_printable(&printable, dl_is_space(character.data[0]) ? DL_S(" ") : character);
    dl_str text = dl_text(&printable);
    if (text.data[0] == ' ') {
        put_ascii(lines, text);
        return;
    }
    size_t width = dl_display_width(text);
    while (lines->column + width > DL_LINE_WIDTH)
        wrap(lines);
    dl_add(lines->out, text);
    lines->column += width;
}

void dl_put(dl_lines *lines, dl_style style, dl_str text)
{
    start_style(lines, style);
    while (text.size > 0) {
        dl_str part = dl_slice(text, 0, dl_plain_length(text));
        if (part.size > 0) {
            put_ascii(lines, part);
        } else {
            part = first_character(text);
            put_character(lines, part);
        }
        text = dl_after(text, part.size);
    }
    end_style(lines, style);
}

void dl_put_prose(dl_lines *lines, dl_style style, dl_str text)
{
    while (lines->color && text.size > 0) {
        const char *end = text.data + text.size, *open = memchr(text.data, '`', text.size);
        const char *close = open ? memchr(open + 1, '`', (size_t)(end - open - 1)) : NULL;
        if (close == NULL)
            break;
        dl_put(lines, style, (dl_str){text.data, (size_t)(open - text.data)});
        dl_put(lines, DL_CODE, (dl_str){open, (size_t)(close + 1 - open)});
        text = (dl_str){close + 1, (size_t)(end - close - 1)};
    }
    dl_put(lines, style, text);
}

void dl_put_lines(dl_lines *lines, dl_style style, dl_str text)
{
    size_t hang = lines->hang;
    bool first = true;
    for (size_t at = 0, end; at < text.size; at = end + 1) {
        end = dl_line_end(text, at);
        dl_str line = dl_trim(dl_slice(text, at, end));
        if (line.size == 0)
            continue;
        if (!first) {
            dl_end_line(lines);
            dl_begin_line(lines, hang, hang);
        }
        dl_put(lines, style, line);
        first = false;
    }
}

void dl_put_unbroken(dl_lines *lines, dl_style style, dl_str text)
{
    dl_buf *out = lines->out;
    start_style(lines, style);
    size_t start = out->size;
    dl_add_printable(out, text);
    for (size_t i = start; i < out->size; i++)
        if (dl_is_space(out->data[i]))
            out->data[i] = ' ';
    lines->column += dl_display_width(dl_after(dl_text(out), start));
    end_style(lines, style);
}

void dl_put_source(dl_lines *lines, dl_str name, int64_t line)
{
    if (name.size == 0)
        return;
    dl_buf place = {lines->out->arena};
    dl_add(&place, name);
    dl_add_char(&place, ':');
    if (line != DL_UNKNOWN) {
        dl_add_int(&place, line);
        dl_add_char(&place, ':');
    }
    dl_put_unbroken(lines, DL_STRONG, dl_text(&place));
    dl_put(lines, DL_PLAIN, DL_S(" "));
    dl_buf_free(&place);
}

void dl_add_count(dl_buf *out, int64_t count)
{
    size_t start = out->size + (count < 0);
    dl_add_int(out, count);
    for (size_t at = out->size; at > start + 3; at -= 3) {
        dl_reserve(out, 1);
        memmove(out->data + at - 2, out->data + at - 3, out->size++ - (at - 3));
        out->data[at - 3] = ',';
    }
}

void dl_add_counted(dl_buf *out, int64_t count, const char *noun)
{
    dl_add_count(out, count);
    dl_add_char(out, ' ');
    dl_add_cstr(out, noun);
    dl_add_repeat(out, 's', count != 1);
}

void dl_put_count(dl_lines *lines, dl_style style, int64_t count)
{
    char room[32];
    dl_buf digits = {lines->out->arena, room, 0, sizeof room};
    dl_add_count(&digits, count);
    dl_put(lines, style, dl_text(&digits));
}

void dl_pad_to(dl_lines *lines, size_t column)
{
    if (lines->column >= column)
        return;
    dl_add_repeat(lines->out, ' ', column - lines->column);
    lines->gap = lines->out->size;
    lines->gap_column = lines->column = column;
}

void dl_paragraph(dl_lines *lines, size_t indent, dl_style style, dl_str text)
{
    dl_begin_line(lines, indent, indent);
    dl_put_prose(lines, style, text);
    dl_end_line(lines);
}

void dl_labelled(dl_lines *lines, size_t indent, dl_style label_style, dl_str label, dl_str text)
{
    dl_begin_line(lines, indent, indent);
    dl_put(lines, label_style, label);
    lines->hang = dl_min(lines->column, DL_LINE_WIDTH / 2);
    dl_put_prose(lines, DL_PLAIN, text);
    dl_end_line(lines);
}

dl_str dl_shorten(dl_arena *arena, dl_str text, size_t width)
{
    size_t kept = 0;
    for (size_t at = 0, used = 0; text.size > width && at < text.size;) {
        dl_str character = first_character(dl_after(text, at));
        kept = used < width ? at : kept;
        used += character.size > 1 ? dl_max(dl_display_width(character), 1) : 1;
        at += character.size;
        if (used > width)
            return dl_format(arena, "%.*s…", DL_F(dl_slice(text, 0, kept)));
    }
    return text;
}
