#include "cursor.h"

dl_str dl_cursor_remainder(const dl_cursor *cursor)
{
    const char *start = cursor->token.text.data;
    return (dl_str){start, (size_t)(cursor->rest.data - start) + cursor->rest.size};
}

bool dl_cursor_starts_line(const dl_cursor *cursor)
{
    return dl_line_end(cursor->skipped, 0) < cursor->skipped.size;
}

size_t dl_versioned_mark(dl_str text)
{
    size_t at = dl_starts(text, DL_S("/*!")) ? 3 : dl_starts(text, DL_S("/*M!")) ? 4 : 0;
    while (at > 0 && at < text.size && dl_is_digit(text.data[at]))
        at++;
    return at;
}

/* The marks around a versioned comment, and the prompt of a statement that the client continued. */
static dl_str skip_marks(dl_str text)
{
    for (;;) {
        text = dl_sql_skip_space(text);
        bool two = dl_starts(text, DL_S("*/")) || dl_starts(text, DL_S("->"));
        size_t mark = two ? 2 : dl_versioned_mark(text);
        if (mark == 0)
            return text;
        text = dl_after(text, mark);
    }
}

static void end_here(dl_cursor *cursor)
{
    cursor->rest = dl_cursor_remainder(cursor);
    cursor->token = (dl_sql_token){DL_SQL_END, {cursor->rest.data, 0}};
}

/* A delimiter such as $$ looks like the end of a word. */
static void stop_at_delimiter(dl_cursor *cursor)
{
    dl_str *text = &cursor->token.text;
    if (dl_starts(dl_cursor_remainder(cursor), cursor->delimiter)) {
        end_here(cursor);
    } else if (cursor->token.kind == DL_SQL_WORD && dl_ends(*text, cursor->delimiter)) {
        dl_str remainder = dl_cursor_remainder(cursor);
        text->size -= cursor->delimiter.size;
        cursor->rest = dl_after(remainder, text->size);
    }
}

static void read_token(dl_cursor *cursor)
{
    const char *start = cursor->rest.data;
    do {
        cursor->rest = skip_marks(cursor->rest);
        cursor->token = dl_sql_next(&cursor->rest);
    } while (cursor->token.kind == DL_SQL_COMMENT);
    cursor->skipped = (dl_str){start, (size_t)(cursor->token.text.data - start)};
    stop_at_delimiter(cursor);
}

/* People leave out semicolons. Inside a routine, though, such a line is part of the body. */
static bool starts_statement(const dl_cursor *cursor)
{
    if (cursor->token.kind != DL_SQL_WORD || !dl_equal(cursor->delimiter, DL_S(";")) ||
        !dl_cursor_starts_line(cursor))
        return false;
    dl_str rest = cursor->rest;
    return dl_sql_is(cursor->token, "create") ||
           (dl_cursor_sees_any(cursor, "alter drop") && dl_sql_is(dl_sql_next(&rest), "table"));
}

void dl_cursor_start(dl_cursor *cursor, dl_str text)
{
    cursor->rest = text;
    read_token(cursor);
}

void dl_cursor_advance(dl_cursor *cursor)
{
    if (cursor->token.kind == DL_SQL_END)
        return;
    read_token(cursor);
    if (starts_statement(cursor))
        end_here(cursor);
}

/* Compares the token with the first of `words`, and moves `words` on to the next. */
static bool matches(const dl_cursor *cursor, const char **words)
{
    dl_str word = {*words, 0};
    while ((uint8_t)word.data[word.size] > ' ')
        word.size++;
    *words += word.size + (word.data[word.size] == ' ');
    return word.size == cursor->token.text.size && dl_equal_fold(word, cursor->token.text);
}

bool dl_cursor_take(dl_cursor *cursor, const char *words)
{
    dl_str text = cursor->token.text;
    if (text.size == 0 || dl_lower(text.data[0]) != words[0] || !matches(cursor, &words))
        return false;
    dl_cursor ahead = *cursor;
    for (dl_cursor_advance(&ahead); *words != '\0'; dl_cursor_advance(&ahead))
        if (!matches(&ahead, &words))
            return false;
    *cursor = ahead;
    return true;
}

bool dl_cursor_sees(const dl_cursor *cursor, const char *words)
{
    dl_cursor ahead = *cursor;
    return dl_cursor_take(&ahead, words);
}

bool dl_cursor_sees_any(const dl_cursor *cursor, const char *words)
{
    while (*words != '\0')
        if (matches(cursor, &words))
            return true;
    return false;
}

dl_str dl_cursor_name(dl_cursor *cursor)
{
    dl_sql_token token = cursor->token;
    if (token.kind != DL_SQL_WORD && token.kind != DL_SQL_NAME && token.kind != DL_SQL_STRING)
        return DL_NULL;
    dl_cursor_advance(cursor);
    return dl_copy(cursor->arena, dl_sql_unquote(cursor->arena, token));
}

size_t dl_cursor_number(dl_cursor *cursor)
{
    int64_t number = dl_number(cursor->token.text);
    if (number == DL_UNKNOWN)
        return 0;
    dl_cursor_advance(cursor);
    return (size_t)number;
}

void dl_cursor_skip(dl_cursor *cursor)
{
    ptrdiff_t depth = 0;
    do {
        depth += dl_sql_is(cursor->token, "(") - dl_sql_is(cursor->token, ")");
        dl_cursor_advance(cursor);
    } while (depth > 0 && cursor->token.kind != DL_SQL_END);
}

bool dl_cursor_in_item(const dl_cursor *cursor)
{
    return cursor->token.kind != DL_SQL_END && !dl_sql_is(cursor->token, ",") &&
           !dl_sql_is(cursor->token, ")");
}

bool dl_cursor_next_item(dl_cursor *cursor)
{
    while (dl_cursor_in_item(cursor))
        dl_cursor_skip(cursor);
    return dl_cursor_take(cursor, ",");
}
