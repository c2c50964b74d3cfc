#include "render/page/markdown.h"

#include "render/phrases.h"
#include "render/summary/facts.h"

static void add_row(dl_buf *out, dl_str name, dl_str count, dl_str share, dl_str last)
{
    const dl_str cells[] = {name, count, share, last};
    for (size_t i = 0; i < DL_COUNT(cells) && cells[i].data != NULL; i++) {
        dl_add_cstr(out, "| ");
        dl_md_prose(out, cells[i], true);
        dl_add_char(out, ' ');
    }
    dl_add_cstr(out, "|\n");
}

/* As code, so that its bars line up with those of other rows. */
static dl_str trend_of(dl_arena *arena, const dl_timeline *part, const dl_summary *summary)
{
    dl_str bars = dl_sparkline(arena, part, &summary->timeline);
    return bars.data ? dl_format(arena, "`%s`", bars.data) : DL_NULL;
}

static void add_patterns(dl_buf *out, const dl_summary *summary)
{
    dl_arena *arena = out->arena;
    dl_trend trend = dl_timeline_trend(&summary->timeline, &summary->timeline);
    dl_add_format(out, "| Pattern | Deadlocks | Share |%s\n| --- | ---: | ---: |%s\n",
                  trend.count > 1 ? " Trend |" : "", trend.count > 1 ? " --- |" : "");
    DL_EACH (total, summary->patterns)
        add_row(out, (*total)->pattern, dl_count_text(arena, (*total)->count),
                dl_share(arena, (*total)->count, summary->total),
                trend_of(arena, &(*total)->timeline, summary));
    dl_md_line(out, "\n", trend.count > 1 ? dl_trend_scale(arena, &trend) : DL_NULL, "\n");
    dl_add_char(out, '\n');
}

static void begin(dl_buf *out, const dl_overview *overview)
{
    const dl_summary *summary = overview->summary;
    dl_md_line(out, "# ", dl_summary_title(out->arena, overview), "\n\n");
    dl_md_line(out, "", dl_period(out->arena, summary->timeline.first, summary->timeline.last),
               "\n\n");
    dl_strs caveats = dl_summary_caveats(out->arena, overview);
    DL_EACH (caveat, caveats)
        dl_md_line(out, "> ", *caveat, "\n\n");
    if (summary->total > 0)
        add_patterns(out, summary);
}

static void add_fact(dl_buf *out, const char *label, dl_str prose)
{
    dl_md_line(out, dl_format(out->arena, "- **%s:** ", label).data, prose, "\n");
}

static void add_kind(dl_buf *out, const dl_overview *overview, const dl_kind *kind, size_t rank)
{
    dl_arena *arena = out->arena;
    const dl_verdict *usual = kind->verdicts;
    const dl_deadlock *example = dl_kind_example(arena, kind);
    dl_md_line(out, "## ", dl_kind_title(arena, overview->summary, kind, rank), "\n\n");
    dl_entries statements = dl_counts_top(arena, &kind->counts[DL_STATEMENTS], SIZE_MAX);
    DL_EACH (statement, statements) {
        dl_md_line(out, "Statement, ", dl_losses(arena, kind, *statement), ":\n\n");
        dl_md_sql(out, dl_entry_part(*statement, 0), 0);
    }
    dl_facts facts = dl_kind_facts(arena, kind);
    DL_EACH (fact, facts)
        add_fact(out, fact->label, fact->prose);
    add_fact(out, "Trend", trend_of(arena, &kind->timeline, overview->summary));
    add_fact(out, "Fix", usual->remedy ? usual->remedy->text : DL_NULL);
    add_fact(out, "Fingerprint", dl_code(arena, kind->fingerprint));
    add_fact(out, "Example", dl_code(arena, dl_example_location(arena, kind)));
    dl_add_char(out, '\n');
    if (example != NULL) {
        dl_md_line(out, "", example->diagnosis.headline, "\n\n");
        dl_md_mermaid(out, dl_ring_of(arena, example, true));
    }
}

static void end(dl_buf *out, const dl_overview *overview)
{
    dl_arena *arena = out->arena;
    dl_md_line(out, "", dl_kinds_left_out(arena, overview), "\n\n");
    dl_leagues leagues = dl_summary_leagues(arena, overview->summary);
    DL_EACH (league, leagues) {
        dl_add_format(out, "## %s\n\n| Name | Deadlocks | Share |\n| --- | ---: | ---: |\n",
                      league->title);
        DL_EACH (row, league->rows)
            add_row(out, row->name, row->count,
                    dl_share(arena, row->value, overview->summary->total), DL_NULL);
        dl_add_char(out, '\n');
    }
}

const dl_summary_format dl_markdown_summary = {begin, add_kind, end, .for_people = true};
