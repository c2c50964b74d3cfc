/* What asks for the lock that a member waits for. Its statement is printed, so this is seldom in
 * doubt. */
#include "cycle.h"

#include "sql/lexer.h"

static const dl_origin ordinary = {DL_BY_STATEMENT, DL_LIKELY};
static const dl_origin foreign_key = {
    DL_BY_FOREIGN_KEY, DL_LIKELY,
    "{member} waits for a row of {table}, which its statement does not name."};
static const dl_origin own_parent = {
    DL_BY_FOREIGN_KEY, DL_LIKELY,
    "{member} waits for a row of {table} other than the one that it writes."};
static const dl_origin unique_check = {
    DL_BY_UNIQUE_CHECK, DL_LIKELY,
    "{member} waits for a shared lock while it writes {table}, as only a key check does."};
static const dl_origin source_read = {
    DL_BY_SOURCE_READ, DL_LIKELY,
    "{member} waits for a shared lock on a table that it only reads."};
static const dl_origin upsert = {
    DL_BY_UPSERT, DL_LIKELY,
    "{member} waits for an exclusive lock while it inserts, as only an upsert does."};

static dl_origin doubted(dl_origin origin, unsigned rivals)
{
    origin.confidence = DL_POSSIBLE;
    origin.rivals = rivals;
    return origin;
}

static bool is_reading(const dl_party *party)
{
    return party->doing == DL_SEEKING || party->doing == DL_FETCHING;
}

/* Such a value is newly generated, or else collides with nothing. */
static bool is_left_to_server(dl_str operand)
{
    dl_sql_token word = dl_sql_next_code(&operand);
    return dl_sql_is(word, "null") || dl_sql_is(word, "default");
}

/* Whether the statement gives `column` the value of the row that it waits for. */
static bool writes_key_to(const dl_cycle *cycle, dl_party *party, dl_str column)
{
    const dl_record *record = dl_wanted_record(party->request);
    dl_str operand = dl_assigned(party->statement, dl_locked_table(cycle, party->request), column);
    return operand.data != NULL && !is_left_to_server(operand) &&
           (record == NULL || record->key.count == 0 || party->statement->more_rows ||
            dl_match_operand(cycle->arena, operand, record->key.items) != DL_DIFFERENT);
}

/* With no schema, only names can tell a row's own key from its parent's: the row's own is in the
 * filter of an update, or is called id. */
static bool seems_to_write_key(const dl_cycle *cycle, dl_party *party)
{
    const dl_statement *statement = party->statement;
    const dl_record *record = dl_wanted_record(party->request);
    if (record == NULL || record->key.count != 1 || dl_record_delete_marked(record) ||
        writes_key_to(cycle, party, DL_S("id")))
        return true;
    DL_EACH (test, statement->filter)
        if (test->kind >= DL_EQUALS && writes_key_to(cycle, party, test->column))
            return true;
    DL_EACH (set, statement->assignments)
        if (dl_contains(set->column, DL_S("parent")) && writes_key_to(cycle, party, set->column))
            return false;
    return statement->verb == DL_INSERT && dl_assigned(statement, NULL, DL_S("id")).data == NULL;
}

/* The first row of a batch meets its parent before any later row can collide with that. */
static bool batch_starts_under_row(const dl_cycle *cycle, const dl_party *party,
                                   const dl_foreign_key *key)
{
    const dl_record *record = dl_wanted_record(party->request);
    if (!party->statement->more_rows || record == NULL || record->key.count != 1 ||
        key->child_columns.count != 1)
        return false;
    dl_str operand = dl_assigned(party->statement, dl_locked_table(cycle, party->request),
                                 key->child_columns.items[0]);
    return operand.data != NULL &&
           dl_match_operand(cycle->arena, operand, record->key.items) == DL_SAME;
}

