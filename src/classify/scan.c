/* Whether a statement locks rows that it does not need. */
#include "cycle.h"

#include "decode/key.h"
#include "parse/fields.h"
#include "sql/lexer.h"

typedef struct {
    dl_arena *arena;
    const dl_table *table;
    const dl_index *index; /* the one that is walked; NULL for any of the table's */
    dl_record row;
    dl_str name; /* of the table */
    bool skips_rows;
} scene;

/* Comparing text with a number converts the column, which no index can serve. */
static bool serves(dl_arena *arena, const dl_index *index, const dl_term *test)
{
    const dl_column *first = index->parts.count > 0 ? index->parts.items[0].column : NULL;
    if (first == NULL || index->fulltext || !dl_equal_fold(first->name, test->column))
        return false;
    if (first->type.kind != DL_TYPE_TEXT)
        return true;
    dl_value literal = dl_literal(arena, test->operand);
    return literal.text.data == NULL || literal.quoted || dl_starts(literal.text, DL_S("0x"));
}

static bool is_indexed(const dl_term *test, const void *context)
{
    const scene *s = context;
    if (s->index != NULL)
        return serves(s->arena, s->index, test);
    DL_EACH (index, s->table->indexes)
        if (serves(s->arena, index, test))
            return true;
    return false;
}

static bool has_functional_index(const dl_table *table)
{
    DL_EACH (index, table->indexes)
        if (index->parts.count > 0 &&
            (index->parts.items[0].column == NULL || index->parts.items[0].column->virtual))
            return true;
    return false;
}

/* With no schema, a date is guessed to be a number: of packed days, or of seconds or more. */
static bool may_be_date(int64_t key)
{
    enum { DAYS_A_YEAR = 512, FIRST_YEAR = 1900, LAST_YEAR = 2200, SECONDS_TO_1973 = 100000000 };
    return (key / DAYS_A_YEAR >= FIRST_YEAR && key / DAYS_A_YEAR <= LAST_YEAR) ||
           key >= SECONDS_TO_1973;
}

/* With no schema: could a search by this test have led to the row, gap and all? Equality with the
 * whole key would have locked no gap, a key is never NULL, and a range starts at its lower bound.
 */
static bool may_be_on_key(const dl_term *test, const void *context)
{
    const scene *s = context;
    if (dl_equal_fold(test->column, DL_S("id")))
        return true;
    if (s->skips_rows || s->row.key.count == 0)
        return !s->skips_rows;
    const dl_value *first = s->row.key.items;
    if (test->kind == DL_EQUALS)
        return (s->row.key.count > 1 || dl_record_delete_marked(&s->row)) &&
               dl_match_operand(s->arena, test->operand, first) != DL_DIFFERENT;
    dl_str operand = test->operand;
    dl_sql_token word = dl_sql_next_code(&operand);
    if (dl_sql_is(word, "null") || dl_sql_is(word, "not"))
        return false;
    dl_value bound = dl_sql_is(word, "now") ? (dl_value){.text = word.text, .quoted = true}
                                            : dl_literal(s->arena, test->operand);
    int64_t key = dl_number(first->text), limit = dl_number(bound.text);
    if (bound.text.data == NULL || key == DL_UNKNOWN)
        return true;
    if (bound.quoted && limit == DL_UNKNOWN)
        return may_be_date(key);
    return test->kind != DL_AT_LEAST || key >= limit;
}

static dl_match match_among(const scene *s, const dl_term *test, dl_values values, dl_match so_far)
{
    DL_EACH (value, values) {
        if (value->column.data != NULL && !dl_equal_fold(value->column, test->column))
            continue;
        dl_match match = dl_match_operand(s->arena, test->operand, value);
        if (match == DL_SAME || so_far == DL_SAME)
            return DL_SAME;
        so_far = match;
    }
    return so_far;
}

/* With no column names, the test is tried on every value of the row. */
static dl_match match_row(const scene *s, const dl_term *test)
{
    if (test->kind != DL_EQUALS || s->row.row.count == 0)
        return DL_UNSURE;
    return match_among(s, test, s->row.row, match_among(s, test, s->row.key, DL_UNSURE));
}

static bool needs_row(const dl_statement *statement, const scene *s)
{
    bool tested = false;
    DL_EACH (test, statement->filter) {
        if (dl_tests(test, s->name) && match_row(s, test) != DL_SAME)
            return false;
        tested |= dl_tests(test, s->name);
    }
    return tested;
}

static bool may_hold_enum(const dl_record *record)
{
    dl_fields fields = {record->dump};
    for (dl_field field; dl_next_field(&fields, &field);)
        if (field.kind == DL_FIELD_VALUE && field.size == 1)
            return true;
    return false;
}

/* A secondary index on any tested column leads only to rows that pass that test. */
static bool fails_every_test(const dl_statement *statement, const scene *s)
{
    bool tested = false;
    DL_EACH (test, statement->filter) {
        if (!dl_tests(test, s->name))
            continue;
        if (match_row(s, test) != DL_DIFFERENT ||
            (dl_literal(s->arena, test->operand).quoted && may_hold_enum(&s->row)))
            return false;
        tested = true;
    }
    return tested;
}

static void decode_row(const dl_cycle *cycle, const dl_lock *request, scene *s)
{
    if (s->row.dump.size == 0)
        return;
    s->row.decoded = false;
    s->row.key = s->row.row = (dl_values){0};
    dl_decode_record(cycle->arena, cycle->schema, request, &s->row,
                     cycle->deadlock->mariadb ? DL_ROW_MAYBE_REORDERED : DL_ROW);
}

/* A write changes each row that it wants before it fetches the next, unless it first collects them.
 */
static bool passed_unchanged(const dl_party *party, const dl_statement *statement)
{
    return statement == party->statement && statement->verb > DL_INSERT && !statement->joins &&
           !statement->limited && party->doing == DL_FETCHING &&
           party->transaction->undo_entries == 0 &&
           dl_equal_fold(party->transaction->state, DL_S("updating"));
}

/* A row is locked with its gap only in the index that is walked. A bare row lock may come through
 * any index, or from a walk under READ COMMITTED. */
bool dl_scans_into(const dl_cycle *cycle, const dl_party *party, const dl_statement *statement,
                   const dl_lock *request, dl_scope scope)
{
    if (!statement->filtered || !dl_statement_names(statement, request->table))
        return false;
    const dl_record *record = dl_wanted_record(request);
    bool walked = scope == DL_SCOPE_NEXT_KEY, clustered = dl_is_clustered(cycle, request);
    bool keyless = dl_is_keyless(request);
    scene s = {cycle->arena,
               dl_locked_table(cycle, request),
               walked || !clustered ? dl_locked_index(cycle, request) : NULL,
               record ? *record : (dl_record){0},
               request->table,
               passed_unchanged(party, statement)};
    if (s.table != NULL) {
        if ((!(walked && keyless) && dl_every_branch(statement, s.name, is_indexed, &s)) ||
            (!(walked && clustered) && has_functional_index(s.table)))
            return false;
    } else if (!clustered ||
               (walked && !keyless && dl_every_branch(statement, s.name, may_be_on_key, &s))) {
        return false;
    }
    decode_row(cycle, request, &s);
    return s.table != NULL || walked ? !needs_row(statement, &s) : fails_every_test(statement, &s);
}
