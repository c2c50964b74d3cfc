#include "group/summary.h"

#include "history/history.h"

/* Entries in the counts of the summary, of a leader, and of one of the many small kinds. */
enum { OVERALL_LIMIT = 4096, LEADER_LIMIT = 1024, SMALL_LIMIT = 16 };

dl_summary dl_summary_new(size_t leaders)
{
    dl_map pointers = {sizeof(void *)};
    return (dl_summary){.missed = DL_UNKNOWN,
                        .leaders = leaders,
                        .kind_index = pointers,
                        .pattern_index = pointers,
                        .remedy_index = pointers};
}

void dl_summary_free(dl_summary *summary)
{
    dl_map_free(&summary->kind_index);
    dl_map_free(&summary->pattern_index);
    dl_map_free(&summary->remedy_index);
    dl_arena_free(&summary->arena);
}

static dl_kind *kind_of(dl_summary *summary, uint64_t hash, dl_str fingerprint)
{
    dl_kind **kind = dl_map_put(&summary->kind_index, hash, NULL);
    if (*kind == NULL) {
        *DL_PUSH(&summary->arena, summary->kinds) = *kind = DL_NEW(&summary->arena, dl_kind);
        (*kind)->fingerprint = dl_copy(&summary->arena, fingerprint);
        (*kind)->fewest_members = UINT32_MAX;
    }
    return *kind;
}

static dl_pattern_total *total_of(dl_summary *summary, uint64_t hash, dl_str pattern)
{
    dl_pattern_total **total = dl_map_put(&summary->pattern_index, hash, NULL);
    if (*total == NULL) {
        *total = DL_NEW(&summary->arena, dl_pattern_total);
        *DL_PUSH(&summary->arena, summary->patterns) = *total;
        (*total)->hash = hash;
        (*total)->pattern = dl_copy(&summary->arena, pattern);
    }
    return *total;
}

static dl_verdict *verdict_of(dl_summary *summary, const dl_deadlock *deadlock,
                              const dl_sighting *sighting)
{
    dl_kind *kind = kind_of(summary, sighting->kind, deadlock->fingerprint);
    for (dl_verdict *verdict = kind->verdicts; verdict != NULL; verdict = verdict->next)
        if (verdict->total->hash == sighting->pattern)
            return verdict;
    dl_verdict *verdict = DL_NEW(&summary->arena, dl_verdict);
    *verdict = (dl_verdict){kind, total_of(summary, sighting->pattern, deadlock->diagnosis.pattern),
                            kind->verdicts};
    kind->verdicts = verdict;
    return verdict;
}

/* Of two kinds with one count, the first to reach it ranks higher. So a kind can end among the N
 * largest only if it was among the first N to reach its count, and those are known on the spot. */
static void count_kind(dl_summary *summary, dl_kind *kind, const dl_deadlock *deadlock)
{
    if ((size_t)kind->count == summary->reached.count)
        (void)DL_PUSH(&summary->arena, summary->reached);
    kind->leader |= summary->reached.items[kind->count++]++ < summary->leaders;
    kind->latest = (uint32_t)summary->total;
    kind->fewest_members = (uint32_t)dl_min(kind->fewest_members, deadlock->transactions.count);
    kind->most_members = (uint32_t)dl_max(kind->most_members, deadlock->transactions.count);
    dl_timeline_add(&summary->arena, &kind->timeline, deadlock->time);
}

/* A sum is unknown until something known is added, and stops at the largest number. */
static void add_known(int64_t *sum, int64_t amount)
{
    if (amount != DL_UNKNOWN && __builtin_add_overflow(*sum > 0 ? *sum : 0, amount, sum))
        *sum = INT64_MAX;
}

typedef struct {
    dl_summary *summary;
    dl_arena *scratch;
    const dl_deadlock *deadlock;
    const dl_transaction *member;
    const uint64_t *hashes;
} counting;

