#include "parse/statement.h"

#include "sql/lexer.h"

/* The most that any server prints, and room for a heading and a lock line. */
enum { STATEMENT_REACH = 3071 + 1024 };

bool dl_ends_in_quote_or_comment(dl_str sql)
{
    dl_str whole = sql;
    dl_sql_token last = {DL_SQL_END};
    for (dl_sql_token token; (token = dl_sql_next(&sql)).kind != DL_SQL_END;)
        last = token;
    return last.open || (last.kind == DL_SQL_COMMENT && dl_ends(whole, last.text) &&
                         !dl_ends(whole, DL_S("\n")));
}

bool dl_is_own_lock(const dl_token *lock, dl_str id)
{
    dl_str owner = dl_token_text(lock, DL_LOCK_OWNER);
    return id.data == NULL || dl_equal(owner, id) ||
           (dl_starts(id, DL_S("(")) && dl_equal(owner, DL_S("0")));
}

DL_PHRASE(log_level, "\\[(?:Note|Warning|ERROR|System|InnoDB|MY-\\d++)\\]");

static bool has_log_message(dl_str text)
{
    return memchr(text.data, '[', text.size) != NULL && dl_find(&log_level, text, 0, NULL);
}

bool dl_line_after_statement(dl_str text, size_t start, dl_token *token)
{
    dl_str near = dl_slice(text, 0, dl_min(start + STATEMENT_REACH, text.size));
    for (size_t at = start + 1; at < near.size; at = dl_line_end(near, at) + 1)
        if (dl_verbatim_token_at(text, at, token) ||
            (at > start + 1 && dl_token_at(text, at, token)))
            return !has_log_message(dl_slice(text, start, at));
    return false;
}

/* A member's first lock is its own, which no text inside a literal can know. */
static bool leads_to_own_lock(dl_str text, size_t at, dl_str id)
{
    dl_token token;
    bool headed = false;
    while (dl_token_at(text, dl_skip_space(text, at), &token)) {
        if (token.kind == DL_TOKEN_LOCK)
            return dl_is_own_lock(&token, id);
        if (!headed && (token.heading == DL_HEADING_HOLDS || token.heading == DL_HEADING_WAITS))
            headed = true;
        else if (token.kind != DL_TOKEN_MESSAGE)
            return false;
        at = token.match.end;
    }
    return false;
}

void dl_token_after_statement(dl_str text, size_t start, dl_str id, bool text_goes_on,
                              dl_token *token)
{
    dl_next_token(text, start, token);
    size_t first = token->match.start;
    if (first == text.size || !dl_ends_in_quote_or_comment(dl_slice(text, start, first)))
        return;
    /* Either the token is the user's text, or the server cut the statement inside a literal. */
    dl_str near = dl_slice(text, 0, dl_max(first, dl_min(start + STATEMENT_REACH, text.size)));
    size_t end = first;
    while (end < near.size && !leads_to_own_lock(near, end, id)) {
        dl_token_at(text, end, token);
        dl_next_token(near, dl_min(token->match.end, near.size), token);
        end = token->match.start;
    }
    if (end < text.size || !text_goes_on)
        dl_token_at(text, end < near.size ? end : first, token);
}

DL_REGEX(lock_line_words, "\\n(?:RECORD|TABLE).*?trx");

bool dl_holds_broken_lock_line(dl_str statement)
{
    dl_match line;
    return dl_line_end(statement, 0) < statement.size &&
           dl_find(&lock_line_words, statement, 0, &line) &&
           !dl_ends_in_quote_or_comment(dl_slice(statement, 0, line.start + 1));
}

bool dl_statement_at_limit(size_t thread_line, dl_str statement, bool mariadb)
{
    enum { OLD_TOTAL = 1023, MARIADB_TOTAL = 3071, MYSQL_STATEMENT = 3000 };
    size_t total = thread_line + 1 + statement.size;
    size_t short_by = dl_min(OLD_TOTAL - total,
                             mariadb ? MARIADB_TOTAL - total : MYSQL_STATEMENT - statement.size);
    /* MySQL 8 cuts between characters, so it can stop up to three bytes early. */
    return short_by == 0 || (short_by <= 3 && dl_ends_in_quote_or_comment(statement));
}

