/* One deadlock in HTML, below its headline: the same in a report and in a summary's kind. */
#include "render/lines.h"
#include "render/page/html.h"
#include "render/page/story.h"

enum { MOST_LANES = 5, OPEN_REMEDIES = 3, STEP_COLUMNS = 360, ROSTER_COLUMNS = 160 };

static void add_heading(dl_buf *out, int level, const char *title)
{
    dl_add_format(out, "<h%d>%s</h%d>\n", level, title, level);
}

static void add_list(dl_buf *out, int level, const char *title, dl_strs items)
{
    if (items.count == 0)
        return;
    add_heading(out, level, title);
    dl_add_cstr(out, "<ul>\n");
    DL_EACH (item, items)
        dl_html_prose(out, "<li>", *item, "</li>\n");
    dl_add_cstr(out, "</ul>\n");
}

/* A long statement shows its start, and opens to the whole. */
static void add_statement(dl_buf *out, dl_str sql)
{
    dl_str start = dl_shorten(out->arena, sql, STEP_COLUMNS);
    if (start.data == sql.data) {
        dl_html_sql(out, sql);
        return;
    }
    dl_add_cstr(out, "<div class=\"long\">");
    dl_html_sql(out, start);
    dl_add_cstr(out, "<details class=\"more\"><summary>The whole statement</summary>");
    dl_html_sql(out, sql);
    dl_add_cstr(out, "</details></div>\n");
}

static void add_step(dl_buf *out, const dl_step *step)
{
    static const char *const classes[] = {"before", "waits", "lost"};
    dl_add_format(out, "<div class=\"step %s%s\"><span class=\"who\">%s</span>",
                  classes[step->kind], step->inferred ? " inferred" : "",
                  dl_member_name(out->arena, step->member).data);
    add_statement(out, step->sql);
    dl_html_prose(out, step->inferred ? "<p><span class=\"tag\">inferred</span> " : "<p>",
                  step->prose, "</p>");
    dl_add_cstr(out, "</div>\n");
}

/* Row 1 names the members, row 2 has all that each did before it waited, and each later step has a
 * row to itself. */
static void add_steps(dl_buf *out, const dl_story *story)
{
    int row = 2;
    DL_EACH (step, story->steps) {
        bool before = step->kind == DL_STEP_BEFORE;
        if (!before || step == story->steps.items || step[-1].lane != step->lane)
            dl_add_format(out, "%s<li style=\"grid-area:%d/%zu\">",
                          step > story->steps.items ? "</li>\n" : "", before ? row : ++row,
                          step->lane + 1);
        add_step(out, step);
    }
    dl_add_cstr(out, story->steps.count > 0 ? "</li>\n" : "");
}

static void add_story(dl_buf *out, const dl_deadlock *deadlock)
{
    dl_story story = dl_story_of(out->arena, deadlock);
    dl_add_format(out, "<ol class=\"story%s\" style=\"--lanes:%zu\">\n",
                  story.members.count <= MOST_LANES ? " lanes" : "", story.members.count);
    DL_EACH (member, story.members) {
        dl_add_format(out, "<li class=\"lane\"><strong>Transaction %s</strong> ",
                      dl_member_name(out->arena, *member).data);
        dl_html_prose(out, "<span>", dl_member_details(out->arena, *member), "</span>");
        dl_add_cstr(out, "</li>\n");
    }
    add_steps(out, &story);
    dl_add_cstr(out, "</ol>\n");
    dl_html_prose(out, "<p class=\"aside\">", story.caption, "</p>\n");
}

/* Where the graph folds a long cycle, this lists all of it. */
static void add_roster(dl_buf *out, const dl_deadlock *deadlock)
{
    dl_arena *arena = out->arena;
    dl_add_format(
        out,
        "<details class=\"more\"><summary>All %zu transactions</summary>\n"
        "<table class=\"roster\"><tr><th>No.</th><th>Statement</th><th>Waits for</th></tr>\n",
        deadlock->transactions.count);
    DL_EACH (member, deadlock->transactions) {
        dl_add_format(out, "<tr><td>%s</td><td>", dl_member_name(arena, member).data);
        dl_html_text(out, "<code>", dl_shorten(arena, member->statement, ROSTER_COLUMNS),
                     "</code>");
        dl_add_cstr(out, "</td><td>");
        if (member->waits != NULL)
            dl_html_prose(out, "", dl_place_of(arena, member->waits, member->waits), "");
        dl_add_cstr(out, "</td></tr>\n");
    }
    dl_add_cstr(out, "</table></details>\n");
}

static void add_remedies(dl_buf *out, const dl_diagnosis *diagnosis, size_t from, size_t to)
{
    dl_add_format(out, "<ol class=\"remedies\" start=\"%zu\">\n", from + 1);
    for (size_t i = from; i < to; i++) {
        const dl_remedy *remedy = &diagnosis->remedies.items[i];
        dl_add_cstr(out, "<li>");
        dl_html_prose(out, "<p>", remedy->text, "</p>");
        dl_html_sql(out, remedy->sql);
        dl_html_prose(out, "<p class=\"cost\"><strong>Cost</strong> ", remedy->cost, "</p>");
        dl_add_cstr(out, "</li>\n");
    }
    dl_add_cstr(out, "</ol>\n");
}

static void add_advice(dl_buf *out, const dl_diagnosis *diagnosis, int level)
{
    size_t count = diagnosis->remedies.count;
    size_t open = count > OPEN_REMEDIES + 1 ? OPEN_REMEDIES : count;
    if (count == 0)
        return;
    add_heading(out, level, "What to change, best first");
    add_remedies(out, diagnosis, 0, open);
    if (open == count)
        return;
    dl_add_format(out, "<details class=\"more\"><summary>%zu more remedies</summary>\n",
                  count - open);
    add_remedies(out, diagnosis, open, count);
    dl_add_cstr(out, "</details>\n");
}

void dl_html_deadlock(dl_buf *out, const dl_deadlock *deadlock, int level)
{
    dl_arena *arena = out->arena;
    dl_strs origin = dl_provenance(arena, deadlock);
    dl_add_cstr(out, "<p class=\"origin\">");
    DL_EACH (part, origin)
        dl_html_prose(out, "<span>", *part, "</span> ");
    dl_add_cstr(out, "</p>\n");

    dl_ring ring = dl_ring_of(arena, deadlock, true);
    add_heading(out, level, "Who waits for whom");
    dl_html_graph(out, ring);
    if (ring.count < 2 * deadlock->transactions.count)
        add_roster(out, deadlock);
    add_heading(out, level, "How it happened");
    add_story(out, deadlock);
    add_list(out, level, "Evidence", deadlock->diagnosis.evidence);
    add_list(out, level, "What else it could be", dl_other_causes(arena, deadlock));
    add_advice(out, &deadlock->diagnosis, level);
    add_list(out, level, "Notes", dl_reservations(arena, deadlock));
}
