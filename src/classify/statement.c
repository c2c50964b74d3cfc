#include "statement.h"

#include "sql/lexer.h"

enum { MAX_DEPTH = 32, MAX_ALIASES = 61 };

typedef enum { ELSEWHERE, TABLES, COLUMNS, ROWS, FIRST_ROW, SET, JOIN_FILTER, FILTER } clause;

typedef enum {
    VERB,
    MODIFIER,
    FROM,
    JOIN,
    CLAUSE,
    CONNECTIVE,
    COMPARISON,
} role;

typedef struct {
    const char *word;
    role role;
    int value;
} keyword;

/* By first letter. */
static const keyword keywords[26][7] = {
    ['a' - 'a'] = {{"and", CONNECTIVE}},
    ['b' - 'a'] = {{"between", COMPARISON, DL_AT_LEAST}},
    ['c' - 'a'] = {{"create", VERB, DL_INSERT}},
    ['d' - 'a'] = {{"delete", VERB, DL_DELETE}, {"delayed", MODIFIER}, {"duplicate", CLAUSE}},
    ['f' - 'a'] = {{"from", FROM}, {"for", CLAUSE}},
    ['g' - 'a'] = {{"group", CLAUSE}},
    ['h' - 'a'] = {{"high_priority", MODIFIER}, {"having", CLAUSE}},
    ['i' - 'a'] = {{"insert", VERB, DL_INSERT},
                   {"into", MODIFIER},
                   {"ignore", MODIFIER},
                   {"in", COMPARISON, DL_EQUALS},
                   {"is", COMPARISON, DL_WITHIN}},
    ['j' - 'a'] = {{"join", JOIN}},
    ['l' - 'a'] = {{"load", VERB, DL_INSERT},
                   {"low_priority", MODIFIER},
                   {"like", COMPARISON, DL_WITHIN},
                   {"limit", CLAUSE},
                   {"lock", CLAUSE}},
    ['n' - 'a'] = {{"not", CONNECTIVE}},
    ['o' - 'a'] = {{"or", CONNECTIVE, DL_OR}, {"on", CLAUSE, JOIN_FILTER}, {"order", CLAUSE}},
    ['r' - 'a'] = {{"replace", VERB, DL_INSERT}},
    ['s' - 'a'] = {{"select", VERB, DL_SELECT}, {"set", CLAUSE, SET}, {"straight_join", JOIN}},
    ['t' - 'a'] = {{"table", MODIFIER}, {"temporary", MODIFIER}},
    ['u' - 'a'] = {{"update", VERB, DL_UPDATE}, {"using", FROM}},
    ['v' - 'a'] = {{"values", CLAUSE, ROWS}, {"value", CLAUSE, ROWS}},
    ['w' - 'a'] = {{"where", CLAUSE, FILTER}},
};

typedef struct {
    dl_str name, table;
} alias;

typedef struct {
    dl_arena *arena;
    dl_str rest;
    dl_statement *statement;
    struct {
        clause clause;
        bool selects;
    } levels[MAX_DEPTH];
    size_t depth, values;
    bool table_follows;
    bool at_start;     /* of a condition, so a parenthesis groups conditions */
    bool after_equals; /* so a name is the other column of a join */
    dl_str name;       /* the last token, if it was one */
    dl_str qualifier;  /* of the last name */
    dl_str last_table; /* while an alias may follow it */
    DL_LIST(alias) aliases;
} reader;

static const keyword *keyword_of(dl_sql_token token)
{
    int letter = (token.text.data[0] | ' ') - 'a';
    if (token.kind != DL_SQL_WORD || letter < 0 || letter >= 26)
        return NULL;
    for (const keyword *each = keywords[letter]; each->word != NULL; each++)
        if (dl_sql_is(token, each->word))
            return each;
    return NULL;
}

static size_t level(const reader *r)
{
    return dl_min(r->depth, MAX_DEPTH - 1);
}

static clause *current(reader *r)
{
    return &r->levels[level(r)].clause;
}

static dl_sql_token upcoming(const reader *r)
{
    dl_str rest = r->rest;
    return dl_sql_next_code(&rest);
}

static void add_term(reader *r, dl_term term)
{
    *DL_PUSH(r->arena, r->statement->filter) = term;
}