#define NOT_SQL_START                                                                              \
    "(?!(?i:select|from|where|and|or|set|values?|update|insert|into|delete|order|group|having|"    \
    "limit|join|inner|left|right|on|for|lock|union|case|when|then|else|end|in|not)\\b)"
DL_REGEX(filler, "\\G(?:(?:\\.\\.++|…|。。|[ \\t])++|(?://|Trx (?:read view|#rec|total)).*+|"
                 "<?--++>?(?![ \\d(]).*+)\\r?(?=\\n|\\z)");
DL_REGEX(end_of_quotation, "\\G(?:```\\w*+|[-=~]{3,}+|\\{(?:code|noformat)\\})[ \\r]*+(?:\\n|\\z)");
DL_REGEX(remark, "\\G(?://|<--|←).*+");
DL_REGEX(sentence, "\\G" NOT_SQL_START "(?:[A-Z][a-z']*+(?:,? [^\\s=]++){2,}+(?<=[.:!]|[a-z]\\?)|"
                   "[\\xC2-\\xF4][^\\n='`]*+(?<=[.:]|。|：))[ \\r]*+(?:\\n|\\z)");
DL_REGEX(loose_prose, "\\G" NOT_SQL_START
                      "(?:[A-Z][a-z']*+(?:,? [a-z']++){3}|[\\xC2-\\xF4])[^\\n=]*+(?:\\n|\\z)");

static bool starts_line(dl_str text, size_t at)
{
    while (at > 0 && (text.data[at - 1] == ' ' || text.data[at - 1] == '\t'))
        at--;
    return at == 0 || text.data[at - 1] == '\n';
}

/* Whether what follows, from the start of a line on, is no longer the statement. */
static bool ends_statement(dl_str statement, size_t at, bool annotated)
{
    return at > 0 && (dl_find(&sentence, statement, at, NULL) ||
                      dl_find(&end_of_quotation, statement, at, NULL) ||
                      (annotated && dl_find(&loose_prose, statement, at, NULL)));
}

static bool contains(dl_str text, dl_str part)
{
    return memchr(text.data, part.data[0], text.size) != NULL && dl_contains(text, part);
}

/* A look at each line's start spares most statements a reading of all their tokens. */
static bool may_have_notes(dl_str statement)
{
    size_t end = dl_line_end(statement, 0);
    if (contains(statement, DL_S("//")) || statement.size <= sizeof "………")
        return true;
    if (end == statement.size)
        return false;
    for (size_t at = 0; at < statement.size; at = dl_line_end(statement, at)) {
        at = dl_skip_space(statement, at);
        if (ends_statement(statement, at, false) || dl_find(&filler, statement, at, NULL))
            return true;
    }
    return contains(statement, DL_S("<--"));
}

dl_str dl_without_notes(dl_str statement, bool annotated)
{
    if (!annotated && !may_have_notes(statement))
        return statement;
    size_t end = 0;
    dl_str rest = statement;
    for (dl_sql_token token; (token = dl_sql_next(&rest)).kind != DL_SQL_END;) {
        size_t at = (size_t)(token.text.data - statement.data);
        bool first_on_line = starts_line(statement, at);
        dl_match note;
        if (first_on_line && ends_statement(statement, at, annotated))
            break;
        if ((first_on_line && dl_find(&filler, statement, at, &note)) ||
            (token.kind == DL_SQL_SYMBOL && dl_find(&remark, statement, at, &note)))
            rest = dl_after(statement, note.end);
        else if (!annotated || token.kind != DL_SQL_COMMENT || token.text.data[0] == '/')
            end = at + token.text.size;
    }
    return end > 0 ? dl_trim(dl_slice(statement, 0, end)) : DL_NULL;
}
