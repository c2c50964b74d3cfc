#include "group/summary.h"

#include "history/history.h"

#include <stdlib.h>

static int kinds_by_count(const void *left, const void *right)
{
    const dl_kind *a = *(dl_kind *const *)left, *b = *(dl_kind *const *)right;
    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    return (a->latest > b->latest) - (a->latest < b->latest);
}

static int patterns_by_count(const void *left, const void *right)
{
    const dl_pattern_total *a = *(dl_pattern_total *const *)left;
    const dl_pattern_total *b = *(dl_pattern_total *const *)right;
    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    return dl_compare(a->pattern, b->pattern);
}

/* "unknown" is the lack of a verdict, so any verdict is more telling. */
static int64_t standing(const dl_verdict *verdict)
{
    return dl_equal(verdict->total->pattern, DL_S("unknown")) ? 0 : verdict->count;
}

static void put_usual_verdict_first(dl_kind *kind)
{
    dl_verdict **usual = &kind->verdicts;
    for (dl_verdict **link = usual; *link != NULL; link = &(*link)->next)
        if (standing(*link) >= standing(*usual))
            usual = link;
    dl_verdict *verdict = *usual;
    if (verdict == NULL)
        return;
    *usual = verdict->next;
    verdict->next = kind->verdicts;
    kind->verdicts = verdict;
}

void dl_summary_rank(dl_summary *summary)
{
    if (summary->total == 0)
        return;
    qsort(summary->kinds.items, summary->kinds.count, sizeof(void *), kinds_by_count);
    qsort(summary->patterns.items, summary->patterns.count, sizeof(void *), patterns_by_count);
    DL_EACH (kind, summary->kinds)
        put_usual_verdict_first(*kind);
}

const dl_deadlock *dl_kind_example(dl_arena *arena, const dl_kind *kind)
{
    dl_batch batch = {0};
    for (const dl_verdict *at = kind->verdicts; at != NULL && batch.found.count == 0; at = at->next)
        if (at->json.data != NULL)
            dl_read_history(arena, at->json, DL_INPUT_ENDS, &batch);
    return batch.found.count > 0 ? &batch.found.items[0].deadlock : NULL;
}

dl_str dl_kind_loser(dl_arena *arena, const dl_kind *kind)
{
    const dl_entry *loser = NULL;
    dl_entries statements = dl_counts_top(arena, &kind->counts[DL_STATEMENTS], SIZE_MAX);
    DL_EACH (statement, statements)
        if ((*statement)->sum > (loser ? loser->sum : 0))
            loser = *statement;
    return loser ? dl_entry_part(loser, 0) : DL_NULL;
}
