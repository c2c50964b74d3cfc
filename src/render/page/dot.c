#include "render/deadlock/format.h"
#include "render/escape.h"
#include "render/page/prose.h"
#include "render/page/ring.h"
#include "render/phrases.h"

enum { NODE_COLUMNS = 40, NODE_LINES = 4, ARROW_COLUMNS = 20, TITLE_COLUMNS = 90, MOST_LINES = 6 };

static const char *const node_styles[] = {
    [DL_NODE_MEMBER] = "style=rounded",
    [DL_NODE_VICTIM] = "style=\"rounded,bold\" peripheries=2 color=\"#b3261e\"",
    [DL_NODE_ROW] = "style=filled",
    [DL_NODE_GAP] = "style=\"filled,dashed\"",
    [DL_NODE_TABLE] = "shape=tab style=filled",
    [DL_NODE_UNPRINTED] = "style=dotted",
};

/* Graphviz reads backslash escapes and entities inside a quoted label. */
static void add_lines(dl_buf *out, dl_str text, bool code, size_t columns, size_t most_lines)
{
    static dl_replacements escapes = {['"'] = "\\\"", ['\\'] = "\\\\", ['&'] = "&amp;"};
    dl_typeset lines = dl_break_lines(out->arena, text, code, columns, most_lines);
    DL_EACH (line, lines) {
        dl_add_cstr(out, "  "); /* clear of the arrow that a label stands beside */
        DL_EACH (span, *line)
            dl_add_replacing(out, span->text, escapes);
        dl_add_cstr(out, "\\l");
    }
}

static void add_node(dl_buf *out, const dl_node *node, size_t position)
{
    dl_add_format(out, "  n%zu [%s label=\"", position, node_styles[node->kind]);
    add_lines(out, node->title, false, NODE_COLUMNS, 1);
    add_lines(out, node->sql, true, NODE_COLUMNS, NODE_LINES);
    add_lines(out, node->prose, false, NODE_COLUMNS, NODE_LINES);
    dl_add_cstr(out, "\"];\n");
}

static void add_arrow(dl_buf *out, const dl_node *node, size_t from, size_t to)
{
    const char *style = node->arrow.kind == DL_ARROW_HOLDS ? "solid" : "dashed arrowhead=vee";
    dl_add_format(out, "  n%zu -> n%zu [style=%s label=\"", from, to,
                  node->arrow.inferred ? "dotted" : style);
    add_lines(out, node->arrow.words, false, ARROW_COLUMNS, MOST_LINES);
    dl_add_cstr(out, "\"];\n");
}

static void add_deadlock(dl_buf *out, const dl_deadlock *deadlock, bool color, int64_t position)
{
    (void)color, (void)position;
    const dl_diagnosis *diagnosis = &deadlock->diagnosis;
    dl_str verdict = dl_verdict_text(out->arena, diagnosis->pattern, diagnosis->confidence);
    dl_add_cstr(out, "digraph deadlock {\n"
                     "  graph [fontname=Helvetica labelloc=t labeljust=l nodesep=0.6 label=\"");
    add_lines(out, dl_format(out->arena, "%.*s: %.*s", DL_F(verdict), DL_F(diagnosis->headline)),
              false, TITLE_COLUMNS, MOST_LINES);
    dl_add_cstr(out, "\\l\"];\n"
                     "  node [fontname=Helvetica fontsize=11 shape=box margin=0.12 "
                     "fillcolor=\"#f0eee9\"];\n"
                     "  edge [fontname=Helvetica fontsize=10];\n");
    dl_ring ring = dl_ring_of(out->arena, deadlock, false);
    for (size_t i = 0; i < ring.count; i++)
        add_node(out, &ring.items[i], i);
    for (size_t i = 0; i < ring.count; i++)
        if (ring.items[i].arrow.kind != DL_ARROW_NONE)
            add_arrow(out, &ring.items[i], i, (i + 1) % ring.count);
    dl_add_cstr(out, "}\n");
}

const dl_deadlock_format dl_dot_format = {add_deadlock};