static void add_test(reader *r, dl_term_kind kind, dl_str column, dl_str operand)
{
    dl_str table = r->qualifier;
    DL_EACH (each, r->aliases)
        if (dl_equal(each->name, r->qualifier))
            table = each->table;
    add_term(r, (dl_term){kind, table, column, operand});
}

static void expect_table(reader *r)
{
    *current(r) = TABLES;
    r->table_follows = true;
}

static void join(reader *r)
{
    r->statement->joins |= r->depth == 0 && r->statement->verb != DL_INSERT;
    expect_table(r);
}

/* The last part of a dotted name. */
static dl_str read_name(reader *r, dl_sql_token token)
{
    r->qualifier = DL_NULL;
    while (dl_starts(r->rest, DL_S(".")) && dl_sql_is(upcoming(r), ".")) {
        r->qualifier = dl_sql_unquote(r->arena, token);
        dl_sql_next_code(&r->rest);
        token = dl_sql_next_code(&r->rest);
    }
    return dl_sql_unquote(r->arena, token);
}

static void add_table(reader *r, dl_str name)
{
    bool first = r->statement->target.data == NULL && r->statement->verb > DL_OTHER;
    *(first ? &r->statement->target : DL_PUSH(r->arena, r->statement->sources)) = name;
    r->table_follows = false;
    r->last_table = name;
}

/* A server joins at most 61 tables. */
static void add_alias(reader *r, dl_str name)
{
    if (dl_equal_fold(name, DL_S("as")))
        return;
    if (r->last_table.data != NULL && r->aliases.count < MAX_ALIASES)
        *DL_PUSH(r->arena, r->aliases) = (alias){name, r->last_table};
    r->last_table = DL_NULL;
}

static void take_name(reader *r, dl_str name)
{
    if (r->table_follows) {
        add_table(r, name);
    } else if (*current(r) == TABLES) {
        add_alias(r, name);
    } else if (*current(r) == COLUMNS) {
        DL_PUSH(r->arena, r->statement->assignments)->column = name;
    } else if (*current(r) >= JOIN_FILTER) {
        r->statement->filtered = true;
        if (r->after_equals || (r->depth > 0 && dl_starts(r->rest, DL_S(","))))
            add_test(r, r->after_equals ? DL_EQUALS : DL_WITHIN, name, DL_NULL);
    }
}

static void take_verb(reader *r, dl_sql_token token, dl_verb verb)
{
    bool first = r->statement->verb == DL_OTHER && r->depth == 0;
    if (verb == DL_SELECT) {
        r->statement->selects |= !first;
        r->levels[level(r)].selects = true;
        r->table_follows = false;
        *current(r) = ELSEWHERE;
    }
    if (!first)
        return;
    r->statement->verb = verb;
    r->levels[0].selects |= verb == DL_DELETE;
    if (verb == DL_UPDATE || (verb == DL_INSERT && !dl_sql_is(token, "load")))
        expect_table(r);
}

static void take_clause(reader *r, dl_sql_token token, clause next)
{
    if (dl_sql_is(token, "for") || dl_sql_is(token, "lock"))
        r->statement->locking = dl_sql_is(upcoming(r), "update") ? DL_MODE_X : DL_MODE_S;
    r->statement->limited |= dl_sql_is(token, "limit");
    r->table_follows = false;
    r->at_start = true;
    *current(r) = next;
}

/* No index serves a pattern that starts with a wildcard. */
static void compare(reader *r, dl_str column, dl_term_kind kind)
{
    if (column.data == NULL)
        return;
    if (*current(r) == SET && kind == DL_EQUALS)
        *DL_PUSH(r->arena, r->statement->assignments) = (dl_assignment){column, r->rest};
    if (*current(r) < JOIN_FILTER)
        return;
    if (kind != DL_WITHIN || !dl_starts(upcoming(r).text, DL_S("'%")))
        add_test(r, kind, column, r->rest);
    r->after_equals = kind == DL_EQUALS;
}

