#include "render/page/html.h"

#include "render/lines.h"
#include "render/phrases.h"
#include "render/summary/facts.h"

enum { GIST_STATEMENTS = 3, GIST_COLUMNS = 110, MOST_CHARTS = 20 };

/* A bucket with any deadlock in it is always high enough to see. */
static void add_bars(dl_buf *out, const dl_trend *trend, int64_t peak)
{
    dl_add_format(
        out,
        "<svg class=\"bars\" viewBox=\"0 0 %zu 100\" preserveAspectRatio=\"none\" "
        "role=\"img\" aria-label=\"Deadlocks over time, at most %lld in a bar\"><path d=\"",
        dl_max(trend->count, 1) * 10, (long long)trend->peak);
    for (size_t i = 0; i < trend->count; i++)
        if (trend->buckets[i] > 0)
            dl_add_format(out, "M%zu 100h8V%lldh-8z", i * 10 + 1,
                          (long long)(96 - trend->buckets[i] * 96 / peak));
    dl_add_cstr(out, "\"/></svg>");
}

static void add_amount(dl_buf *out, dl_str count, int64_t value, const dl_summary *summary)
{
    dl_html_text(out, "<span class=\"count\">", count, "</span> ");
    dl_html_text(out, "<span class=\"share\">", dl_share(out->arena, value, summary->total),
                 "</span>");
}

static void add_series(dl_buf *out, const dl_pattern_total *total, const dl_summary *summary,
                       int64_t peak)
{
    dl_trend trend = dl_timeline_trend(&total->timeline, &summary->timeline);
    dl_html_text(out, "<li><span>", total->pattern, "</span> ");
    add_amount(out, dl_count_text(out->arena, total->count), total->count, summary);
    if (peak > 0)
        add_bars(out, &trend, peak);
    dl_add_cstr(out, "</li>\n");
}

static int64_t highest_peak(const dl_summary *summary)
{
    int64_t peak = 0;
    DL_EACH (total, summary->patterns) {
        int64_t own = dl_timeline_trend(&(*total)->timeline, &summary->timeline).peak;
        peak = own > peak ? own : peak;
    }
    return peak;
}

/* A row for each pattern, and not a stack, so that no colour has to be told from another. */
static void add_timeline(dl_buf *out, const dl_summary *summary)
{
    dl_arena *arena = out->arena;
    dl_trend trend = dl_timeline_trend(&summary->timeline, &summary->timeline);
    bool timed = trend.count > 1;
    int64_t peak = timed ? highest_peak(summary) : 0;
    dl_add_format(out, "<h2>%s</h2>\n<ul class=\"timeline%s\">\n",
                  timed ? "Timeline by pattern" : "Patterns", timed ? " timed" : "");
    if (timed)
        add_series(out, &(dl_pattern_total){DL_S("All"), summary->total, summary->timeline},
                   summary, trend.peak);
    for (size_t i = 0; i < dl_min(summary->patterns.count, MOST_CHARTS); i++)
        add_series(out, summary->patterns.items[i], summary, peak);
    dl_add_cstr(out, "</ul>\n");
    if (!timed)
        return;
    dl_time end = trend.start;
    end.clock += (int64_t)trend.count * trend.width;
    dl_html_text(out, "<p class=\"axis\"><span>", dl_moment(arena, trend.start), "</span> ");
    dl_html_text(out, "<span>", dl_moment(arena, end), "</span></p>\n");
    dl_html_text(out, "<p class=\"aside\">", dl_trend_scale(arena, &trend),
                 " The rows of the patterns share one scale.</p>\n");
}

static void begin(dl_buf *out, const dl_overview *overview)
{
    const dl_summary *summary = overview->summary;
    dl_str title = dl_summary_title(out->arena, overview);
    dl_html_begin(out, title);
    dl_add_cstr(out, "<p class=\"kicker\"><span>InnoDB deadlock summary</span></p>\n");
    dl_html_text(out, "<h1>", title, "</h1>\n");
    dl_html_text(out, "<p class=\"origin\">",
                 dl_period(out->arena, summary->timeline.first, summary->timeline.last), "</p>\n");
    dl_strs caveats = dl_summary_caveats(out->arena, overview);
    DL_EACH (caveat, caveats)
        dl_html_prose(out, "<p class=\"caveat\">", *caveat, "</p>\n");
    if (summary->total == 0)
        return;
    add_timeline(out, summary);
    dl_add_cstr(out, "<h2>Kinds, largest first</h2>\n");
}

