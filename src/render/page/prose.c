#include "render/page/prose.h"

#include "base/plain.h"
#include "base/terminal.h"
#include "render/lines.h"

#include <unistr.h>

static bool is_one_of(dl_str text, size_t at, const char *characters)
{
    return at >= text.size || dl_is_space(text.data[at]) || strchr(characters, text.data[at]);
}

static void add_span(dl_arena *arena, dl_spans *spans, dl_str text, bool code)
{
    if (text.size > 0)
        *DL_PUSH(arena, *spans) = (dl_span){text, code};
}

dl_spans dl_spans_of(dl_arena *arena, dl_str prose)
{
    dl_spans spans = {0};
    size_t start = 0, open = SIZE_MAX;
    for (size_t at = 0; (at = dl_index_of(prose, '`', at)) < prose.size; at++) {
        if (open == SIZE_MAX && (at == 0 || is_one_of(prose, at - 1, "(./"))) {
            open = at;
        } else if (open != SIZE_MAX && at > open + 1 && is_one_of(prose, at + 1, ".,;:)?!'/")) {
            add_span(arena, &spans, dl_slice(prose, start, open), false);
            add_span(arena, &spans, dl_slice(prose, open + 1, at), true);
            start = at + 1;
            open = SIZE_MAX;
        }
    }
    add_span(arena, &spans, dl_after(prose, start), false);
    return spans;
}

dl_str dl_one_line(dl_arena *arena, dl_str text)
{
    text = dl_squeeze(arena, text);
    if (dl_plain_length(text) == text.size)
        return text;
    dl_buf out = {arena};
    dl_add_printable(&out, text);
    return dl_text(&out);
}

/* Where the line that starts at `start` ends: at a space, unless that wastes most of it. */
static size_t line_end(dl_str text, size_t start, size_t columns)
{
    size_t at = start, space = start;
    for (size_t used = 0; at < text.size;) {
        const uint8_t *rest = (const uint8_t *)text.data + at;
        int length = *rest < 0x80 ? 1 : u8_mblen(rest, text.size - at);
        size_t next = at + (length > 0 ? (size_t)length : 1);
        space = text.data[at] == ' ' && used > columns / 3 ? at : space;
        used += length > 1 ? dl_max(dl_display_width(dl_slice(text, at, next)), 1) : 1;
        if (used > columns)
            return space > start ? space : at;
        at = next;
    }
    return at;
}

/* The parts of `spans` between two offsets in their joined text. */
static dl_spans spans_between(dl_arena *arena, dl_spans spans, size_t from, size_t to)
{
    dl_spans parts = {0};
    size_t offset = 0;
    DL_EACH (span, spans) {
        size_t start = dl_max(from, offset), end = dl_min(to, offset + span->text.size);
        if (start < end)
            add_span(arena, &parts, dl_slice(span->text, start - offset, end - offset), span->code);
        offset += span->text.size;
    }
    return parts;
}

dl_typeset dl_break_lines(dl_arena *arena, dl_str text, bool code, size_t columns,
                          size_t most_lines)
{
    dl_spans spans = {0};
    if (code)
        add_span(arena, &spans, dl_one_line(arena, text), true);
    else
        spans = dl_spans_of(arena, dl_one_line(arena, text));
    dl_buf all = {arena};
    DL_EACH (span, spans)
        dl_add(&all, span->text);
    dl_str joined = dl_text(&all);
    dl_typeset lines = {0};
    for (size_t start = 0, end; start < joined.size && lines.count < most_lines; start = end) {
        start += joined.data[start] == ' ';
        end = line_end(joined, start, columns);
        bool cut = lines.count + 1 == most_lines && end < joined.size;
        dl_spans line =
            spans_between(arena, spans, start, cut ? line_end(joined, start, columns - 1) : end);
        add_span(arena, &line, cut ? DL_S("…") : DL_NULL, code);
        *DL_PUSH(arena, lines) = line;
    }
    return lines;
}
