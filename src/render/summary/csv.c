#include "render/escape.h"
#include "render/summary/facts.h"

static void begin(dl_buf *out, const dl_overview *overview)
{
    (void)overview;
    dl_add_cstr(out, "rank,fingerprint,pattern,confidence,count,share,statements,usual_victim,"
                     "indexes,keys,users,servers,approximate,first_time,last_time,trend,example,"
                     "remedy\r\n");
}

static void add_name(dl_buf *out, dl_aspect aspect, const dl_entry *entry)
{
    size_t parts = aspect == DL_KEYS || aspect == DL_INDEXES ? DL_PART_KEY : 1, start = out->size;
    for (size_t i = 0; i < parts; i++) {
        dl_str part = dl_entry_part(entry, i);
        dl_add_cstr(out, part.size > 0 && out->size > start ? "." : "");
        dl_add(out, part);
    }
    if (aspect == DL_KEYS) {
        dl_add_cstr(out, ": ");
        dl_add(out, dl_entry_part(entry, DL_PART_PLACE));
    }
}

/* One entry a line. */
static dl_str list_of(dl_arena *arena, const dl_kind *kind, dl_aspect aspect)
{
    dl_buf out = {arena};
    dl_entries top = dl_counts_top(arena, &kind->counts[aspect],
                                   aspect == DL_KEYS ? DL_LISTED_PER_KIND : SIZE_MAX);
    DL_EACH (entry, top) {
        dl_add_cstr(&out, entry > top.items ? "\n" : "");
        add_name(&out, aspect, *entry);
        if (aspect != DL_STATEMENTS)
            dl_add_format(&out, " (%u)", (unsigned)(*entry)->count);
    }
    return dl_text(&out);
}

static dl_str trend_of(dl_arena *arena, const dl_kind *kind, const dl_summary *summary)
{
    dl_trend trend = dl_timeline_trend(&kind->timeline, &summary->timeline);
    dl_buf out = {arena};
    for (size_t i = 0; i < trend.count; i++) {
        dl_add_repeat(&out, ' ', i > 0);
        dl_add_int(&out, trend.buckets[i]);
    }
    return dl_text(&out);
}

static void add_kind(dl_buf *out, const dl_overview *overview, const dl_kind *kind, size_t rank)
{
    dl_arena *arena = out->arena;
    const dl_verdict *usual = kind->verdicts;
    const dl_str cells[] = {
        kind->fingerprint,
        usual->total->pattern,
        dl_cstr(dl_confidence_name(usual->confidence)),
        dl_format(arena, "%lld", (long long)kind->count),
        dl_fraction(arena, kind->count, overview->summary),
        list_of(arena, kind, DL_STATEMENTS),
        dl_kind_loser(arena, kind),
        list_of(arena, kind, DL_INDEXES),
        list_of(arena, kind, DL_KEYS),
        list_of(arena, kind, DL_USERS),
        list_of(arena, kind, DL_SERVERS),
        dl_any_approximate(kind->counts, DL_COUNT(kind->counts)) ? DL_S("true") : DL_S("false"),
        dl_time_text(arena, kind->timeline.first),
        dl_time_text(arena, kind->timeline.last),
        trend_of(arena, kind, overview->summary),
        dl_example_location(arena, kind),
        usual->remedy ? usual->remedy->text : DL_NULL,
    };
    dl_add_int(out, (int64_t)rank);
    for (size_t i = 0; i < DL_COUNT(cells); i++) {
        dl_add_char(out, ',');
        dl_add_csv_cell(out, cells[i]);
    }
    dl_add_cstr(out, "\r\n");
}

const dl_summary_format dl_csv_summary = {begin, add_kind};
