#include "snippets.h"

#include "sql/lexer.h"

enum { MOST_COLUMNS = 3 };

/* With no schema, the waiting statement may show which column has that value. */
static dl_str column_of(const dl_cycle *cycle, dl_party *party, const dl_value *value)
{
    if (value->column.data != NULL)
        return value->column;
    dl_str column = DL_NULL;
    size_t matches = 0;
    const dl_statement *statement = dl_statement_of(cycle, party);
    DL_EACH (test, statement->filter)
        if (test->kind == DL_EQUALS && dl_tests(test, party->request->table) &&
            dl_match_operand(cycle->arena, test->operand, value) == DL_SAME)
            column = matches++ == 0 ? test->column : DL_NULL;
    return column;
}

static void add_test(dl_buf *out, dl_str column, const dl_value *value, bool exact)
{
    dl_sql_add_name(out, column);
    dl_add(out, value->text.data != NULL ? DL_S(" = ") : DL_S(" IS NULL"));
    if (value->text.data == NULL)
        return;
    if (!exact || value->cut)
        dl_add_char(out, '?');
    else if (value->quoted)
        dl_sql_add_string(out, value->text);
    else
        dl_add(out, value->text);
}

/* A secondary record ends in more than the index's columns. */
dl_str dl_row_condition(const dl_cycle *cycle, dl_party *party)
{
    const dl_record *record = dl_wanted_record(party->request);
    const dl_index *index = dl_locked_index(cycle, party->request);
    if (record == NULL || dl_is_keyless(party->request) ||
        (index != NULL && (index->hashed || index->parts.count > record->key.count)))
        return DL_NULL;
    size_t count = index != NULL ? index->parts.count : record->key.count;
    dl_buf out = {cycle->arena};
    for (size_t at = 0; at < count; at++) {
        const dl_key_part *part = index != NULL ? &index->parts.items[at] : NULL;
        dl_str column = column_of(cycle, party, &record->key.items[at]);
        if (column.data == NULL || (part != NULL && part->column == NULL))
            return DL_NULL;
        if (at > 0)
            dl_add(&out, DL_S(" AND "));
        bool exact = !cycle->deadlock->redacted && (part == NULL || part->prefix == 0);
        add_test(&out, column, &record->key.items[at], exact);
    }
    return count > 0 ? dl_text(&out) : DL_NULL;
}

static bool leads_an_index(const dl_table *table, const dl_column *column)
{
    DL_EACH (index, table->indexes)
        if (index->parts.count > 0 && index->parts.items[0].column == column)
            return true;
    return false;
}

static bool is_worth_indexing(const dl_table *table, dl_str name, bool indexed_too)
{
    const dl_column *column = dl_table_column(table, name);
    return table == NULL || (column != NULL && (indexed_too || !leads_an_index(table, column)));
}

static void choose(dl_arena *arena, dl_strs *chosen, dl_str name)
{
    DL_EACH (each, *chosen)
        if (dl_equal_fold(*each, name))
            return;
    if (chosen->count < MOST_COLUMNS)
        *DL_PUSH(arena, *chosen) = name;
}

/* TEXT and BLOB can be indexed only by a prefix. */
static bool needs_prefix(const dl_column *column)
{
    return column != NULL && column->type.length == 0 && !column->type.padded &&
           (column->type.kind == DL_TYPE_TEXT || column->type.kind == DL_TYPE_BINARY);
}

dl_str dl_index_columns(const dl_cycle *cycle, const dl_statement *statement, const dl_lock *lock,
                        bool indexed_too)
{
    const dl_table *table = dl_locked_table(cycle, lock);
    dl_strs chosen = {0};
    dl_str range = DL_NULL;
    DL_EACH (test, statement->filter) {
        if (!dl_tests(test, lock->table) || !is_worth_indexing(table, test->column, indexed_too))
            continue;
        if (test->kind == DL_EQUALS)
            choose(cycle->arena, &chosen, test->column);
        else if (range.data == NULL)
            range = test->column;
    }
    if (range.data != NULL)
        choose(cycle->arena, &chosen, range);
    dl_buf out = {cycle->arena};
    DL_EACH (name, chosen) {
        dl_add_cstr(&out, name != chosen.items ? ", " : "");
        dl_sql_add_name(&out, *name);
        dl_add_cstr(&out, needs_prefix(dl_table_column(table, *name)) ? "(64)" : "");
    }
    return chosen.count > 0 ? dl_text(&out) : DL_NULL;
}
