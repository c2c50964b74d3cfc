/* A deadlock in Markdown, to paste into a ticket. */
#include "render/deadlock/format.h"
#include "render/page/markdown.h"
#include "render/page/story.h"
#include "render/phrases.h"

/* Gives the indent of what belongs to the item. */
static size_t begin_item(dl_buf *out, ptrdiff_t number)
{
    size_t start = out->size;
    dl_add_int(out, number);
    dl_add(out, DL_S(". "));
    return out->size - start;
}

static void add_list(dl_buf *out, const char *heading, dl_strs items)
{
    if (items.count == 0)
        return;
    dl_add_format(out, "### %s\n\n", heading);
    DL_EACH (item, items)
        dl_md_line(out, "- ", *item, "\n");
    dl_add_char(out, '\n');
}

static void add_title(dl_buf *out, const dl_deadlock *deadlock)
{
    const dl_diagnosis *diagnosis = &deadlock->diagnosis;
    dl_md_line(out, "## Deadlock: ",
               dl_verdict_text(out->arena, diagnosis->pattern, diagnosis->confidence), "\n\n");
    dl_md_line(out, "", diagnosis->headline, "\n\n");
    dl_strs origin = dl_provenance(out->arena, deadlock);
    DL_EACH (part, origin)
        dl_md_line(out, "", *part, part == DL_LAST(origin) ? "\n\n" : " · ");
}

static void add_story(dl_buf *out, const dl_deadlock *deadlock)
{
    dl_arena *arena = out->arena;
    dl_story story = dl_story_of(arena, deadlock);
    DL_EACH (member, story.members) {
        dl_add_format(out, "- **%s**", dl_member_name(arena, *member).data);
        dl_md_line(out, " ", dl_member_details(arena, *member), "");
        dl_add_char(out, '\n');
    }
    dl_add_cstr(out, "\n### How it happened\n\n");
    DL_EACH (step, story.steps) {
        size_t indent = begin_item(out, step - story.steps.items + 1);
        dl_add_format(out, "**%s**%s", dl_member_name(arena, step->member).data,
                      step->inferred ? " *Inferred:*" : "");
        dl_md_line(out, " ", step->prose.size > 0 ? step->prose : DL_S("Runs:"), "\n\n");
        dl_md_sql(out, step->sql, indent);
    }
    dl_md_line(out, "", story.caption, "\n\n");
}

static void add_remedies(dl_buf *out, const dl_diagnosis *diagnosis)
{
    dl_add_cstr(out, diagnosis->remedies.count > 0 ? "### What to change, best first\n\n" : "");
    DL_EACH (remedy, diagnosis->remedies) {
        size_t indent = begin_item(out, remedy - diagnosis->remedies.items + 1);
        dl_md_prose(out, remedy->text, false);
        dl_md_line(out, " *Cost:* ", remedy->cost, "");
        dl_add_cstr(out, "\n\n");
        dl_md_sql(out, remedy->sql, indent);
    }
}

static void add_deadlock(dl_buf *out, const dl_deadlock *deadlock, bool color, int64_t position)
{
    (void)color, (void)position;
    add_title(out, deadlock);
    dl_md_mermaid(out, dl_ring_of(out->arena, deadlock, true));
    add_story(out, deadlock);
    add_list(out, "Evidence", deadlock->diagnosis.evidence);
    add_list(out, "What else it could be", dl_other_causes(out->arena, deadlock));
    add_remedies(out, &deadlock->diagnosis);
    add_list(out, "Notes", dl_reservations(out->arena, deadlock));
}

const dl_deadlock_format dl_markdown_format = {add_deadlock, .separator = "---\n\n"};
