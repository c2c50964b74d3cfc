/* One pass that writes each token in canonical form, and takes back what turns out to be a
 * database name, the inside of a list, or a repeat of what came before. */
#include "sql/normalise.h"

#include "keywords.h"
#include "sql/lexer.h"

enum { MAX_DEPTH = 32, HEAD_BYTES = 200 };

typedef enum { IN_EXPRESSION, IN_TABLES, IN_ROWS, IN_UPSERT } clause_kind;

/* What the last token was. Nothing after OPEN and DOT gets a space. */
typedef enum { OPEN, DOT, OPERATOR, BEFORE_TABLE, IN, IS, NAME, OPERAND } last_kind;

typedef struct {
    uint32_t at, body; /* where its separator and its own text start; 0 for none */
} chain_link;

/* One pair of parentheses. */
typedef struct {
    size_t start;
    const char *list; /* where it starts in the statement, if it is an IN list or a row */
    clause_kind clause;
    chain_link links[CHAINS];
} level;

typedef struct {
    dl_str statement, rest;
    char *out;
    size_t size;
    last_kind last;
    size_t name_start; /* of the dotted name that is being written */
    bool qualified;    /* a dot after it shows that its first part is a database */
    size_t first_value_end, last_token_start;
    bool cut, ansi_quotes, ended_at_list;
    level *level, *outermost;
    size_t excess_depth;
} writer;

static inline void put(writer *w, dl_str text)
{
    memcpy(w->out + w->size, text.data, text.size);
    w->size += text.size;
}

static inline void space(writer *w)
{
    w->out[w->size] = ' ';
    w->size += w->last > DOT;
}

/* A copy of fixed size is one instruction, and both buffers have room past their ends. */
static inline void put_token(writer *w, dl_str text)
{
    space(w);
    memcpy(w->out + w->size, text.data, KEYWORD_BYTES);
    if (text.size > KEYWORD_BYTES)
        memcpy(w->out + w->size, text.data, text.size);
    w->size += text.size;
}

static inline dl_str written(const writer *w)
{
    return (dl_str){w->out, w->size};
}

static dl_sql_token upcoming(const writer *w)
{
    dl_str rest = w->rest;
    return dl_sql_next_code(&rest);
}

/* Takes back all from `at` on, if its part from `body` on repeats the tokens just before. */
static void drop_repeat(writer *w, size_t at, size_t body)
{
    if (body >= w->size || w->size - body > at)
        return;
    dl_str repeat = dl_after(written(w), body);
    size_t start = at - repeat.size;
    bool whole = start == 0 || w->out[start - 1] == ' ' || w->out[start - 1] == '(';
    if (whole && repeat.size > 1 && memcmp(w->out + start, repeat.data, repeat.size) == 0)
        w->size = at;
}

static inline void end_links(writer *w, chain_kind loosest)
{
    for (chain_link *link = w->level->links + 1; link <= w->level->links + loosest; link++) {
        if (link->at > 0)
            drop_repeat(w, link->at, link->body);
        link->at = 0;
    }
}

static void value(writer *w)
{
    if (dl_ends(written(w), DL_S("?,"))) {
        w->size--;
    } else if (!dl_ends(written(w), DL_S("?"))) {
        space(w);
        put(w, DL_S("?"));
    }
    if (w->first_value_end == 0)
        w->first_value_end = w->size;
    w->last = OPERAND;
}

static void open_level(writer *w, const char *source)
{
    bool list = w->last == IN || w->level->clause == IN_ROWS || w->level->list != NULL;
    bool tables = w->last == BEFORE_TABLE;
    if (w->last != NAME)
        space(w);
    if (w->level == w->outermost + MAX_DEPTH - 1)
        w->excess_depth++;
    else
        *++w->level = (level){w->size, list ? source : NULL, tables ? IN_TABLES : IN_EXPRESSION};
    put(w, DL_S("("));
    w->last = OPEN;
}

/* What follows the list that made a statement too long is printed only some of the time. */
static void fold_list(writer *w, const level *list)
{
    w->size = list->start;
    put(w, DL_S("(?)"));
    if (w->level->list != NULL)
        return;
    bool first = w->first_value_end == 0 || w->first_value_end > list->start;
    if (first)
        w->first_value_end = w->size;
    bool long_list = (size_t)(w->rest.data - list->list) > w->statement.size / 2;
    if (w->cut && (long_list || (first && w->level->clause == IN_ROWS))) {
        w->ended_at_list = true;
        w->rest = dl_after(w->rest, w->rest.size);
    }
}

