#include "rules.h"

#include "classify/classify.h"
#include "graph/graph.h"

/* `found->origin.by` comes in as the taker that the rule is about. */
typedef bool rule_test(const dl_cycle *cycle, dl_finding *found);

static bool find(dl_finding *found, dl_party *party, const dl_lock *lock, dl_origin origin)
{
    *found = (dl_finding){.party = party, .lock = lock, .origin = origin};
    return true;
}

static bool find_wait(dl_finding *found, dl_party *party, dl_confidence confidence)
{
    return find(found, party, party->request, (dl_origin){.confidence = confidence});
}

static bool gave_up(const dl_cycle *cycle, dl_finding *found)
{
    return cycle->deadlock->layout == DL_LAYOUT_TOO_DEEP &&
           find(found, NULL, NULL, (dl_origin){.confidence = DL_CONFIRMED});
}

static bool waits_for_table(const dl_cycle *cycle, bool auto_inc, dl_finding *found)
{
    DL_EACH (party, cycle->parties) {
        if (party->request == NULL || party->request->scope != DL_SCOPE_TABLE)
            continue;
        const dl_lock *held = party->blocker ? party->blocker->held : NULL;
        if (!auto_inc ||
            (party->request->mode == DL_MODE_AUTO_INC && (!held || held->mode == DL_MODE_AUTO_INC)))
            return find_wait(found, party, DL_CONFIRMED);
    }
    return false;
}

static bool auto_inc(const dl_cycle *cycle, dl_finding *found)
{
    return waits_for_table(cycle, true, found);
}

static bool table_lock(const dl_cycle *cycle, dl_finding *found)
{
    return waits_for_table(cycle, false, found);
}

/* A printed lock is better evidence than a deduced one, unless history confirms that. */
static int credit(const dl_party *party)
{
    bool printed = !party->held->inferred || party->took != NULL;
    return (printed ? DL_CONFIRMED + 1 : 0) + (int)party->of_held.confidence;
}

static bool upgrade(const dl_cycle *cycle, dl_finding *found)
{
    dl_taker taker = found->origin.by;
    dl_party *best = NULL;
    unsigned known = 0;
    DL_EACH (party, cycle->parties) {
        if (party->upgrades && (best == NULL || credit(party) > credit(best)))
            best = party;
        if (party->upgrades && party->took != NULL)
            known |= 1U << party->of_held.by;
    }
    if (best == NULL || (best->of_held.by != taker && taker != DL_BY_SHARED_READ))
        return false;
    dl_origin origin = best->of_held;
    if (best->held->inferred && best->took == NULL && cycle->deadlock->layout != DL_LAYOUT_MARIADB)
        origin.confidence = DL_POSSIBLE;
    origin.rivals |= known & ~(1U << origin.by);
    if (origin.rivals != 0 && origin.confidence == DL_CONFIRMED)
        origin.confidence = DL_LIKELY;
    return find(found, best, best->held, origin);
}

/* A request comes with its statement, so it is the better witness. A guess about a held lock
 * yields to any origin that is better known. */
static bool taken_by(const dl_cycle *cycle, dl_finding *found)
{
    dl_taker taker = found->origin.by;
    dl_party *holder = NULL;
    bool better_known = false;
    DL_EACH (party, cycle->parties) {
        if (party->of_request.by == taker)
            return find(found, party, party->request, party->of_request);
        if (party->of_held.by == taker && (holder == NULL || credit(party) > credit(holder)))
            holder = party;
        better_known |= party->of_request.by > taker && party->of_request.confidence > DL_POSSIBLE;
    }
    if (holder == NULL || (better_known && holder->of_held.confidence == DL_POSSIBLE))
        return false;
    find(found, holder, holder->held, holder->of_held);
    if (found->origin.confidence == DL_CONFIRMED) /* other waits may have other causes */
        found->origin.confidence = DL_LIKELY;
    return true;
}

static bool gap_insert(const dl_cycle *cycle, dl_finding *found)
{
    DL_EACH (party, cycle->parties) {
        if (!dl_wants_to_insert(party))
            continue;
        find_wait(found, party, party->blocker != NULL ? DL_LIKELY : DL_POSSIBLE);
        found->origin.rivals = party->blocker != NULL ? party->blocker->of_held.rivals : 0;
        return true;
    }
    return false;
}

