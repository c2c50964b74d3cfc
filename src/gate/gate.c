#include "gate/gate.h"

#include "base/utf8.h"
#include "classify/classify.h"

#include <stdlib.h>

/* These bound the memory of a kind, and the time spent on prose that no report has room for. */
enum { MOST_TEXTS = 8, LONGEST_TEXT = 500, MOST_EXPLAINED = 1000 };

dl_gate dl_new_gate(dl_arena *arena)
{
    return (dl_gate){arena, DL_UNKNOWN, .positions = {sizeof(size_t)}};
}

void dl_gate_free(dl_gate *gate)
{
    free(gate->findings.items);
    dl_map_free(&gate->positions);
}

/* The list is on the heap, because an arena would keep every size that it outgrew. */
static void add_finding(dl_gate *gate, dl_str fingerprint)
{
    dl_gate_findings *list = &gate->findings;
    if (list->count == list->capacity) {
        list->capacity = list->capacity * 2 + 16;
        list->items = dl_realloc(list->items, list->capacity * sizeof *list->items);
    }
    list->items[list->count++] = (dl_gate_finding){dl_copy(gate->arena, fingerprint)};
}

static dl_gate_finding *finding_for(dl_gate *gate, dl_str fingerprint)
{
    bool added;
    size_t *position = dl_map_put(&gate->positions, dl_hash(fingerprint, 0), &added);
    if (added) {
        *position = gate->findings.count;
        add_finding(gate, fingerprint);
    }
    return &gate->findings.items[*position];
}

const dl_gate_finding *dl_gate_find(const dl_gate *gate, dl_str fingerprint)
{
    const size_t *position = dl_map_get(&gate->positions, dl_hash(fingerprint, 0));
    return position != NULL ? &gate->findings.items[*position] : NULL;
}

void dl_gate_accept(dl_gate *gate, const dl_gate_finding *entry)
{
    dl_gate_finding *finding = finding_for(gate, entry->fingerprint);
    *finding = *entry;
    finding->accepted = true;
}

static dl_str copy_start(dl_arena *arena, dl_str text)
{
    if (text.size <= LONGEST_TEXT)
        return dl_copy(arena, text);
    return dl_format(arena, "%.*s…", (int)dl_character_start(text, LONGEST_TEXT), text.data);
}

static int by_text(const void *a, const void *b)
{
    return dl_compare(*(const dl_str *)a, *(const dl_str *)b);
}

/* Sorted, so that a baseline does not change with the order of members. */
static dl_strs keep_distinct(dl_arena *arena, dl_strs texts)
{
    dl_strs kept = {0};
    if (texts.count > 0)
        qsort(texts.items, texts.count, sizeof *texts.items, by_text);
    DL_EACH (text, texts)
        if (kept.count < MOST_TEXTS && text->size > 0 &&
            (text == texts.items || !dl_equal(text[0], text[-1])))
            *DL_PUSH(arena, kept) = copy_start(arena, *text);
    return kept;
}

static void name_kind(dl_arena *arena, dl_gate_finding *finding, dl_arena *scratch,
                      const dl_deadlock *deadlock)
{
    dl_strs tables = {0}, statements = {0};
    DL_EACH (member, deadlock->transactions) {
        *DL_PUSH(scratch, statements) = member->normalised;
        *DL_PUSH(scratch, tables) = member->waits ? member->waits->table : DL_NULL;
    }
    finding->pattern = dl_copy(arena, deadlock->diagnosis.pattern);
    finding->tables = keep_distinct(arena, tables);
    finding->statements = keep_distinct(arena, statements);
}

static void take_example(dl_gate *gate, dl_gate_finding *finding, dl_arena *scratch,
                         dl_deadlock *deadlock, const dl_schema *schema)
{
    const dl_diagnosis *diagnosis = &deadlock->diagnosis;
    finding->line = deadlock->source.line;
    finding->file =
        finding->line != DL_UNKNOWN ? dl_copy(gate->arena, deadlock->source.name) : DL_NULL;
    finding->headline = dl_cstr(dl_pattern_summary(diagnosis->pattern));
    if (finding->accepted)
        return;
    name_kind(gate->arena, finding, scratch, deadlock);
    if (gate->explained++ >= MOST_EXPLAINED)
        return;
    dl_describe(scratch, deadlock, &(dl_analysis){schema, .redact = true});
    finding->headline = dl_copy(gate->arena, diagnosis->headline);
    if (diagnosis->remedies.count > 0)
        finding->remedy = dl_copy(gate->arena, diagnosis->remedies.items[0].text);
}

void dl_gate_add(dl_gate *gate, dl_arena *scratch, dl_deadlock *deadlock, const dl_schema *schema)
{
    dl_gate_finding *finding = finding_for(gate, deadlock->fingerprint);
    bool forbidden = false;
    DL_EACH (pattern, gate->fail_on)
        forbidden |= dl_equal(*pattern, deadlock->diagnosis.pattern);
    /* One kind can get several diagnoses, and the example should be one that fails. */
    if (finding->count++ == 0 || (forbidden && !finding->forbidden))
        take_example(gate, finding, scratch, deadlock, schema);
    finding->forbidden |= forbidden;
}

static bool is_over_limit(const dl_gate *gate)
{
    int64_t count = 0;
    DL_EACH (finding, gate->findings)
        count += finding->accepted ? 0 : finding->count;
    return gate->max != DL_UNKNOWN ? count > gate->max : gate->fail_on.count == 0;
}

static int by_rank(const void *left, const void *right)
{
    const dl_gate_finding *a = left, *b = right;
    if (a->standing != b->standing)
        return a->standing < b->standing ? -1 : 1;
    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    return dl_compare(a->fingerprint, b->fingerprint);
}

void dl_gate_judge(dl_gate *gate)
{
    bool over = is_over_limit(gate);
    DL_EACH (finding, gate->findings) {
        if (finding->accepted)
            finding->standing = finding->count > 0 ? DL_ACCEPTED : DL_UNSEEN;
        else
            finding->standing = over || finding->forbidden ? DL_FAILING : DL_TOLERATED;
        gate->kinds[finding->standing]++;
        gate->deadlocks[finding->standing] += finding->count;
    }
    if (gate->findings.count > 0)
        qsort(gate->findings.items, gate->findings.count, sizeof(dl_gate_finding), by_rank);
    gate->outcome = gate->kinds[DL_FAILING] > 0 ? DL_FAIL : DL_PASS;
    if (gate->trouble.data != NULL) {
        /* What could not be read may hold the kinds that were not seen. */
        gate->findings.count -= (size_t)gate->kinds[DL_UNSEEN];
        gate->kinds[DL_UNSEEN] = 0;
        gate->outcome = DL_CANNOT_TELL;
    }
}
