#include "render/lines.h"
#include "render/phrases.h"
#include "render/summary/facts.h"

enum { INDENT = 2, VALUE_COLUMN = 13, LONGEST_STATEMENT = 600 };

static void put_right_aligned(dl_lines *lines, dl_style style, dl_str text, size_t end)
{
    dl_pad_to(lines, end - dl_min(dl_display_width(text), end));
    dl_put(lines, style, text);
    dl_put(lines, DL_PLAIN, DL_S("  "));
}

/* Starts a row with a count and its share of the total, which is the widest count there is. */
static void begin_row(dl_lines *lines, const dl_summary *summary, dl_str count, int64_t value)
{
    dl_arena *arena = lines->out->arena;
    size_t end = INDENT + dl_count_text(arena, summary->total).size;
    size_t share_end = end + sizeof " >99.9%";
    dl_begin_line(lines, 0, share_end + 2);
    put_right_aligned(lines, DL_PLAIN, count, end);
    put_right_aligned(lines, DL_FAINT, dl_share(arena, value, summary->total), share_end);
}

static void put_heading(dl_lines *lines, const char *title)
{
    dl_end_line(lines);
    dl_paragraph(lines, 0, DL_STRONG, dl_cstr(title));
}

static void put_span(dl_lines *lines, const dl_timeline *timeline)
{
    dl_arena *arena = lines->out->arena;
    dl_trend trend = dl_timeline_trend(timeline, timeline);
    if (trend.count > 0)
        dl_paragraph(lines, INDENT, DL_PLAIN, dl_period(arena, timeline->first, timeline->last));
    if (trend.count > 1) {
        dl_paragraph(lines, INDENT, DL_CAUTION, dl_sparkline(arena, timeline, timeline));
        dl_paragraph(lines, INDENT, DL_FAINT, dl_trend_scale(arena, &trend));
    }
}

static void begin(dl_buf *out, const dl_overview *overview)
{
    const dl_summary *summary = overview->summary;
    dl_lines lines = {out, overview->color};
    if (summary->total == 0)
        return;
    dl_paragraph(&lines, 0, DL_STRONG, dl_summary_title(out->arena, overview));
    put_span(&lines, &summary->timeline);
    dl_strs caveats = dl_summary_caveats(out->arena, overview);
    DL_EACH (caveat, caveats)
        dl_labelled(&lines, INDENT, DL_CAUTION, DL_S("note: "), *caveat);
    put_heading(&lines, "Patterns");
    DL_EACH (total, summary->patterns) {
        begin_row(&lines, summary, dl_count_text(out->arena, (*total)->count), (*total)->count);
        dl_put(&lines, DL_PLAIN, (*total)->pattern);
        dl_end_line(&lines);
    }
}

static void begin_fact(dl_lines *lines, const char *label)
{
    dl_begin_line(lines, INDENT, VALUE_COLUMN);
    dl_put(lines, DL_FAINT, dl_cstr(label));
    dl_pad_to(lines, VALUE_COLUMN);
}

static void put_fact(dl_lines *lines, const char *label, dl_style style, dl_str prose)
{
    for (size_t at = 0, end; at < prose.size; at = end + 1) {
        end = dl_line_end(prose, at);
        begin_fact(lines, at == 0 ? label : "");
        dl_put_prose(lines, style, dl_slice(prose, at, end));
        dl_end_line(lines);
    }
}

static void put_statements(dl_lines *lines, const dl_kind *kind)
{
    dl_arena *arena = lines->out->arena;
    dl_entries statements = dl_counts_top(arena, &kind->counts[DL_STATEMENTS], SIZE_MAX);
    DL_EACH (statement, statements) {
        begin_fact(lines, "Statement");
        dl_put(lines, DL_CODE, dl_shorten(arena, dl_entry_part(*statement, 0), LONGEST_STATEMENT));
        dl_end_line(lines);
        put_fact(lines, "", DL_PLAIN, dl_losses(arena, kind, *statement));
    }
}

static void add_kind(dl_buf *out, const dl_overview *overview, const dl_kind *kind, size_t rank)
{
    dl_arena *arena = out->arena;
    dl_lines lines = {out, overview->color};
    dl_end_line(&lines);
    dl_paragraph(&lines, 0, DL_BAD, dl_kind_title(arena, overview->summary, kind, rank));
    put_statements(&lines, kind);
    dl_facts facts = dl_kind_facts(arena, kind);
    DL_EACH (fact, facts)
        put_fact(&lines, fact->label, DL_PLAIN, fact->prose);
    put_fact(&lines, "Trend", DL_CAUTION,
             dl_sparkline(arena, &kind->timeline, &overview->summary->timeline));
    begin_fact(&lines, "Example");
    dl_put_unbroken(&lines, DL_PLAIN, dl_example_location(arena, kind));
    dl_end_line(&lines);
    const dl_deadlock *example = dl_kind_example(arena, kind);
    put_fact(&lines, "", DL_PLAIN, example ? example->diagnosis.headline : DL_NULL);
    put_fact(&lines, "Fix", DL_GOOD,
             kind->verdicts->remedy ? kind->verdicts->remedy->text : DL_NULL);
    put_fact(&lines, "Kind", DL_PLAIN,
             dl_format(arena, "--fingerprint %.*s", DL_F(kind->fingerprint)));
}

static void end(dl_buf *out, const dl_overview *overview)
{
    dl_lines lines = {out, overview->color};
    dl_str left_out = dl_kinds_left_out(out->arena, overview);
    if (left_out.data != NULL) {
        dl_end_line(&lines);
        dl_paragraph(&lines, 0, DL_PLAIN, left_out);
    }
    dl_leagues leagues = dl_summary_leagues(out->arena, overview->summary);
    DL_EACH (league, leagues) {
        put_heading(&lines, league->title);
        DL_EACH (row, league->rows) {
            begin_row(&lines, overview->summary, row->count, row->value);
            dl_put_prose(&lines, DL_PLAIN, row->name);
            dl_end_line(&lines);
        }
    }
}

const dl_summary_format dl_text_summary = {begin, add_kind, end, .for_people = true};