static void close_level(writer *w)
{
    end_links(w, CHAIN_UNION);
    put(w, DL_S(")"));
    w->last = OPERAND;
    if (w->excess_depth > 0) {
        w->excess_depth--;
    } else if (w->level > w->outermost) {
        const level *closed = w->level--;
        if (closed->list != NULL)
            fold_list(w, closed);
        if (dl_ends((dl_str){w->out, closed->start}, DL_S("), ")))
            drop_repeat(w, closed->start - 2, closed->start);
    }
}

static void dot(writer *w)
{
    if (w->last == NAME && w->qualified) {
        /* `name_start` is followed by database.table or database.table.column. */
        const char *first = memchr(w->out + w->name_start, '.', w->size - w->name_start);
        size_t kept = first ? (size_t)(w->out + w->size - first) - 1 : 0;
        memmove(w->out + w->name_start, w->out + w->size - kept, kept);
        w->size = w->name_start + kept;
        w->out[w->size] = '.';
        w->size += kept > 0;
    } else {
        put(w, DL_S("."));
    }
    if (w->last != NAME)
        w->name_start = w->size;
    w->qualified = w->last == NAME;
    w->last = DOT;
}

static bool is_sign(const writer *w, char c)
{
    if ((c != '-' && c != '+') || w->last >= NAME)
        return false;
    dl_sql_token next = upcoming(w);
    return next.kind == DL_SQL_NUMBER || dl_equal(next.text, DL_S("?"));
}

static void symbol(writer *w, dl_str text)
{
    char c = text.data[0];
    if (c == '(') {
        open_level(w, text.data);
    } else if (c == ')') {
        close_level(w);
    } else if (c == '.') {
        dot(w);
    } else if (c == ',') {
        end_links(w, CHAIN_OR);
        put(w, DL_S(","));
        w->last = w->level->clause == IN_TABLES ? BEFORE_TABLE : OPERATOR;
    } else if (c != ';' && !is_sign(w, c)) {
        put_token(w, text);
        if (dl_equal(text, DL_S("!=")))
            memcpy(w->out + w->size - text.size, "<>", text.size);
        w->last = OPERATOR;
    }
}

static inline void name(writer *w, dl_str text)
{
    if (w->last != DOT) {
        w->name_start = w->size + (w->last > DOT);
        w->qualified =
            w->last == BEFORE_TABLE || (w->last == OPEN && w->level->clause == IN_TABLES);
    }
    put_token(w, text);
    w->last = NAME;
}

/* Quotes stay only on a name that is more than one word. */
static void quoted_name(writer *w, dl_str text, bool open)
{
    dl_str inner = dl_slice(text, 1, text.size - !open), rest = inner;
    bool plain = dl_sql_next(&rest).text.size == inner.size && inner.size > 0;
    name(w, plain ? inner : text);
}

/* A table in double quotes shows that ANSI_QUOTES is on. */
static void string(writer *w, dl_str text, bool open)
{
    bool doubled = text.data[0] == '"' && !open;
    if (doubled && !w->ansi_quotes)
        w->ansi_quotes = (w->last == BEFORE_TABLE && w->level == w->outermost) ||
                         dl_starts(w->rest, DL_S(".\""));
    if (doubled && w->ansi_quotes)
        quoted_name(w, text, open);
    else
        value(w);
}

static void skip_arguments(writer *w)
{
    size_t depth = 0;
    do {
        dl_sql_token token = dl_sql_next_code(&w->rest);
        depth += (size_t)dl_sql_is(token, "(") - (size_t)dl_sql_is(token, ")");
    } while (depth > 0 && w->rest.size > 0);
}

/* Deals with a word that is a value, or part of one. */
static bool absorbed(writer *w, keyword_role role)
{
    if (role == ROLE_NAME_CONST && dl_sql_is(upcoming(w), "("))
        skip_arguments(w);
    else if (role == ROLE_TYPE)
        return upcoming(w).kind == DL_SQL_STRING || upcoming(w).kind == DL_SQL_NUMBER;
    else if (role != ROLE_CONSTANT || w->last == IS)
        return role == ROLE_ROW && w->level->clause == IN_ROWS;
    value(w);
    return true;
}