static void add_gist(dl_buf *out, const dl_summary *summary, const dl_kind *kind, size_t rank)
{
    dl_arena *arena = out->arena;
    dl_add_format(out, "<summary><span class=\"rank\">%zu</span><span class=\"what\">", rank);
    dl_html_verdict(out, kind->verdicts->total->pattern, kind->verdicts->confidence);
    dl_entries statements = dl_counts_top(arena, &kind->counts[DL_STATEMENTS], GIST_STATEMENTS);
    DL_EACH (statement, statements)
        dl_html_text(out, "<code class=\"gist\">",
                     dl_shorten(arena, dl_entry_part(*statement, 0), GIST_COLUMNS), "</code>");
    dl_add_cstr(out, "</span>");
    add_amount(out, dl_count_text(arena, kind->count), kind->count, summary);
    dl_add_cstr(out, "</summary>\n");
}

static void add_facts(dl_buf *out, const dl_summary *summary, const dl_kind *kind)
{
    dl_arena *arena = out->arena;
    dl_add_cstr(out, "<dl>\n");
    dl_entries statements = dl_counts_top(arena, &kind->counts[DL_STATEMENTS], SIZE_MAX);
    DL_EACH (statement, statements) {
        dl_add_cstr(out, "<dt>Statement</dt><dd>");
        dl_html_sql(out, dl_entry_part(*statement, 0));
        dl_html_text(out, "<small>", dl_losses(arena, kind, *statement), "</small>");
        dl_add_cstr(out, "</dd>\n");
    }
    dl_facts facts = dl_kind_facts(arena, kind);
    DL_EACH (fact, facts)
        dl_html_prose(out, dl_format(arena, "<dt>%s</dt><dd>", fact->label).data, fact->prose,
                      "</dd>\n");
    dl_trend trend = dl_timeline_trend(&kind->timeline, &summary->timeline);
    if (trend.count > 1) {
        dl_add_cstr(out, "<dt>Trend</dt><dd>");
        add_bars(out, &trend, trend.peak);
        dl_add_cstr(out, "</dd>\n");
    }
    if (kind->verdicts->remedy != NULL)
        dl_html_prose(out, "<dt>Fix</dt><dd>", kind->verdicts->remedy->text, "</dd>\n");
    dl_add_cstr(out, "</dl>\n");
}

static void add_kind(dl_buf *out, const dl_overview *overview, const dl_kind *kind, size_t rank)
{
    dl_add_cstr(out, "<details class=\"entry\">");
    add_gist(out, overview->summary, kind, rank);
    dl_add_cstr(out, "<div>");
    add_facts(out, overview->summary, kind);
    const dl_deadlock *example = dl_kind_example(out->arena, kind);
    if (example != NULL) {
        dl_add_cstr(out, "<h3>An example</h3>\n");
        dl_html_prose(out, "<p class=\"lead\">", example->diagnosis.headline, "</p>\n");
        dl_html_deadlock(out, example, 3);
    }
    dl_add_cstr(out, "</div></details>\n");
}

static void end(dl_buf *out, const dl_overview *overview)
{
    dl_html_prose(out, "<p class=\"aside\">", dl_kinds_left_out(out->arena, overview), "</p>\n");
    dl_add_cstr(out, "<div class=\"leagues\">\n");
    dl_leagues leagues = dl_summary_leagues(out->arena, overview->summary);
    DL_EACH (league, leagues) {
        dl_add_format(out, "<section><h2>%s</h2><ol>\n", league->title);
        DL_EACH (row, league->rows) {
            dl_add_format(out, "<li style=\"--part:%lld%%\">",
                          (long long)(row->value * 100 / league->rows.items[0].value));
            dl_html_prose(out, "<span>", row->name, "</span> ");
            add_amount(out, row->count, row->value, overview->summary);
            dl_add_cstr(out, "</li>\n");
        }
        dl_add_cstr(out, "</ol></section>\n");
    }
    dl_add_cstr(out, "</div>\n");
    dl_html_end(out);
}

const dl_summary_format dl_html_summary = {begin, add_kind, end, .for_people = true};
