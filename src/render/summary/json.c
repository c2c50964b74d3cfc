#include "history/history.h"
#include "render/summary/facts.h"

typedef struct {
    const char *list;
    const char *parts[DL_PART_PLACE + 2]; /* ends in NULL */
    const char *sum;
} aspect_names;

static const aspect_names names[] = {
    [DL_STATEMENTS] = {"statements", {"statement"}, "rolled_back"},
    [DL_INDEXES] = {"indexes", {"schema", "table", "index"}},
    [DL_KEYS] = {"keys", {"schema", "table", "index", "key", "place"}},
    [DL_USERS] = {"users", {"user"}},
    [DL_SERVERS] = {"servers", {"server"}, "missed"},
    [DL_TABLES] = {"tables", {"schema", "table"}},
};

static void add_entries(cJSON *parent, dl_entries entries, const aspect_names *name)
{
    cJSON *list = dl_json_add_array(parent, name->list);
    DL_EACH (entry, entries) {
        cJSON *item = dl_json_add_object(list, NULL);
        for (size_t part = 0; name->parts[part] != NULL; part++)
            dl_json_add_text(item, name->parts[part], dl_entry_part(*entry, part));
        dl_json_add_int(item, "count", (*entry)->count);
        if (name->sum != NULL)
            dl_json_add_int(item, name->sum, (*entry)->sum);
    }
}

static void add_aspects(dl_arena *arena, cJSON *parent, const dl_counts *counts, dl_aspect from,
                        dl_aspect to)
{
    cJSON *approximate = dl_json_new_array(arena);
    for (dl_aspect aspect = from; aspect < to; aspect++) {
        size_t most = aspect == DL_KEYS ? dl_listed_overall(aspect) : SIZE_MAX;
        add_entries(parent, dl_counts_top(arena, &counts[aspect], most), &names[aspect]);
        if (counts[aspect].approximate)
            dl_json_add_word(approximate, NULL, names[aspect].list);
    }
    dl_json_add(parent, "approximate", approximate);
}

static void add_times(dl_arena *arena, cJSON *parent, const dl_timeline *part,
                      const dl_timeline *whole)
{
    dl_json_add_text(parent, "first_time", dl_time_text(arena, part->first));
    dl_json_add_text(parent, "last_time", dl_time_text(arena, part->last));
    dl_trend trend = dl_timeline_trend(part, whole);
    if (trend.count == 0) {
        dl_json_add_null(parent, "trend");
        return;
    }
    dl_buf counts = {arena};
    for (size_t i = 0; i < trend.count; i++) {
        dl_add_char(&counts, i == 0 ? '[' : ',');
        dl_add_int(&counts, trend.buckets[i]);
    }
    dl_add_char(&counts, ']');
    dl_json_add(parent, "trend", cJSON_CreateRaw(dl_text(&counts).data));
}

static void add_count(dl_arena *arena, cJSON *parent, int64_t count, const dl_summary *summary)
{
    dl_json_add_int(parent, "count", count);
    dl_json_add(parent, "share", cJSON_CreateRaw(dl_fraction(arena, count, summary).data));
}

static void add_buckets(dl_arena *arena, cJSON *root, const dl_timeline *timeline)
{
    dl_trend trend = dl_timeline_trend(timeline, timeline);
    dl_json_add_text(root, "trend_start", dl_time_text(arena, trend.start));
    dl_json_add_int(root, "trend_step_seconds", trend.count > 0 ? trend.width : DL_UNKNOWN);
}

static void add_patterns(dl_arena *arena, cJSON *root, const dl_summary *summary)
{
    cJSON *list = dl_json_add_array(root, "patterns");
    DL_EACH (total, summary->patterns) {
        cJSON *item = dl_json_add_object(list, NULL);
        dl_json_add_text(item, "pattern", (*total)->pattern);
        add_count(arena, item, (*total)->count, summary);
        add_times(arena, item, &(*total)->timeline, &summary->timeline);
    }
}

/* The object is left open, for its groups to follow one at a time. */
static void begin(dl_buf *out, const dl_overview *overview)
{
    const dl_summary *summary = overview->summary;
    cJSON *root = dl_json_new_object(out->arena);
    dl_json_add_int(root, "format_version", DL_FORMAT_VERSION);
    dl_json_add_int(root, "total", summary->total);
    dl_json_add_int(root, "kinds", (int64_t)summary->kinds.count);
    dl_json_add_int(root, "missed", summary->missed);
    dl_json_add_int(root, "incomplete", summary->incomplete);
    dl_json_add_int(root, "untimed", summary->total - summary->timeline.count);
    dl_json_add_bool(root, "unreadable_input", !overview->read_whole);
    dl_json_add_bool(root, "guessed_keys", summary->guessed_keys);
    add_times(out->arena, root, &summary->timeline, &summary->timeline);
    add_buckets(out->arena, root, &summary->timeline);
    add_patterns(out->arena, root, summary);
    add_aspects(out->arena, root, summary->counts, DL_KEYS, DL_ASPECTS);
    dl_json_print(out, root, false);
    out->size--;
    dl_add_cstr(out, ",\"groups\":[");
}

static void add_verdicts(cJSON *group, const dl_verdict *usual)
{
    cJSON *list = dl_json_add_array(group, "patterns");
    for (const dl_verdict *verdict = usual; verdict != NULL; verdict = verdict->next) {
        cJSON *item = dl_json_add_object(list, NULL);
        dl_json_add_text(item, "pattern", verdict->total->pattern);
        dl_json_add_int(item, "count", verdict->count);
    }
    cJSON *example = dl_json_add_object(group, "example");
    dl_json_add_text(example, "id", usual->id);
    dl_json_add_text(example, "name", usual->source);
    dl_json_add_int(example, "line", usual->line);
    if (usual->remedy == NULL) {
        dl_json_add_null(group, "remedy");
        return;
    }
    cJSON *remedy = dl_json_add_object(group, "remedy");
    dl_json_add_text(remedy, "id", usual->remedy->id);
    dl_json_add_text(remedy, "text", usual->remedy->text);
}

static void add_kind(dl_buf *out, const dl_overview *overview, const dl_kind *kind, size_t rank)
{
    cJSON *group = dl_json_new_object(out->arena);
    dl_json_add_text(group, "fingerprint", kind->fingerprint);
    dl_json_add_text(group, "pattern", kind->verdicts->total->pattern);
    dl_json_add_word(group, "confidence", dl_confidence_name(kind->verdicts->confidence));
    add_count(out->arena, group, kind->count, overview->summary);
    dl_json_add_int(group, "fewest_members", kind->fewest_members);
    dl_json_add_int(group, "most_members", kind->most_members);
    dl_json_add_text(group, "usual_victim", dl_kind_loser(out->arena, kind));
    add_aspects(out->arena, group, kind->counts, DL_STATEMENTS, DL_TABLES);
    add_times(out->arena, group, &kind->timeline, &overview->summary->timeline);
    add_verdicts(group, kind->verdicts);
    dl_add_cstr(out, rank > 1 ? ",\n" : "\n");
    dl_json_print(out, group, false);
}

static void end(dl_buf *out, const dl_overview *overview)
{
    dl_add_cstr(out, overview->shown > 0 ? "\n]}\n" : "]}\n");
}

const dl_summary_format dl_json_summary = {begin, add_kind, end};
