/* The page of `show` and `fetch`: the first deadlock in full, and the next ones folded. */
#include "render/deadlock/format.h"
#include "render/page/html.h"
#include "render/page/story.h"
#include "render/phrases.h"

enum { MOST_DEADLOCKS = 25 };

static void begin(dl_buf *out)
{
    dl_html_begin(out, DL_S("InnoDB deadlock"));
}

static void add_first(dl_buf *out, const dl_deadlock *deadlock)
{
    const dl_diagnosis *diagnosis = &deadlock->diagnosis;
    dl_add_cstr(out, "<article>\n<p class=\"kicker\"><span>InnoDB deadlock</span> ");
    dl_html_verdict(out, diagnosis->pattern, diagnosis->confidence);
    dl_add_cstr(out, "</p>\n");
    dl_html_prose(out, "<h1>", dl_cause_title(deadlock), "</h1>\n");
    dl_html_prose(out, "<p class=\"lead\">", diagnosis->headline, "</p>\n");
    dl_html_deadlock(out, deadlock, 2);
    dl_add_cstr(out, "</article>\n");
}

static void add_later(dl_buf *out, const dl_deadlock *deadlock, int64_t position)
{
    const dl_diagnosis *diagnosis = &deadlock->diagnosis;
    dl_add_cstr(out, position == 2 ? "<h2>Further deadlocks</h2>\n" : "");
    dl_add_format(out,
                  "<details class=\"entry\"><summary><span class=\"rank\">%lld</span>"
                  "<span class=\"what\">",
                  (long long)position);
    dl_html_verdict(out, diagnosis->pattern, diagnosis->confidence);
    dl_html_text(out, "<span class=\"gist\">", dl_moment(out->arena, deadlock->time), "</span>");
    dl_add_cstr(out, "</span></summary>\n<div>");
    dl_html_prose(out, "<p class=\"lead\">", diagnosis->headline, "</p>\n");
    dl_html_deadlock(out, deadlock, 3);
    dl_add_cstr(out, "</div></details>\n");
}

static void add_deadlock(dl_buf *out, const dl_deadlock *deadlock, bool color, int64_t position)
{
    (void)color;
    if (position > 1)
        add_later(out, deadlock, position);
    else
        add_first(out, deadlock);
}

static void end(dl_buf *out, const dl_tally *tally)
{
    if (tally->total == 0)
        dl_add_format(out, "<h1>%s</h1>\n", tally->read_whole ? "No deadlock" : "Nothing was read");
    if (tally->shown < tally->total)
        dl_add_format(out,
                      "<p class=\"caveat\">These are the first %lld of %s. <code>deadlens summary "
                      "--format html</code> ranks them all by kind.</p>\n",
                      (long long)tally->shown,
                      dl_counted(out->arena, tally->total, "deadlock").data);
    if (!tally->read_whole)
        dl_add_cstr(out, "<p class=\"caveat\">Some input could not be read, so deadlocks may be "
                         "missing from this page.</p>\n");
    dl_html_end(out);
}

const dl_deadlock_format dl_html_format = {add_deadlock, begin, .end = end,
                                           .limit = MOST_DEADLOCKS};
