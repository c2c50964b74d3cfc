/* The prose of a diagnosis: headline, evidence, alternatives and remedies. */
#include "classify/classify.h"
#include "gather.h"
#include "phrases.h"

enum { MOST_WITNESSES = 3 };

static const char *first_that_applies(const dl_phrase *phrase, dl_pattern pattern,
                                      const dl_facts *facts)
{
    for (; phrase->text != NULL; phrase++)
        if ((phrase->patterns & 1U << pattern) != 0 && dl_meets(facts, phrase->condition))
            return phrase->text;
    return "";
}

static dl_str headline(dl_arena *arena, const dl_finding *finding, const dl_facts *facts)
{
    enum { USUAL_BYTES = 400 };
    dl_buf out = {arena};
    dl_reserve(&out, USUAL_BYTES);
    if (finding->party == NULL) {
        dl_add_cstr(&out, dl_patterns[finding->pattern].summary);
        dl_add_char(&out, '.');
    } else {
        if ((facts->traits & DL_GUESSED) != 0)
            dl_add(&out, DL_S("Best guess: "));
        dl_add_prose(&out, first_that_applies(dl_causes, finding->pattern, facts), facts);
        dl_add_prose(&out, first_that_applies(dl_effects, finding->pattern, facts), facts);
    }
    dl_add_prose(&out, first_that_applies(dl_advice, finding->pattern, facts), facts);
    return dl_text(&out);
}

static void add_evidence(dl_arena *arena, dl_diagnosis *diagnosis, const char *template,
                         const dl_facts *facts)
{
    if (template != NULL && *template != '\0')
        *DL_PUSH(arena, diagnosis->evidence) = dl_prose(arena, template, facts);
}

/* The earlier statements of the other members that took their locks. */
static void add_witnesses(const dl_cycle *cycle, const dl_finding *finding, dl_facts facts,
                          dl_diagnosis *diagnosis)
{
    size_t count = 0;
    DL_EACH (party, cycle->parties) {
        if (party->took == NULL || party->held == finding->lock || count++ >= MOST_WITNESSES)
            continue;
        dl_turn_to(cycle, party, &facts);
        add_evidence(cycle->arena, diagnosis, party->of_held.why, &facts);
    }
}

static void add_alternatives(const dl_cycle *cycle, const dl_finding *finding,
                             const dl_facts *facts, dl_diagnosis *diagnosis)
{
    unsigned named = 1U << finding->pattern | 1U << DL_NO_PATTERN;
    for (dl_taker taker = 0; taker < DL_TAKERS; taker++) {
        if ((finding->origin.rivals & 1U << taker) == 0)
            continue;
        dl_pattern pattern = dl_pattern_if(cycle, finding, taker);
        if ((named & 1U << pattern) == 0)
            *DL_PUSH(cycle->arena, diagnosis->alternatives) = (dl_alternative){
                dl_patterns[pattern].id,
                dl_prose(cycle->arena, first_that_applies(dl_tells, pattern, facts), facts)};
        named |= 1U << pattern;
    }
}

/* A history keeps only the verdict, and redaction replaces the texts that the reasoning quotes. */
static dl_reasoning reasoning_of(dl_arena *arena, dl_deadlock *deadlock, const dl_schema *schema)
{
    dl_reasoning how;
    if (deadlock->diagnosis.reasoning != NULL && !deadlock->redacted) {
        how = *deadlock->diagnosis.reasoning;
        how.cycle.arena = arena;
        how.cycle.deadlock = deadlock;
    } else {
        how.cycle = dl_study(arena, deadlock, schema);
        how.finding = dl_uphold(&how.cycle, dl_pattern_named(deadlock->diagnosis.pattern));
    }
    return how;
}

void dl_explain(dl_arena *arena, dl_deadlock *deadlock, const dl_schema *schema)
{
    dl_reasoning how = reasoning_of(arena, deadlock, schema);
    dl_cycle cycle = how.cycle;
    dl_finding finding = how.finding;
    dl_diagnosis *diagnosis = &deadlock->diagnosis;
    *diagnosis = (dl_diagnosis){diagnosis->pattern, diagnosis->confidence, diagnosis->constraints};
    dl_facts facts = dl_gather_facts(&cycle, &finding);

    diagnosis->headline = headline(arena, &finding, &facts);
    if (finding.party != NULL || finding.pattern == DL_SEARCH_TOO_DEEP)
        add_evidence(arena, diagnosis, first_that_applies(dl_signs, finding.pattern, &facts),
                     &facts);
    add_evidence(arena, diagnosis, finding.origin.why, &facts);
    add_witnesses(&cycle, &finding, facts, diagnosis);
    if (diagnosis->confidence != DL_CONFIRMED)
        add_alternatives(&cycle, &finding, &facts, diagnosis);
    dl_add_remedies(arena, finding.pattern, &facts, false, &diagnosis->remedies);
}