/* A write that shares a row of its own table checks a unique key, or a key to the same table. */
static dl_origin own_table_check(const dl_cycle *cycle, dl_party *party)
{
    const dl_lock *request = party->request;
    if (party->statement->verb == DL_DELETE || is_reading(party))
        return own_parent;
    if (request->scope != DL_SCOPE_RECORD)
        return unique_check;
    if (dl_locked_table(cycle, request) == NULL)
        return dl_is_clustered(cycle, request) && !seems_to_write_key(cycle, party)
                   ? doubted(own_parent, DL_OR_BY(UNIQUE_CHECK))
                   : unique_check;
    dl_foreign_keys keys = dl_keys_locking(cycle, request, party->statement);
    DL_EACH (key, keys)
        if (batch_starts_under_row(cycle, party, *key) ||
            ((*key)->parent_columns.count > 0 &&
             !writes_key_to(cycle, party, (*key)->parent_columns.items[0])))
            return own_parent;
    return unique_check;
}

/* Only MySQL 9.6 checks a foreign key with an ordinary read. The layout is all that shows which
 * server wrote a report. */
static bool may_check_by_reading(const dl_cycle *cycle)
{
    return cycle->deadlock->layout != DL_LAYOUT_OLD && cycle->deadlock->layout != DL_LAYOUT_MARIADB;
}

/* A child holds the key of its parent, and the check goes straight to that one row. */
static bool may_refer_to_row(const dl_cycle *cycle, const dl_party *party)
{
    const dl_statement *statement = party->statement;
    const dl_record *record = dl_wanted_record(party->request);
    if (party->doing == DL_FETCHING && party->request->scope == DL_SCOPE_RECORD &&
        statement->verb != DL_DELETE && dl_is_clustered(cycle, party->request))
        return false;
    if (record == NULL || record->key.count == 0 || statement->assignments.count == 0 ||
        statement->more_rows || !dl_is_clustered(cycle, party->request))
        return true;
    DL_EACH (set, statement->assignments)
        if (dl_match_operand(cycle->arena, set->operand, record->key.items) != DL_DIFFERENT)
            return true;
    return false;
}

/* A statement also reads tables that it does not name through a view, trigger or function. */
static dl_origin unnamed_table(const dl_cycle *cycle, dl_party *party)
{
    const dl_statement *statement = party->statement;
    const dl_lock *request = party->request;
    if (!is_reading(party))
        return foreign_key;
    if (!may_check_by_reading(cycle))
        return source_read;
    if (dl_keys_locking(cycle, request, statement).count > 0)
        return foreign_key;
    bool may_read = statement->selects || statement->joins;
    if (dl_locked_table(cycle, request) != NULL &&
        dl_schema_table(cycle->schema, request->schema, statement->target) != NULL)
        return !may_read && statement->verb == DL_DELETE &&
                       dl_keys_locking(cycle, request, NULL).count > 0
                   ? foreign_key
                   : source_read;
    if (may_read && (party->doing == DL_FETCHING || request->scope != DL_SCOPE_RECORD))
        return source_read;
    return may_refer_to_row(cycle, party) ? doubted(foreign_key, DL_OR_BY(SOURCE_READ))
                                          : doubted(source_read, DL_OR_BY(FOREIGN_KEY));
}

/* A plain SELECT locks under SERIALIZABLE, or in a trigger or function of a statement that writes.
 */
static dl_origin shared_select(const dl_party *party)
{
    const dl_statement *statement = party->statement;
    bool nested = party->transaction->tables_in_use > (int64_t)statement->sources.count + 1;
    return statement->locking != DL_MODE_S && nested ? source_read
                                                     : (dl_origin){DL_BY_SHARED_READ, DL_LIKELY};
}

static dl_origin shared_request(const dl_cycle *cycle, dl_party *party)
{
    const dl_statement *statement = dl_statement_of(cycle, party);
    bool writing = party->doing >= DL_INSERTING;
    if (statement->verb == DL_SELECT)
        return shared_select(party);
    if (!writing && dl_statement_reads(statement, party->request->table))
        return source_read;
    if (statement->target.data == NULL)
        return writing ? doubted(unique_check, DL_OR_BY(FOREIGN_KEY))
                       : (dl_origin){DL_BY_SHARED_READ, .rivals = DL_OR_BY(SOURCE_READ)};
    if (dl_statement_targets(statement, party->request->table))
        return own_table_check(cycle, party);
    return unnamed_table(cycle, party);
}

typedef struct {
    dl_arena *arena;
    const dl_value *key;
} wanted_row;