static void take_keyword(reader *r, dl_sql_token token, const keyword *word, dl_str name_before)
{
    switch (word->role) {
    case VERB:
        take_verb(r, token, (dl_verb)word->value);
        break;
    case MODIFIER:
        r->statement->ignores |= r->table_follows && dl_sql_is(token, "ignore");
        if (r->statement->verb == DL_INSERT && r->statement->target.data == NULL)
            expect_table(r);
        break;
    case FROM:
        if (r->levels[level(r)].selects && (*current(r) != TABLES || !dl_sql_is(upcoming(r), "(")))
            expect_table(r);
        break;
    case JOIN:
        join(r);
        break;
    case CLAUSE:
        take_clause(r, token, (clause)word->value);
        break;
    case CONNECTIVE:
        r->at_start = true;
        if (word->value == DL_OR && *current(r) >= JOIN_FILTER)
            add_term(r, (dl_term){DL_OR});
        if (dl_sql_is(token, "not"))
            compare(r, name_before, DL_WITHIN);
        break;
    default:
        compare(r, name_before, (dl_term_kind)word->value);
    }
}

static void next_value(reader *r)
{
    if (r->values == r->statement->assignments.count)
        (void)DL_PUSH(r->arena, r->statement->assignments);
    r->statement->assignments.items[r->values++].operand = r->rest;
}

static clause inner_clause(reader *r, bool at_start)
{
    if (*current(r) == ROWS)
        return r->statement->more_rows ? ELSEWHERE : FIRST_ROW;
    if (*current(r) >= JOIN_FILTER)
        return at_start ? FILTER : ELSEWHERE;
    if (r->table_follows)
        return TABLES;
    bool after_target = r->statement->verb == DL_INSERT && !r->levels[0].selects && r->depth == 0;
    return *current(r) == TABLES && after_target ? COLUMNS : ELSEWHERE;
}

static void open_level(reader *r, bool at_start)
{
    clause inner = inner_clause(r, at_start);
    r->depth++;
    r->levels[level(r)].selects = false;
    *current(r) = inner;
    r->at_start = true;
    if (inner == FIRST_ROW)
        next_value(r);
    if (r->statement->filtered || inner == FILTER)
        add_term(r, (dl_term){DL_OPEN});
}

static void close_level(reader *r)
{
    r->depth -= r->depth > 0;
    r->last_table = DL_NULL;
    if (r->statement->filter.count > 0)
        add_term(r, (dl_term){DL_CLOSE});
}

static void comma(reader *r)
{
    if (*current(r) == TABLES || *current(r) == JOIN_FILTER)
        join(r);
    else if (*current(r) == FIRST_ROW)
        next_value(r);
    else if (*current(r) == ROWS)
        r->statement->more_rows = true;
}

static void take_symbol(reader *r, dl_str symbol, dl_str name_before, bool at_start)
{
    char first = symbol.data[0];
    if (first == '(')
        open_level(r, at_start);
    else if (first == ')')
        close_level(r);
    else if (first == ',')
        comma(r);
    else if (first == '=' || dl_equal(symbol, DL_S("<=>")))
        compare(r, name_before, DL_EQUALS);
    else if (first == '>' || first == '<' || first == '!')
        compare(r, name_before, first == '>' ? DL_AT_LEAST : DL_WITHIN);
}

/* Under ANSI_QUOTES, what looks like a string may be a name. */
static bool is_name(const reader *r, dl_sql_token token)
{
    return token.kind == DL_SQL_WORD || token.kind == DL_SQL_NAME ||
           (token.text.data[0] == '"' && !r->after_equals);
}

static bool is_column_called_value(reader *r, const keyword *word)
{
    return word->role == CLAUSE && word->value == ROWS && *current(r) != TABLES;
}

static void take_token(reader *r, dl_sql_token token)
{
    dl_str name_before = r->name;
    bool at_start = r->at_start, after_equals = r->after_equals, name = is_name(r, token);
    const keyword *word = keyword_of(token);
    r->name = DL_NULL;
    r->at_start = false;
    if (word != NULL && !is_column_called_value(r, word))
        take_keyword(r, token, word, name_before);
    else if (name)
        take_name(r, r->name = read_name(r, token));
    else if (token.kind == DL_SQL_SYMBOL)
        take_symbol(r, token.text, name_before, at_start);
    r->after_equals &= !after_equals;
}

dl_statement dl_outline_statement(dl_arena *arena, dl_str text)
{
    dl_statement statement = {text.size > 0 ? DL_OTHER : DL_NO_STATEMENT};
    reader r = {arena, text, &statement};
    for (dl_sql_token token; (token = dl_sql_next_code(&r.rest)).kind != DL_SQL_END;)
        take_token(&r, token);
    return statement;
}
