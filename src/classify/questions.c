#include "questions.h"

#include "sql/lexer.h"

bool dl_is_upsert(dl_str normalised)
{
    if (dl_starts(normalised, DL_S("insert ")))
        return dl_contains(normalised, DL_S(" on duplicate key"));
    return dl_starts(normalised, DL_S("replace ")) ||
           (dl_starts(normalised, DL_S("load ")) && dl_contains(normalised, DL_S(" replace ")));
}

bool dl_statement_targets(const dl_statement *statement, dl_str table)
{
    return statement->target.data != NULL && dl_equal_fold(statement->target, table);
}

bool dl_statement_reads(const dl_statement *statement, dl_str table)
{
    DL_EACH (source, statement->sources)
        if (dl_equal_fold(*source, table))
            return true;
    return statement->joins && dl_statement_targets(statement, table);
}

bool dl_statement_names(const dl_statement *statement, dl_str table)
{
    return dl_statement_targets(statement, table) || dl_statement_reads(statement, table);
}

/* The server spares only INSERT ... SELECT and a single-table UPDATE, with their triggers. */
bool dl_always_locks_reads(const dl_statement *statement)
{
    bool has_values =
        statement->assignments.count > 0 && statement->assignments.items[0].operand.data != NULL;
    bool spared = statement->verb == DL_UPDATE || (statement->verb == DL_INSERT && !has_values);
    return !spared || statement->joins || statement->locking == DL_MODE_S;
}

dl_str dl_assigned(const dl_statement *statement, const dl_table *table, dl_str column)
{
    for (size_t at = 0; at < statement->assignments.count; at++) {
        dl_str name = statement->assignments.items[at].column;
        if (name.data == NULL && table != NULL && at < table->columns.count)
            name = table->columns.items[at].name;
        if (dl_equal_fold(name, column))
            return statement->assignments.items[at].operand;
    }
    return DL_NULL;
}

bool dl_tests(const dl_term *term, dl_str table)
{
    return term->kind >= DL_EQUALS &&
           (term->table.data == NULL || dl_equal_fold(term->table, table));
}

/* Two stacks of bits, with the innermost parentheses in bit 0. */
bool dl_every_branch(const dl_statement *statement, dl_str table,
                     bool (*holds)(const dl_term *test, const void *context), const void *context)
{
    uint64_t branch_holds = 0, one_failed = 0;
    DL_EACH (term, statement->filter) {
        if (term->kind == DL_OPEN) {
            branch_holds <<= 1;
            one_failed <<= 1;
        } else if (term->kind == DL_CLOSE) {
            branch_holds = branch_holds >> 1 | (branch_holds & ~one_failed & 1);
            one_failed >>= 1;
        } else if (term->kind == DL_OR) {
            one_failed |= ~branch_holds & 1;
            branch_holds &= ~(uint64_t)1;
        } else if ((branch_holds & 1) == 0 && dl_tests(term, table)) {
            branch_holds |= holds(term, context);
        }
    }
    return (branch_holds & ~one_failed & 1) != 0;
}

static dl_value next_literal(dl_arena *arena, dl_str *rest)
{
    dl_sql_token token = dl_sql_next_code(rest);
    if (dl_sql_is(token, "-") && rest->size > 0 && dl_is_digit(rest->data[0])) {
        token.text.size += dl_sql_next(rest).text.size;
        return (dl_value){.text = token.text};
    }
    if (token.kind == DL_SQL_NUMBER)
        return (dl_value){.text = token.text};
    if (token.kind != DL_SQL_STRING || token.open)
        return (dl_value){0};
    if ((token.text.data[0] | ' ') != 'x')
        return (dl_value){.text = dl_sql_unquote(arena, token), .quoted = true};
    dl_buf hex = {arena};
    dl_add(&hex, DL_S("0x"));
    dl_add(&hex, dl_sql_unquote(arena, token));
    return (dl_value){.text = dl_text(&hex)};
}

dl_value dl_literal(dl_arena *arena, dl_str operand)
{
    return next_literal(arena, &operand);
}

static bool is_integer(dl_str text)
{
    return dl_number(dl_after(text, dl_starts(text, DL_S("-")))) != DL_UNKNOWN;
}

/* Dates, times, fractions and bytes have many spellings, and are guessed badly. */
static bool has_one_spelling(dl_str text)
{
    if (is_integer(text))
        return true;
    for (size_t at = 0; at < text.size; at++)
        if (strchr("0123456789-:. ", text.data[at]) == NULL)
            return !dl_starts(text, DL_S("0x"));
    return false;
}

static dl_match match(dl_value literal, const dl_value *value)
{
    if (literal.text.data == NULL)
        return DL_UNSURE;
    dl_str shown = literal.text;
    if (value->cut)
        shown.size = dl_min(shown.size, value->text.size);
    if (value->text.data != NULL && dl_equal_fold(shown, value->text))
        return DL_SAME;
    return has_one_spelling(literal.text) || (!value->guessed && shown.size == value->text.size)
               ? DL_DIFFERENT
               : DL_UNSURE;
}

dl_match dl_match_operand(dl_arena *arena, dl_str operand, const dl_value *value)
{
    dl_str rest = operand;
    if (!dl_sql_is(dl_sql_next_code(&rest), "("))
        return match(dl_literal(arena, operand), value);
    dl_sql_token after;
    do {
        dl_match result = match(next_literal(arena, &rest), value);
        if (result != DL_DIFFERENT)
            return result;
    } while (dl_sql_is(after = dl_sql_next_code(&rest), ","));
    return dl_sql_is(after, ")") ? DL_DIFFERENT : DL_UNSURE;
}

bool dl_mentions(dl_arena *arena, dl_str text, const dl_value *value)
{
    while (text.size > 0)
        if (match(next_literal(arena, &text), value) == DL_SAME)
            return true;
    return false;
}
