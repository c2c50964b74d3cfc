/* cursor.h: the tokens of one DDL statement. It reads inside versioned comments. */
#ifndef DL_CURSOR_H
#define DL_CURSOR_H
#include "sql/lexer.h"

typedef struct {
    dl_arena *arena; /* names are copied into it */
    dl_str rest, delimiter;
    dl_sql_token token; /* DL_SQL_END from the end of the statement on */
    dl_str skipped;     /* the white space and comments before the token */
} dl_cursor;

/* The size of the mark and version that open a versioned comment at the start of `text`, or 0. */
size_t dl_versioned_mark(dl_str text);

/* Moves to the first token of `text`. */
void dl_cursor_start(dl_cursor *cursor, dl_str text);
void dl_cursor_advance(dl_cursor *cursor);
/* The text from the token on. */
dl_str dl_cursor_remainder(const dl_cursor *cursor);
bool dl_cursor_starts_line(const dl_cursor *cursor);

/* `words` are lower-case keywords or symbols, with a space between each two. */
bool dl_cursor_sees(const dl_cursor *cursor, const char *words);
/* Moves past them if they all come next. */
bool dl_cursor_take(dl_cursor *cursor, const char *words);
/* Whether the token is one of `words`. */
bool dl_cursor_sees_any(const dl_cursor *cursor, const char *words);

/* Takes a name or a string, in whatever quotes. DL_NULL for any other token, which stays. */
dl_str dl_cursor_name(dl_cursor *cursor);
/* Takes a whole number; 0 for any other token, which stays. */
size_t dl_cursor_number(dl_cursor *cursor);

/* Moves past one token, or a pair of parentheses with all between. */
void dl_cursor_skip(dl_cursor *cursor);
/* False at the comma or parenthesis that ends an item of a list, and at the end. */
bool dl_cursor_in_item(const dl_cursor *cursor);
/* Skips the rest of an item. True if another follows. */
bool dl_cursor_next_item(dl_cursor *cursor);
#endif
