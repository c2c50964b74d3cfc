/* What sets one deadlock apart from others of its pattern, and so chooses words and remedies. */
#include "gather.h"

static unsigned trait(bool present, dl_trait which)
{
    return present ? which : 0;
}

/* Each index of a merge counts as a table in use. */
static bool merges_indexes(const dl_cycle *cycle, dl_party *party)
{
    if (party->doing != DL_FETCHING || party->transaction->tables_in_use < 2)
        return false;
    const dl_statement *statement = dl_statement_of(cycle, party);
    DL_EACH (term, statement->filter)
        if (term->kind == DL_OR) /* no one index serves a union */
            return false;
    return statement->sources.count == 0 && statement->filter.count > 1;
}

/* An ORM also adds LIMIT 1 to a lookup by key. That does not sort, and waits for its first row. */
static bool claims_jobs(const dl_party *party)
{
    dl_str text = party->transaction->normalised;
    if (!dl_ends(text, DL_S(" limit ? for update")) &&
        !(dl_starts(text, DL_S("update ")) && dl_ends(text, DL_S(" limit ?"))))
        return false;
    return party->doing != DL_SEEKING || dl_contains(text, DL_S(" order by ")) ||
           (party->blocker != NULL && party->blocker->doing == DL_CHANGING);
}

static unsigned member_traits(const dl_cycle *cycle, dl_party *party, dl_pattern pattern)
{
    const dl_record *record = dl_wanted_record(party->request);
    dl_str isolation = party->transaction->isolation;
    return trait(dl_wants_to_insert(party), DL_GAP) |
           trait(pattern == DL_INDEX_ORDER && merges_indexes(cycle, party), DL_MERGE) |
           trait(claims_jobs(party), DL_JOB_QUEUE) |

           trait(record != NULL && dl_record_delete_marked(record), DL_REINSERT) |
           trait(dl_starts(isolation, DL_S("READ")), DL_READ_COMMITTED) |
           trait(dl_starts(isolation, DL_S("SERIAL")), DL_SERIALIZABLE);
}

static bool checked_from_parent(const dl_cycle *cycle, const dl_finding *finding)
{
    const dl_statement *culprit = dl_culprit(cycle, finding);
    if (finding->lock->mode == DL_MODE_X || (culprit != NULL && culprit->verb == DL_DELETE))
        return true;
    if (finding->party->upgrades || (culprit != NULL && culprit->verb == DL_INSERT))
        return false;
    dl_foreign_keys keys = dl_suspect_keys(cycle, finding);
    return keys.count > 0 ? !dl_equal_fold(keys.items[0]->parent_table, finding->lock->table)
                          : !dl_is_clustered(cycle, finding->lock);
}

static unsigned finding_traits(const dl_cycle *cycle, const dl_finding *finding)
{
    const dl_party *party = finding->party, *other = party->blocker;
    bool foreign = finding->origin.by == DL_BY_FOREIGN_KEY;
    const dl_statement *culprit =
        foreign || finding->origin.by == DL_BY_SOURCE_READ ? dl_culprit(cycle, finding) : NULL;
    bool mutual = other != NULL && other->blocker == party &&
                  (party->upgrades ? other->upgrades && other->of_held.by == party->of_held.by
                                   : dl_wants_to_insert(party) && dl_wants_to_insert(other) &&
                                         party->doing != DL_CHANGING);
    return trait(party->upgrades && finding->lock == party->held, DL_UPGRADE) |
           trait(mutual, DL_MUTUAL) | trait(finding->lock == party->request, DL_AWAITED) |
           trait(foreign && checked_from_parent(cycle, finding), DL_FROM_PARENT) |
           trait(foreign && culprit != NULL && culprit->verb == DL_UPDATE, DL_MOVED) |
           trait(culprit != NULL && dl_always_locks_reads(culprit), DL_ALWAYS_LOCKS) |
           trait(dl_locked_table(cycle, finding->lock) != NULL, DL_SCHEMA);
}

unsigned dl_gather_traits(const dl_cycle *cycle, const dl_finding *finding)
{
    const dl_deadlock *deadlock = cycle->deadlock;
    bool old = deadlock->layout == DL_LAYOUT_OLD || deadlock->layout == DL_LAYOUT_TOO_DEEP;
    unsigned traits =
        trait(old, DL_OLD_SERVER) |
        trait(deadlock->mariadb || deadlock->layout == DL_LAYOUT_MARIADB, DL_MARIADB) |
        trait(deadlock->diagnosis.confidence == DL_POSSIBLE, DL_GUESSED) |
        trait(deadlock->diagnosis.constraints.count > 0, DL_SCHEMA) |
        trait(cycle->parties.count > 2, DL_RING);
    DL_EACH (party, cycle->parties)
        traits |= member_traits(cycle, party, finding->pattern);
    return finding->party != NULL ? traits | finding_traits(cycle, finding) : traits;
}