static bool names_another_row(const dl_term *test, const void *context)
{
    const wanted_row *row = context;
    dl_str column = row->key->column.data != NULL ? row->key->column : DL_S("id");
    return test->kind == DL_EQUALS && dl_equal_fold(test->column, column) &&
           dl_match_operand(row->arena, test->operand, row->key) == DL_DIFFERENT;
}

/* A delete that has its row needs no second row of that table, except to cascade. */
static bool cascades_in_own_table(const dl_cycle *cycle, dl_party *party)
{
    const dl_record *record = dl_wanted_record(party->request);
    if (party->statement->verb != DL_DELETE || !dl_is_clustered(cycle, party->request))
        return false;
    return party->doing == DL_CHANGING ||
           (party->request->scope == DL_SCOPE_RECORD && party->statement->sources.count == 0 &&
            record != NULL && record->key.count > 0 &&
            dl_every_branch(party->statement, party->request->table, names_another_row,
                            &(wanted_row){cycle->arena, record->key.items}));
}

/* A write to a view also locks a table that it does not name, but does not cascade. */
static bool cascades(const dl_cycle *cycle, dl_party *party)
{
    const dl_lock *request = party->request;
    if (is_reading(party) &&
        (party->transaction->tables_in_use < 2 || !may_check_by_reading(cycle)))
        return false;
    const dl_statement *statement = dl_statement_of(cycle, party);
    if (statement->verb < DL_INSERT || statement->target.data == NULL)
        return false;
    if (dl_statement_names(statement, request->table))
        return cascades_in_own_table(cycle, party);
    if (party->doing == DL_CHANGING)
        return true;
    return dl_locked_table(cycle, request) != NULL ? dl_keys_locking(cycle, request, NULL).count > 0
                                                   : !party->transaction->statement_cut;
}

/* A plain insert waits for an exclusive lock only to reuse a deleted record with the same key. */
static dl_origin inserting(const dl_cycle *cycle, dl_party *party)
{
    if (dl_is_upsert(party->transaction->normalised))
        return upsert;
    bool whole =
        dl_statement_of(cycle, party)->verb == DL_INSERT && !party->transaction->statement_cut;
    bool reuses = party->upgrades || (whole && party->request->scope == DL_SCOPE_RECORD);
    return reuses ? (dl_origin){DL_BY_UNIQUE_CHECK, DL_LIKELY,
                                "{member} inserts a key whose deleted row is still there."}
                  : upsert;
}

static dl_origin exclusive_request(const dl_cycle *cycle, dl_party *party)
{
    if (party->doing == DL_INSERTING)
        return inserting(cycle, party);
    if (cascades(cycle, party))
        return dl_statement_names(party->statement, party->request->table) ? own_parent
                                                                           : foreign_key;
    if (dl_is_upsert(party->transaction->normalised))
        return upsert;
    return ordinary;
}

/* A lookup that waits for its first row and locks no gap is not worth reading without a schema. */
static bool scans(const dl_cycle *cycle, dl_party *party)
{
    const dl_lock *request = party->request;
    if (party->doing >= DL_INSERTING || party->upgrades ||
        (party->doing == DL_SEEKING && request->scope == DL_SCOPE_RECORD && cycle->schema == NULL &&
         !dl_is_keyless(request)))
        return false;
    return dl_scans_into(cycle, party, dl_statement_of(cycle, party), request, request->scope);
}

dl_origin dl_origin_of_request(const dl_cycle *cycle, dl_party *party)
{
    if (dl_wants_to_insert(party))
        return ordinary;
    dl_origin origin = party->request->mode == DL_MODE_S ? shared_request(cycle, party)
                                                         : exclusive_request(cycle, party);
    if (origin.by > DL_BY_SHARED_READ || !scans(cycle, party))
        return origin;
    if (dl_locked_table(cycle, party->request) != NULL)
        return (dl_origin){DL_BY_SCAN, DL_LIKELY,
                           "{member} walks {table} in an order that its filter does not narrow."};
    return (dl_origin){DL_BY_SCAN, DL_POSSIBLE,
                       "{member} walks the rows of {table}, but its filter is not on their key.",
                       DL_OR_BY(STATEMENT)};
}