static void count_aspect(const counting *at, dl_counts *counts, size_t limit, dl_aspect aspect)
{
    dl_arena *arena = &at->summary->arena;
    bool added;
    dl_entry *entry = dl_counts_add(arena, &counts[aspect], limit, at->hashes[aspect],
                                    (uint32_t)at->summary->total, &added);
    if (added)
        dl_label_aspect(arena, entry, aspect, at->scratch, at->deadlock, at->member);
    if (added && aspect == DL_KEYS)
        DL_EACH (value, at->member->waits->records.items[0].key)
            at->summary->guessed_keys |= value->guessed;
    if (aspect == DL_SERVERS)
        add_known(&entry->sum, at->deadlock->missed);
    if (aspect == DL_STATEMENTS && at->deadlock->victim != DL_UNKNOWN)
        add_known(&entry->sum, at->member->number == at->deadlock->victim);
}

static void count_member(const counting *at, dl_kind *kind)
{
    for (dl_aspect aspect = DL_STATEMENTS; aspect < DL_ASPECTS; aspect++) {
        if (at->hashes[aspect] == 0)
            continue;
        if (aspect < DL_TABLES)
            count_aspect(at, kind->counts, kind->leader ? LEADER_LIMIT : SMALL_LIMIT, aspect);
        if (aspect >= DL_KEYS)
            count_aspect(at, at->summary->counts, OVERALL_LIMIT, aspect);
    }
}

/* A whole report is clearer than a damaged one, then a surer verdict, then a shorter cycle. */
static int clarity_of(const dl_deadlock *deadlock)
{
    enum { LONG_CYCLE = 8 };
    int standing = (deadlock->missing.count == 0) * 3 + (int)deadlock->diagnosis.confidence;
    return (standing + 1) * (LONG_CYCLE + 1) -
           (int)dl_min(deadlock->transactions.count, LONG_CYCLE);
}

dl_verdict *dl_summary_count(dl_summary *summary, dl_arena *scratch, const dl_deadlock *deadlock,
                             const dl_sighting *sighting)
{
    summary->total++;
    summary->incomplete += deadlock->missing.count > 0;
    add_known(&summary->missed, deadlock->missed);
    dl_timeline_add(&summary->arena, &summary->timeline, deadlock->time);

    dl_verdict *verdict = verdict_of(summary, deadlock, sighting);
    verdict->count++;
    verdict->total->count++;
    dl_timeline_add(&summary->arena, &verdict->total->timeline, deadlock->time);
    count_kind(summary, verdict->kind, deadlock);
    for (size_t i = 0; i < deadlock->transactions.count; i++)
        count_member(&(counting){summary, scratch, deadlock, &deadlock->transactions.items[i],
                                 sighting->members[i]},
                     verdict->kind);

    bool lacks_example = verdict->kind->leader && verdict->json.data == NULL;
    return lacks_example || clarity_of(deadlock) > verdict->clarity ? verdict : NULL;
}

/* Kinds on one table often share their remedy, which is the longest text that a kind keeps. */
static const dl_remedy *keep_remedy(dl_summary *summary, const dl_remedy *remedy)
{
    dl_arena *arena = &summary->arena;
    dl_remedy **kept =
        dl_map_put(&summary->remedy_index, dl_hash(remedy->text, dl_hash(remedy->id, 0)), NULL);
    if (*kept == NULL) {
        *kept = DL_NEW(arena, dl_remedy);
        **kept = (dl_remedy){dl_copy(arena, remedy->id), dl_copy(arena, remedy->text)};
    }
    return *kept;
}

void dl_summary_keep(dl_summary *summary, dl_verdict *verdict, dl_arena *scratch,
                     const dl_deadlock *deadlock)
{
    const dl_diagnosis *diagnosis = &deadlock->diagnosis;
    if (!dl_equal(summary->source, deadlock->source.name))
        summary->source = dl_copy(&summary->arena, deadlock->source.name);
    verdict->source = summary->source;
    verdict->line = deadlock->source.line;
    verdict->id = dl_copy(&summary->arena, deadlock->id);
    verdict->clarity = clarity_of(deadlock);
    verdict->confidence = diagnosis->confidence;
    verdict->remedy =
        diagnosis->remedies.count > 0 ? keep_remedy(summary, diagnosis->remedies.items) : NULL;
    if (!verdict->kind->leader)
        return;
    dl_buf json = {scratch};
    dl_add_deadlock_json(&json, deadlock);
    verdict->json = dl_copy(&summary->arena, dl_text(&json));
}
