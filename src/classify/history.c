/* Which of a member's earlier statements took the lock that it holds. */
#include "cycle.h"

#include "sql/normalise.h"

enum { ER_DUP_ENTRY = 1062, NO_TAKER = DL_TAKERS };

typedef struct {
    dl_earlier_statement *earlier;
    const dl_statement *statement;
    dl_taker by;
    bool names_row;
} suspect;

static bool is_isolated(const dl_party *party, dl_str level)
{
    return dl_starts(party->transaction->isolation, level);
}

static bool met_duplicate(const suspect *s)
{
    return s->earlier->error == ER_DUP_ENTRY ||
           (s->statement->verb == DL_INSERT && s->statement->ignores);
}

static const dl_value *contested_value(const dl_party *party)
{
    const dl_record *record = dl_wanted_record(dl_contested(party));
    return record != NULL && record->key.count > 0 ? record->key.items : NULL;
}

/* A write of one child row with another parent is no suspect. */
static bool checks_key(const dl_cycle *cycle, const dl_party *party, const dl_statement *writer)
{
    const dl_lock *held = party->held;
    const dl_value *value = contested_value(party);
    dl_foreign_keys keys = dl_keys_locking(cycle, held, writer);
    DL_EACH (each, keys) {
        const dl_foreign_key *key = *each;
        if (value == NULL || held->scope != DL_SCOPE_RECORD || writer->more_rows ||
            key->child_columns.count == 0)
            return true;
        const dl_table *child = dl_schema_table(cycle->schema, held->schema, key->child_table);
        dl_str operand = dl_assigned(writer, child, key->child_columns.items[0]);
        if (dl_match_operand(cycle->arena, operand, value) != DL_DIFFERENT)
            return true;
    }
    return false;
}

static unsigned shared_taker(const dl_cycle *cycle, const dl_party *party, const suspect *s)
{
    const dl_statement *statement = s->statement;
    dl_str table = party->held->table;
    if (statement->verb == DL_SELECT) {
        bool shares = statement->locking == DL_MODE_S ||
                      (statement->locking != DL_MODE_X && is_isolated(party, DL_S("SERIAL")));
        return shares && dl_statement_names(statement, table) ? DL_BY_SHARED_READ : NO_TAKER;
    }
    if (dl_statement_reads(statement, table) &&
        (dl_always_locks_reads(statement) || !is_isolated(party, DL_S("READ"))))
        return DL_BY_SOURCE_READ;
    bool own_table = dl_statement_targets(statement, table);
    if (own_table && met_duplicate(s))
        return DL_BY_UNIQUE_CHECK;
    if (checks_key(cycle, party, statement))
        return DL_BY_FOREIGN_KEY;
    if (own_table)
        return statement->verb == DL_INSERT && party->held->scope != DL_SCOPE_RECORD &&
                       party->held->mode == DL_MODE_S
                   ? DL_BY_UNIQUE_CHECK
                   : NO_TAKER;
    bool unknown_keys = dl_locked_table(cycle, party->held) == NULL;
    return unknown_keys && statement->verb == DL_INSERT && party->held->mode == DL_MODE_S
               ? DL_BY_FOREIGN_KEY
               : NO_TAKER;
}

static unsigned exclusive_taker(const dl_cycle *cycle, const dl_party *party, const suspect *s)
{
    const dl_statement *statement = s->statement;
    const dl_lock *held = party->held, *contested = dl_contested(party);
    if (!dl_statement_names(statement, held->table))
        return statement->verb > DL_INSERT && checks_key(cycle, party, statement)
                   ? DL_BY_FOREIGN_KEY
                   : NO_TAKER;
    if (statement->locking != DL_MODE_X && !statement->joins &&
        !dl_statement_targets(statement, held->table))
        return NO_TAKER;
    if (statement->verb <= DL_SELECT && statement->locking != DL_MODE_X)
        return NO_TAKER;
    if (statement->verb != DL_INSERT)
        return contested != NULL && dl_scans_into(cycle, party, statement, contested, held->scope)
                   ? DL_BY_SCAN
                   : DL_BY_STATEMENT;
    if (dl_is_upsert(dl_sql_normalise(cycle->arena, s->earlier->text, false)))
        return DL_BY_UPSERT;
    if (held->scope == DL_SCOPE_RECORD || held->scope == DL_SCOPE_TABLE)
        return DL_BY_STATEMENT;
    return met_duplicate(s) ? DL_BY_UNIQUE_CHECK : NO_TAKER;
}

static bool examine(const dl_cycle *cycle, const dl_party *party, suspect *s)
{
    dl_statement *statement = DL_NEW(cycle->arena, dl_statement);
    *statement = dl_outline_statement(cycle->arena, s->earlier->text);
    s->statement = statement;
    unsigned by = party->held->mode != DL_MODE_S ? exclusive_taker(cycle, party, s) : NO_TAKER;
    if (by == NO_TAKER && party->held->mode != DL_MODE_X)
        by = shared_taker(cycle, party, s);
    if (by == NO_TAKER)
        return false;
    /* A gap's record is not the key that was asked for. */
    const dl_value *value = dl_wants_to_insert(party->waiter) ? NULL : contested_value(party);
    s->by = (dl_taker)by;
    s->names_row = value != NULL && dl_mentions(cycle->arena, s->earlier->text, value);
    return true;
}

/* Whether a statement is lost before `end`, or with NULL anywhere. */
static bool has_holes(const dl_transaction *member, const dl_earlier_statement *end)
{
    DL_EACH (earlier, member->earlier) {
        if (earlier == end)
            break;
        if (earlier->text.data == NULL)
            return true;
    }
    return member->earlier_partial;
}

/* A lock is taken once, by the first statement that needs it. One that names the row comes before
 * those that only may have touched it. */
bool dl_origin_in_history(const dl_cycle *cycle, dl_party *party, dl_origin *origin)
{
    suspect best = {0};
    size_t equals = 0;
    unsigned takers = 0;
    DL_EACH (earlier, party->transaction->earlier) {
        suspect s = {earlier};
        if (!examine(cycle, party, &s) || s.names_row < best.names_row)
            continue;
        if (best.earlier == NULL || s.names_row > best.names_row) {
            best = s;
            equals = takers = 0;
        }
        equals++;
        takers |= 1U << s.by;
    }
    /* The waiting statement may have taken it as well, unless an earlier one names the row. */
    if (best.earlier == NULL || (!best.names_row && party->doing == DL_FETCHING))
        return false;
    *origin = (dl_origin){best.by, DL_LIKELY, .rivals = takers & ~(1U << best.by)};
    if (!best.names_row && (equals > 1 || has_holes(party->transaction, NULL)))
        return true;
    party->took = best.earlier;
    party->culprit = best.statement;
    origin->why = "{member} took its lock earlier, with {earlier}.";
    bool key_known = best.by != DL_BY_FOREIGN_KEY || checks_key(cycle, party, best.statement);
    if (best.names_row && origin->rivals == 0 && key_known &&
        !has_holes(party->transaction, best.earlier))
        origin->confidence = DL_CONFIRMED;
    return true;
}
