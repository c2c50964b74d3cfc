#include "render/summary/facts.h"

#include "render/phrases.h"

static dl_str table_of(dl_arena *arena, const dl_entry *entry)
{
    dl_str schema = dl_entry_part(entry, DL_PART_SCHEMA);
    return dl_format(arena, "%.*s%s%.*s", DL_F(schema), schema.size > 0 ? "." : "",
                     DL_F(dl_entry_part(entry, DL_PART_TABLE)));
}

/* A row is told by its table's name, so its database is named only where several are at hand. */
static dl_str name_of(dl_arena *arena, dl_aspect aspect, const dl_entry *entry, bool name_schema)
{
    dl_buf out = {arena};
    if (aspect == DL_KEYS)
        dl_add(&out, dl_entry_part(entry, DL_PART_PLACE));
    else if (aspect == DL_TABLES || aspect == DL_INDEXES)
        dl_add(&out, dl_code(arena, table_of(arena, entry)));
    else
        dl_add(&out, dl_code(arena, dl_entry_part(entry, 0)));
    if (aspect == DL_KEYS && name_schema && dl_entry_part(entry, DL_PART_SCHEMA).size > 0) {
        dl_add_cstr(&out, " of ");
        dl_add(&out, dl_code(arena, dl_entry_part(entry, DL_PART_SCHEMA)));
    }
    if (aspect == DL_INDEXES && dl_entry_part(entry, DL_PART_INDEX).size > 0) {
        dl_add_cstr(&out, " index ");
        dl_add(&out, dl_code(arena, dl_entry_part(entry, DL_PART_INDEX)));
    }
    return dl_text(&out);
}

static bool spans_schemas(dl_entries entries)
{
    DL_EACH (entry, entries)
        if (!dl_equal(dl_entry_part(*entry, DL_PART_SCHEMA),
                      dl_entry_part(entries.items[0], DL_PART_SCHEMA)))
            return true;
    return false;
}

static dl_str count_of(dl_arena *arena, const dl_counts *counts, const dl_entry *entry)
{
    return dl_format(arena, "%s%s", counts->approximate ? "≥" : "",
                     dl_count_text(arena, entry->count).data);
}

static dl_str list_of(dl_arena *arena, const dl_kind *kind, dl_aspect aspect)
{
    dl_entries top = dl_counts_top(arena, &kind->counts[aspect], SIZE_MAX);
    const char *separator = aspect == DL_KEYS || aspect == DL_INDEXES ? ",\n" : ", ";
    bool more = top.count > DL_LISTED_PER_KIND;
    top.count = dl_min(top.count, DL_LISTED_PER_KIND);
    dl_buf out = {arena};
    DL_EACH (entry, top) {
        dl_add_cstr(&out, out.size > 0 ? separator : "");
        dl_add(&out, name_of(arena, aspect, *entry, spans_schemas(top)));
        if ((*entry)->count < kind->count)
            dl_add_format(&out, " (%s)", count_of(arena, &kind->counts[aspect], *entry).data);
    }
    if (more)
        dl_add_format(&out, "%sand others", separator);
    dl_add_cstr(&out, kind->counts[aspect].approximate ? "; too many to count exactly" : "");
    return dl_text(&out);
}

static dl_str cycle_of(dl_arena *arena, const dl_kind *kind)
{
    if (kind->most_members <= 2)
        return DL_NULL;
    dl_str most = dl_counted(arena, kind->most_members, "transaction");
    if (kind->fewest_members == kind->most_members)
        return most;
    return dl_format(arena, "%u to %s", (unsigned)kind->fewest_members, most.data);
}

static dl_str other_patterns(dl_arena *arena, const dl_kind *kind)
{
    dl_buf out = {arena};
    for (const dl_verdict *other = kind->verdicts->next; other != NULL; other = other->next) {
        dl_add_cstr(&out, out.size > 0 ? ", " : "");
        dl_add(&out, dl_code(arena, other->total->pattern));
        dl_add_format(&out, " (%s)", dl_count_text(arena, other->count).data);
    }
    return dl_text(&out);
}

dl_facts dl_kind_facts(dl_arena *arena, const dl_kind *kind)
{
    const dl_fact all[] = {
        {"Tables", list_of(arena, kind, DL_INDEXES)},
        {"Hot keys", list_of(arena, kind, DL_KEYS)},
        {"Users", list_of(arena, kind, DL_USERS)},
        {"Servers", list_of(arena, kind, DL_SERVERS)},
        {"Cycle", cycle_of(arena, kind)},
        {"Also as", other_patterns(arena, kind)},
        {"Seen", dl_period(arena, kind->timeline.first, kind->timeline.last)},
    };
    dl_facts facts = {0};
    for (size_t i = 0; i < DL_COUNT(all); i++)
        if (all[i].prose.size > 0)
            *DL_PUSH(arena, facts) = all[i];
    return facts;
}

dl_str dl_kind_title(dl_arena *arena, const dl_summary *summary, const dl_kind *kind, size_t rank)
{
    dl_str verdict =
        dl_verdict_text(arena, kind->verdicts->total->pattern, kind->verdicts->confidence);
    return dl_format(arena, "%zu. %.*s: %s, %s", rank, DL_F(verdict),
                     dl_counted(arena, kind->count, "deadlock").data,
                     dl_share(arena, kind->count, summary->total).data);
}

dl_str dl_example_location(dl_arena *arena, const dl_kind *kind)
{
    return dl_location(arena, kind->verdicts->source, kind->verdicts->line);
}

dl_str dl_fraction(dl_arena *arena, int64_t count, const dl_summary *summary)
{
    return dl_format(arena, "%.6g", (double)count / (double)summary->total);
}

