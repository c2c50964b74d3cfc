/* lexer.h: MySQL's tokens. It never fails: the server cuts statements anywhere. */
#ifndef DL_LEXER_H
#define DL_LEXER_H
#include "base/buf.h"

typedef enum {
    DL_SQL_END,
    DL_SQL_WORD,     /* a keyword or a bare name */
    DL_SQL_NAME,     /* in backticks */
    DL_SQL_STRING,   /* in single, double or typographic quotes, with any x, b or N before it */
    DL_SQL_NUMBER,   /* decimal, 0x or 0b */
    DL_SQL_VARIABLE, /* @name, @@name, or the placeholder ? */
    DL_SQL_COMMENT,
    DL_SQL_SYMBOL, /* punctuation, or an operator such as <= */
} dl_sql_kind;

typedef struct {
    dl_sql_kind kind;
    dl_str text; /* with its quotes */
    bool open;   /* the text ended before the closing quote or the end of the comment */
} dl_sql_token;

dl_str dl_sql_skip_space(dl_str text);
/* Takes the next token off `rest`, skipping white space. */
dl_sql_token dl_sql_next(dl_str *rest);
/* The same, skipping comments too. */
dl_sql_token dl_sql_next_code(dl_str *rest);
/* Whether it is that word, in any case, or that symbol. */
bool dl_sql_is(dl_sql_token token, const char *word);
/* A word, name or string without its quotes and escapes. */
dl_str dl_sql_unquote(dl_arena *arena, dl_sql_token token);
/* Reads backslash escapes only. */
dl_str dl_sql_unescape(dl_arena *arena, dl_str text);

/* Append a name in backticks, or a string literal, that is safe whatever it holds. */
void dl_sql_add_name(dl_buf *out, dl_str name);
void dl_sql_add_string(dl_buf *out, dl_str text);
/* Appends two upper-case digits for each byte. */
void dl_sql_add_hex(dl_buf *out, dl_str bytes);
#endif
