/* The wait-for graph. Nodes sit on a grid, in a ring two columns wide or in one column, so arrows
 * are straight and nothing can overlap. SVG does not wrap text: lines are broken by counting
 * columns, and whatever comes from the input is set in a fixed-width font. */
#include "render/page/html.h"
#include "render/page/prose.h"

enum {
    WIDTH = 310, /* of a node */
    PADDING = 14,
    COLUMNS = 37,
    MOST_LINES = 4,
    LINE = 18,
    MARGIN = 4,
    ACROSS = 170, /* between columns */
    DOWN = 72,    /* between rows */
    LANE = 20,    /* for the arrow back to the top of a single column */
    LABEL_COLUMNS = 19,
    LABEL_LINE = 15,
    HEAD = 10,
};

typedef struct {
    int x, y;
} point;

static dl_typeset body_of(dl_arena *arena, const dl_node *node)
{
    bool code = node->sql.data != NULL;
    return dl_break_lines(arena, code ? node->sql : node->prose, code, COLUMNS, MOST_LINES);
}

static void add_lines(dl_buf *out, dl_typeset lines, const char *class, point at, int leading)
{
    DL_EACH (line, lines) {
        dl_add_format(out, "<text class=\"%s\" x=\"%d\" y=\"%d\">", class, at.x, at.y);
        DL_EACH (span, *line)
            dl_html_text(out, span->code ? "<tspan>" : "", span->text,
                         span->code ? "</tspan>" : "");
        dl_add_cstr(out, "</text>");
        at.y += leading;
    }
}

static void add_node(dl_buf *out, const dl_node *node, point at, int height)
{
    static const char *const classes[] = {
        [DL_NODE_MEMBER] = "member",        [DL_NODE_VICTIM] = "member victim",
        [DL_NODE_FOLD] = "member fold",     [DL_NODE_ROW] = "place",
        [DL_NODE_GAP] = "place gap",        [DL_NODE_TABLE] = "place",
        [DL_NODE_UNPRINTED] = "place fold",
    };
    dl_add_format(
        out, "<g class=\"%s\"><rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" rx=\"%d\"/>",
        classes[node->kind], at.x, at.y, WIDTH, height, node->kind < DL_NODE_ROW ? 12 : 2);
    dl_add_format(out, "<text class=\"name\" x=\"%d\" y=\"%d\">", at.x + PADDING, at.y + 25);
    dl_html_text(out, node->kind == DL_NODE_VICTIM ? "✕ " : "", node->title, "</text>");
    add_lines(out, body_of(out->arena, node), "body", (point){at.x + PADDING, at.y + 47}, LINE);
    dl_add_cstr(out, "</g>\n");
}

static int sign(int value)
{
    return (value > 0) - (value < 0);
}

/* `route` is path data that ends at `from`. The head is drawn, since markers need ids. */
static void add_arrow(dl_buf *out, const dl_node *node, const char *route, point from, point to)
{
    if (node->arrow.kind == DL_ARROW_NONE)
        return;
    point step = {sign(to.x - from.x), sign(to.y - from.y)};
    point tip = {to.x - 3 * step.x, to.y - 3 * step.y};
    point base = {tip.x - HEAD * step.x, tip.y - HEAD * step.y};
    point side = {step.y * HEAD / 2, step.x * HEAD / 2};
    dl_add_format(out,
                  "<g class=\"%s%s\"><path d=\"M%s%d %dL%d %d\"/>"
                  "<path class=\"head\" d=\"M%d %dL%d %dL%d %dZ\"/></g>",
                  node->arrow.kind == DL_ARROW_HOLDS ? "holds" : "waits",
                  node->arrow.inferred ? " inferred" : "", route, from.x, from.y, base.x, base.y,
                  base.x + side.x, base.y + side.y, tip.x, tip.y, base.x - side.x, base.y - side.y);
}

typedef enum { ABOVE, LEFT, RIGHT } side;