dl_str dl_losses(dl_arena *arena, const dl_kind *kind, const dl_entry *statement)
{
    bool only_one = kind->counts[DL_STATEMENTS].capacity == 1;
    if (statement->sum == DL_UNKNOWN || only_one)
        return DL_NULL;
    if (statement->sum == 0)
        return kind->count > 1 ? DL_S("never rolled back") : DL_NULL;
    if (kind->count == 1)
        return DL_S("rolled back");
    return dl_format(arena, "rolled back %s (%s)", dl_counted(arena, statement->sum, "time").data,
                     dl_share(arena, statement->sum, kind->count).data);
}

static dl_league league_of(dl_arena *arena, const dl_summary *summary, dl_aspect aspect)
{
    static const char *const titles[] = {[DL_TABLES] = "Hot tables",
                                         [DL_KEYS] = "Hot keys",
                                         [DL_USERS] = "Users",
                                         [DL_SERVERS] = "Servers"};
    const dl_counts *counts = &summary->counts[aspect];
    dl_entries top = dl_counts_top(arena, counts, dl_listed_overall(aspect));
    bool name_schema = aspect == DL_KEYS && spans_schemas(top);
    dl_league league = {titles[aspect]};
    DL_EACH (entry, top) {
        dl_standing *row = DL_PUSH(arena, league.rows);
        *row = (dl_standing){name_of(arena, aspect, *entry, name_schema),
                             count_of(arena, counts, *entry), (*entry)->count};
        if ((*entry)->sum != DL_UNKNOWN)
            row->name = dl_format(arena, "%.*s (%s missed)", DL_F(row->name),
                                  dl_count_text(arena, (*entry)->sum).data);
    }
    return league;
}

size_t dl_listed_overall(dl_aspect aspect)
{
    return aspect == DL_SERVERS ? 100 : 10;
}

dl_leagues dl_summary_leagues(dl_arena *arena, const dl_summary *summary)
{
    static const dl_aspect order[] = {DL_TABLES, DL_KEYS, DL_USERS, DL_SERVERS};
    dl_leagues leagues = {0};
    for (size_t i = 0; i < DL_COUNT(order); i++)
        if (summary->counts[order[i]].capacity > 0)
            *DL_PUSH(arena, leagues) = league_of(arena, summary, order[i]);
    return leagues;
}

dl_str dl_summary_title(dl_arena *arena, const dl_overview *overview)
{
    const dl_summary *summary = overview->summary;
    if (summary->total == 0)
        return overview->read_whole ? DL_S("No deadlock") : DL_S("The input could not be read");
    return dl_format(arena, "%s of %s", dl_counted(arena, summary->total, "deadlock").data,
                     dl_counted(arena, (int64_t)summary->kinds.count, "kind").data);
}

static void add_caveat(dl_arena *arena, dl_strs *caveats, int64_t count, const char *rest)
{
    if (count > 0)
        *DL_PUSH(arena, *caveats) =
            dl_format(arena, "%s %s", dl_counted(arena, count, "deadlock").data, rest);
}

dl_strs dl_summary_caveats(dl_arena *arena, const dl_overview *overview)
{
    const dl_summary *summary = overview->summary;
    dl_strs caveats = {0};
    if (!overview->read_whole && summary->total > 0)
        *DL_PUSH(arena, caveats) = DL_S("Some input could not be read, so there may be more.");
    add_caveat(arena, &caveats, summary->missed, "missed between polls, and not counted here.");
    add_caveat(arena, &caveats, summary->total - summary->timeline.count,
               "with no time, counted but in no trend.");
    add_caveat(arena, &caveats, summary->incomplete, "with part of the report missing.");
    if (summary->guessed_keys)
        *DL_PUSH(arena, caveats) =
            DL_S("Keys are guessed from their bytes; --schema names and decodes them.");
    if (dl_any_approximate(summary->counts, DL_ASPECTS))
        *DL_PUSH(arena, caveats) = DL_S("Counts marked ≥ are approximate: there were too many "
                                        "different values to count each one exactly.");
    return caveats;
}

dl_str dl_kinds_left_out(dl_arena *arena, const dl_overview *overview)
{
    const dl_summary *summary = overview->summary;
    int64_t deadlocks = 0;
    for (size_t i = overview->shown; i < summary->kinds.count; i++)
        deadlocks += summary->kinds.items[i]->count;
    if (deadlocks == 0)
        return DL_NULL;
    return dl_format(
        arena, "Not shown: %s with %s (%s). `--top 0` shows every kind.",
        dl_counted(arena, (int64_t)(summary->kinds.count - overview->shown), "smaller kind").data,
        dl_counted(arena, deadlocks, "deadlock").data,
        dl_share(arena, deadlocks, summary->total).data);
}

dl_str dl_sparkline(dl_arena *arena, const dl_timeline *part, const dl_timeline *whole)
{
    static const char *const bars[] = {"·", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    dl_trend trend = dl_timeline_trend(part, whole);
    if (trend.count < 2)
        return DL_NULL;
    dl_buf out = {arena};
    for (size_t i = 0; i < trend.count; i++)
        dl_add_cstr(&out, bars[(trend.buckets[i] * 8 + trend.peak - 1) / trend.peak]);
    return dl_text(&out);
}

dl_str dl_trend_scale(dl_arena *arena, const dl_trend *trend)
{
    return dl_format(arena, "Each bar is %s; the busiest has %s.",
                     dl_duration(arena, trend->width).data,
                     dl_counted(arena, trend->peak, "deadlock").data);
}
