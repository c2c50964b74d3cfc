#include "render/page/markdown.h"

#include "render/escape.h"
#include "render/page/prose.h"

enum { NODE_COLUMNS = 36, NODE_LINES = 4, ARROW_COLUMNS = 20 };

static size_t longest_backtick_run(dl_str text)
{
    size_t longest = 0;
    for (size_t at = 0, run = 0; at < text.size; at++) {
        run = text.data[at] == '`' ? run + 1 : 0;
        longest = dl_max(longest, run);
    }
    return longest;
}

/* Besides markup: $ starts maths, @ a mention, # a reference and :// a link. */
static void add_plain(dl_buf *out, dl_str text)
{
    static dl_replacements escapes = {
        ['\\'] = "\\\\", ['`'] = "\\`", ['*'] = "\\*",  ['_'] = "\\_",  ['['] = "\\[",
        [']'] = "\\]",   ['|'] = "\\|", ['~'] = "\\~",  ['#'] = "\\#",  ['$'] = "\\$",
        ['/'] = "\\/",   ['@'] = "\\@", ['<'] = "&lt;", ['>'] = "&gt;", ['&'] = "&amp;",
    };
    dl_add_replacing(out, text, escapes);
}

static void add_code(dl_buf *out, dl_str text, bool cell)
{
    static dl_replacements in_cell = {['|'] = "\\|"}, none = {0};
    /* Readers disagree on whether a pipe after a backslash ends a cell. */
    if (cell && dl_contains(text, DL_S("\\|"))) {
        add_plain(out, text);
        return;
    }
    size_t run = longest_backtick_run(text);
    dl_add_repeat(out, '`', run + 1);
    dl_add_repeat(out, ' ', run > 0);
    dl_add_replacing(out, text, cell ? in_cell : none);
    dl_add_repeat(out, ' ', run > 0);
    dl_add_repeat(out, '`', run + 1);
}

void dl_md_prose(dl_buf *out, dl_str prose, bool cell)
{
    dl_spans spans = dl_spans_of(out->arena, dl_one_line(out->arena, prose));
    DL_EACH (span, spans)
        if (span->code)
            add_code(out, span->text, cell);
        else
            add_plain(out, span->text);
}

void dl_md_line(dl_buf *out, const char *before, dl_str prose, const char *after)
{
    if (prose.size == 0)
        return;
    dl_add_cstr(out, before);
    dl_md_prose(out, prose, false);
    dl_add_cstr(out, after);
}

static void add_indented(dl_buf *out, dl_str text, size_t indent)
{
    for (size_t at = 0, end; at <= text.size; at = end + 1) {
        end = dl_line_end(text, at);
        dl_add_repeat(out, ' ', indent);
        dl_add(out, dl_slice(text, at, end));
        dl_add_char(out, '\n');
    }
}

static void add_fence(dl_buf *out, size_t indent, size_t size, const char *after)
{
    dl_add_repeat(out, ' ', indent);
    dl_add_repeat(out, '`', size);
    dl_add_cstr(out, after);
}

void dl_md_sql(dl_buf *out, dl_str sql, size_t indent)
{
    static dl_replacements returns = {['\r'] = ""};
    if (sql.size == 0)
        return;
    dl_buf text = {out->arena};
    dl_add_replacing(&text, dl_trim(sql), returns);
    size_t fence = dl_max(longest_backtick_run(dl_text(&text)) + 1, 3);
    add_fence(out, indent, fence, "sql\n");
    add_indented(out, dl_text(&text), indent);
    add_fence(out, indent, fence, "\n\n");
}

/* Mermaid reads HTML, Markdown, maths, icons and directives inside a label, so all punctuation
 * that could start one is written as its entity code. */
static void add_label_text(dl_buf *out, dl_str text)
{
    static dl_replacements codes = {
        ['"'] = "#34;",  ['#'] = "#35;", ['$'] = "#36;",  ['%'] = "#37;",  ['&'] = "#38;",
        ['\''] = "#39;", ['*'] = "#42;", [':'] = "#58;",  [';'] = "#59;",  ['<'] = "#60;",
        ['>'] = "#62;",  ['@'] = "#64;", ['['] = "#91;",  ['\\'] = "#92;", [']'] = "#93;",
        ['_'] = "#95;",  ['`'] = "#96;", ['{'] = "#123;", ['|'] = "#124;", ['}'] = "#125;",
        ['~'] = "#126;",
    };
    dl_add_replacing(out, text, codes);
}

static void add_label_lines(dl_buf *out, dl_str text, bool code, size_t columns)
{
    dl_typeset lines = dl_break_lines(out->arena, text, code, columns, NODE_LINES);
    DL_EACH (line, lines) {
        dl_add_cstr(out, line > lines.items ? "<br>" : "");
        DL_EACH (span, *line)
            add_label_text(out, span->text);
    }
}

static void add_node(dl_buf *out, const dl_node *node, size_t position)
{
    static const char *const shapes[][2] = {
        [DL_NODE_MEMBER] = {"(", ")"},    [DL_NODE_VICTIM] = {"(", "):::victim"},
        [DL_NODE_FOLD] = {"(", ")"},      [DL_NODE_ROW] = {"[", "]"},
        [DL_NODE_GAP] = {"[", "]:::gap"}, [DL_NODE_TABLE] = {"[[", "]]"},
        [DL_NODE_UNPRINTED] = {"[", "]"},
    };
    dl_add_format(out, "  n%zu%s\"<b>", position, shapes[node->kind][0]);
    add_label_text(out, node->title);
    dl_add_cstr(out, "</b><br>");
    add_label_lines(out, node->sql, true, NODE_COLUMNS);
    add_label_lines(out, node->prose, false, NODE_COLUMNS);
    dl_add_format(out, "\"%s\n", shapes[node->kind][1]);
}

void dl_md_mermaid(dl_buf *out, dl_ring ring)
{
    dl_add_cstr(
        out, "```mermaid\n%%{init: {\"flowchart\": {\"wrappingWidth\": 400}}}%%\nflowchart TB\n");
    for (size_t i = 0; i < ring.count; i++)
        add_node(out, &ring.items[i], i);
    for (size_t i = 0; i < ring.count; i++) {
        const dl_node *node = &ring.items[i];
        if (node->arrow.kind == DL_ARROW_NONE)
            continue;
        dl_add_format(out, "  n%zu %s|\"", i, node->arrow.kind == DL_ARROW_HOLDS ? "-->" : "-.->");
        add_label_lines(out, node->arrow.words, false, ARROW_COLUMNS);
        dl_add_format(out, "\"| n%zu\n", (i + 1) % ring.count);
    }
    dl_add_cstr(out, "  classDef victim stroke:#b3261e,stroke-width:3px\n"
                     "  classDef gap stroke-dasharray:6 4\n```\n\n");
}