static last_kind follow(writer *w, keyword_role role)
{
    clause_kind *clause = &w->level->clause;
    switch (role) {
    case ROLE_VERB:
        if (dl_sql_is(upcoming(w), "("))
            return NAME;
        /* fall through */
    case ROLE_TABLES:
        if (*clause == IN_UPSERT)
            return OPERATOR;
        *clause = IN_TABLES;
        return BEFORE_TABLE;
    case ROLE_SELECT:
        for (level *each = w->level; each->list != NULL; each--)
            each->list = NULL;
        /* fall through */
    case ROLE_CLAUSE:
        *clause = IN_EXPRESSION;
        return OPERATOR;
    case ROLE_VALUES:
        if (*clause != IN_TABLES || w->last < NAME)
            return NAME;
        *clause = IN_ROWS;
        return OPERATOR;
    case ROLE_DUPLICATE:
        *clause = IN_UPSERT;
        return OPERAND;
    case ROLE_ALL:
        w->level->links[CHAIN_UNION].body = (uint32_t)w->size + 1;
        return OPERATOR;
    case ROLE_IN:
        return IN;
    case ROLE_IS:
        return IS;
    case ROLE_NOT:
        return w->last == IS ? IS : OPERATOR;
    default:
        return role == ROLE_OPERATOR ? OPERATOR : OPERAND;
    }
}

static void word(writer *w, dl_str text)
{
    const keyword *known = w->last != DOT ? keyword_of(text) : NULL;
    if (known != NULL && known->role >= ROLE_ROW && absorbed(w, known->role))
        return;
    if (known == NULL || known->role >= ROLE_TYPE) {
        name(w, text);
        return;
    }
    end_links(w, known->ends);
    size_t at = w->size;
    put_token(w, text);
    if (known->links) /* WHEN belongs to each link; the others stand between two. */
        w->level->links[known->ends] =
            (chain_link){(uint32_t)at, (uint32_t)(known->ends == CHAIN_WHEN ? at : w->size) + 1};
    w->name_start = w->size - text.size;
    w->qualified = false;
    w->last = follow(w, known->role);
}

static void write_token(writer *w, dl_sql_kind kind, dl_str text, bool open)
{
    if (kind == DL_SQL_WORD)
        word(w, text);
    else if (kind == DL_SQL_SYMBOL)
        symbol(w, text);
    else if (kind == DL_SQL_NAME)
        quoted_name(w, text, open);
    else if (kind == DL_SQL_STRING)
        string(w, text, open);
    else if (kind == DL_SQL_VARIABLE && text.data[0] == '@')
        name(w, text);
    else if (kind != DL_SQL_COMMENT)
        value(w);
}

/* How much of a cut statement is printed depends on its values, so only the part up to the first
 * one is sure to be there. Without one, it still depends on the length of the thread line. */
static void keep_head(writer *w)
{
    size_t size = w->first_value_end;
    if (size == 0 && w->last_token_start > HEAD_BYTES) {
        const char *gap = memrchr(w->out, ' ', HEAD_BYTES);
        size = gap ? (size_t)(gap - w->out) : 0;
    } else if (size == 0) {
        size = w->last_token_start;
    }
    w->size = dl_min(size, w->size);
    put(w, w->size > 0 ? DL_S(" ...") : DL_S("..."));
}

/* In whole blocks, which compilers vectorise, and with one to spare. */
static dl_str lower_case(dl_arena *arena, dl_str text)
{
    char *lower = dl_alloc_uninitialised(arena, text.size + KEYWORD_BYTES);
    memcpy(lower, text.data, text.size);
    memset(lower + text.size, 0, KEYWORD_BYTES);
    for (char *block = lower; block < lower + text.size; block += KEYWORD_BYTES)
        for (size_t i = 0; i < KEYWORD_BYTES; i++)
            block[i] = dl_lower(block[i]);
    return (dl_str){lower, text.size};
}

dl_str dl_sql_normalise(dl_arena *arena, dl_str statement, bool cut)
{
    if (statement.data == NULL)
        return statement;
    statement = lower_case(arena, statement);
    level levels[MAX_DEPTH];
    levels[0] = (level){0};
    /* At worst, each byte gains a space and a parenthesis that closes it. */
    char *out = dl_alloc_uninitialised(arena, 3 * statement.size + 2 * (size_t)KEYWORD_BYTES);
    writer w = {statement, statement, out, .cut = cut, .level = levels, .outermost = levels};
    bool in_comment = false, in_quotes = false;
    while (true) {
        const dl_sql_token token = dl_sql_next(&w.rest);
        if (token.kind == DL_SQL_END)
            break;
        w.last_token_start = w.size;
        write_token(&w, token.kind, token.text, token.open);
        in_comment = token.kind == DL_SQL_COMMENT;
        in_quotes = token.open && !in_comment;
    }
    w.cut |= in_quotes;
    while (w.level > levels && (w.level->list != NULL || w.ended_at_list))
        close_level(&w);
    end_links(&w, CHAIN_UNION);
    if (w.cut && !w.ended_at_list && !in_comment)
        keep_head(&w);
    out[w.size] = '\0';
    return written(&w);
}