static void add_label(dl_buf *out, const dl_node *node, point arrow, side where)
{
    static const char *const classes[] = {"label middle", "label end", "label"};
    dl_typeset lines =
        dl_break_lines(out->arena, node->arrow.words, false, LABEL_COLUMNS, MOST_LINES);
    int height = ((int)lines.count - 1) * LABEL_LINE;
    point at = where == ABOVE
                   ? (point){arrow.x, arrow.y - 11 - height}
                   : (point){arrow.x + (where == LEFT ? -12 : 12), arrow.y + 3 - height / 2};
    add_lines(out, lines, classes[where], at, LABEL_LINE);
}

/* An arrow between the facing sides of two nodes in one row or column. */
static void connect(dl_buf *out, const dl_node *node, point from, point to, int height)
{
    point step = {sign(to.x - from.x), sign(to.y - from.y)};
    int middle = step.x != 0 ? height - 26 : height / 2;
    point start = {from.x + (1 + step.x) * WIDTH / 2, from.y + middle + step.y * height / 2};
    point end = {to.x + (1 - step.x) * WIDTH / 2, to.y + middle - step.y * height / 2};
    add_arrow(out, node, "", start, end);
    add_label(out, node, (point){(start.x + end.x) / 2, (start.y + end.y) / 2},
              step.x != 0      ? ABOVE
              : from.x > WIDTH ? LEFT
                               : RIGHT);
}

static void begin_svg(dl_buf *out, const char *class, int width, int height)
{
    dl_add_format(out,
                  "<svg class=\"graph %s\" viewBox=\"0 0 %d %d\" role=\"img\" "
                  "aria-label=\"The wait-for graph. The steps below say the same in words.\">\n",
                  class, width + 2 * MARGIN, height + 2 * MARGIN);
}

/* Clockwise from the top left. */
static point in_ring(size_t position, size_t count, int height)
{
    bool right = position > 0 && position <= count / 2;
    size_t row = right ? position - 1 : (count - position) % count;
    return (point){MARGIN + right * (WIDTH + ACROSS), MARGIN + (int)row * (height + DOWN)};
}

static void add_ring(dl_buf *out, dl_ring ring, int height)
{
    begin_svg(out, "wide", 2 * WIDTH + ACROSS, (int)ring.count / 2 * (height + DOWN) - DOWN);
    for (size_t i = 0; i < ring.count; i++) {
        point at = in_ring(i, ring.count, height);
        add_node(out, &ring.items[i], at, height);
        connect(out, &ring.items[i], at, in_ring((i + 1) % ring.count, ring.count, height), height);
    }
    dl_add_cstr(out, "</svg>\n");
}

static void add_column(dl_buf *out, dl_ring ring, int height)
{
    const dl_node *last = DL_LAST(ring);
    int bottom = (int)ring.count * (height + DOWN) - (last->arrow.kind == DL_ARROW_NONE ? DOWN : 0);
    begin_svg(out, "narrow", WIDTH + LANE, bottom);
    point at = {MARGIN + LANE, MARGIN};
    for (const dl_node *node = ring.items; node < last; node++, at.y += height + DOWN) {
        add_node(out, node, at, height);
        connect(out, node, at, (point){at.x, at.y + height + DOWN}, height);
    }
    add_node(out, last, at, height);
    point start = {at.x + WIDTH / 2, at.y + height};
    dl_str route = dl_format(out->arena, "%d %dv%dH%dL", start.x, start.y, DOWN / 2, MARGIN);
    add_arrow(out, last, route.data, (point){MARGIN, MARGIN + height / 2},
              (point){at.x, MARGIN + height / 2});
    add_label(out, last, (point){start.x, start.y + DOWN / 2}, RIGHT);
    dl_add_cstr(out, "</svg>\n");
}

void dl_html_graph(dl_buf *out, dl_ring ring)
{
    if (ring.count == 0)
        return;
    size_t lines = 2;
    DL_EACH (node, ring)
        lines = dl_max(lines, body_of(out->arena, node).count);
    int height = 46 + (int)lines * LINE;
    dl_add_cstr(out, "<figure>\n");
    add_ring(out, ring, height);
    add_column(out, ring, height);
    dl_add_cstr(out, "</figure>\n");
}