static bool queued_waiter(const dl_cycle *cycle, dl_finding *found)
{
    DL_EACH (party, cycle->parties)
        if (party->blocker && party->blocker->queued && dl_own_lock(party->transaction) != NULL)
            return find_wait(found, party, DL_LIKELY);
    return false;
}

typedef enum { NOWHERE, ON_ROWS, ON_INDEXES, ON_TABLES } spread;

/* Statements that stop midway, each with its own filter, came to their rows by different paths. */
static bool take_different_paths(const dl_cycle *cycle, dl_party *one, dl_party *other)
{
    if (one->doing != DL_FETCHING || other->doing != DL_FETCHING ||
        one->request->scope != DL_SCOPE_RECORD || other->request->scope != DL_SCOPE_RECORD)
        return false;
    const dl_statement *a = dl_statement_of(cycle, one), *b = dl_statement_of(cycle, other);
    DL_EACH (test, a->filter)
        DL_EACH (same, b->filter)
            if (test->kind >= DL_EQUALS && dl_equal_fold(test->column, same->column))
                return false;
    return a->filtered && b->filtered;
}

static spread spread_between(const dl_cycle *cycle, dl_party *one, dl_party *other)
{
    const dl_lock *a = one->request, *b = other->request;
    if (a->table.data == NULL || b->table.data == NULL)
        return NOWHERE;
    if (!dl_same_table(a, b))
        return ON_TABLES;
    if (!dl_equal(a->index, b->index) ||
        (cycle->parties.count == 2 && take_different_paths(cycle, one, other)))
        return ON_INDEXES;
    return ON_ROWS;
}

static bool in_opposite_orders(const dl_cycle *cycle, spread wanted, dl_finding *found)
{
    dl_party *first = NULL;
    spread widest = NOWHERE;
    DL_EACH (party, cycle->parties) {
        if (party->request != NULL && first != NULL)
            widest = (spread)dl_max(widest, spread_between(cycle, first, party));
        else if (party->request != NULL)
            first = party;
    }
    bool whole = cycle->deadlock->edges.count == cycle->parties.count;
    return widest == wanted && find_wait(found, first, whole ? DL_LIKELY : DL_POSSIBLE);
}

static bool index_order(const dl_cycle *cycle, dl_finding *found)
{
    return in_opposite_orders(cycle, ON_INDEXES, found);
}

static bool table_order(const dl_cycle *cycle, dl_finding *found)
{
    return in_opposite_orders(cycle, ON_TABLES, found);
}

static bool row_order(const dl_cycle *cycle, dl_finding *found)
{
    return in_opposite_orders(cycle, ON_ROWS, found);
}

/* The first that fits decides. */
static const struct rule {
    dl_pattern pattern;
    rule_test *fits;
    dl_taker taker;
} rules[] = {
    {DL_SEARCH_TOO_DEEP, gave_up},
    {DL_AUTO_INC, auto_inc},
    {DL_TABLE_LOCK, table_lock},
    {DL_FK_PARENT_UPGRADE, upgrade, DL_BY_FOREIGN_KEY},
    {DL_DUPLICATE_KEY, upgrade, DL_BY_UNIQUE_CHECK},
    {DL_SOURCE_READ, upgrade, DL_BY_SOURCE_READ},
    {DL_SHARED_UPGRADE, upgrade, DL_BY_SHARED_READ},
    {DL_DUPLICATE_KEY, taken_by, DL_BY_UNIQUE_CHECK},
    {DL_UPSERT, taken_by, DL_BY_UPSERT},
    {DL_SOURCE_READ, taken_by, DL_BY_SOURCE_READ},
    {DL_FK_CHECK_ORDER, taken_by, DL_BY_FOREIGN_KEY},
    {DL_UNINDEXED_SCAN, taken_by, DL_BY_SCAN},
    {DL_GAP_INSERT, gap_insert},
    {DL_QUEUED_WAITER, queued_waiter},
    {DL_INDEX_ORDER, index_order},
    {DL_TABLE_ORDER, table_order},
    {DL_ROW_ORDER, row_order},
    {DL_NO_PATTERN},
};

static bool applies(const struct rule *rule, const dl_cycle *cycle, dl_finding *found)
{
    found->origin.by = rule->taker;
    bool fits = rule->fits(cycle, found);
    found->pattern = rule->pattern;
    return fits;
}

dl_finding dl_judge(const dl_cycle *cycle)
{
    dl_finding found;
    for (const struct rule *rule = rules; rule->fits != NULL; rule++)
        if (applies(rule, cycle, &found))
            return found;
    return (dl_finding){DL_NO_PATTERN};
}

static bool can_have_taken(dl_taker taker, const dl_lock *lock, dl_origin origin)
{
    if (lock == NULL || origin.by == taker)
        return false;
    if (taker == DL_BY_SCAN)
        return lock->scope != DL_SCOPE_INSERT_INTENTION;
    return lock->mode == DL_MODE_S || (origin.rivals & 1U << taker) != 0;
}

/* Takes the verdict's word for what took a lock. A scan shows in a member that is still reading. */
static void concede(const dl_cycle *cycle, dl_taker taker)
{
    DL_EACH (party, cycle->parties) {
        if (taker != DL_BY_SCAN && can_have_taken(taker, party->held, party->of_held))
            party->of_held = (dl_origin){taker, DL_LIKELY};
        if ((taker != DL_BY_SCAN || party->doing == DL_FETCHING) &&
            can_have_taken(taker, party->request, party->of_request))
            party->of_request = (dl_origin){taker, DL_LIKELY};
    }
}

dl_finding dl_uphold(const dl_cycle *cycle, dl_pattern verdict)
{
    dl_finding found = dl_judge(cycle);
    if (found.pattern == verdict)
        return found;
    for (const struct rule *rule = rules; rule->fits != NULL; rule++) {
        if (rule->pattern == verdict && rule->taker != DL_BY_STATEMENT)
            concede(cycle, rule->taker);
        if (rule->pattern == verdict && applies(rule, cycle, &found))
            return found;
    }
    return (dl_finding){verdict};
}

dl_pattern dl_pattern_if(const dl_cycle *cycle, const dl_finding *finding, dl_taker taker)
{
    bool upgraded = finding->party->upgrades && finding->lock == finding->party->held;
    dl_finding unused;
    for (const struct rule *rule = rules; rule->fits != NULL; rule++) {
        if (rule->taker != DL_BY_STATEMENT
                ? rule->taker == taker && (rule->fits == upgrade) == upgraded
                : applies(rule, cycle, &unused))
            return rule->pattern;
    }
    return DL_NO_PATTERN;
}

const dl_statement *dl_culprit(const dl_cycle *cycle, const dl_finding *finding)
{
    dl_party *party = finding->party;
    return finding->lock == party->request ? dl_statement_of(cycle, party) : party->culprit;
}

/* A cascade may be several tables away from the statement that set it off. */
dl_foreign_keys dl_suspect_keys(const dl_cycle *cycle, const dl_finding *finding)
{
    if (finding->origin.by != DL_BY_FOREIGN_KEY || cycle->schema == NULL)
        return (dl_foreign_keys){0};
    dl_foreign_keys keys = dl_keys_locking(cycle, finding->lock, dl_culprit(cycle, finding));
    return keys.count > 0 ? keys : dl_keys_locking(cycle, finding->lock, NULL);
}

void dl_classify(dl_arena *arena, dl_deadlock *deadlock, const dl_schema *schema)
{
    dl_reasoning *how = dl_alloc_uninitialised(arena, sizeof *how);
    how->cycle = dl_study(arena, deadlock, schema);
    how->finding = dl_judge(&how->cycle);
    dl_diagnosis *diagnosis = &deadlock->diagnosis;
    *diagnosis = (dl_diagnosis){dl_patterns[how->finding.pattern].id,
                                how->finding.origin.confidence, .reasoning = how};
    dl_foreign_keys keys = dl_suspect_keys(&how->cycle, &how->finding);
    DL_EACH (key, keys)
        *DL_PUSH(arena, diagnosis->constraints) = (*key)->name;
    DL_EACH (party, how->cycle.parties)
        if (party->took != NULL)
            party->took->took_lock = true;
}
