/* statement.h: where a statement ends. The server prints it raw, so it can hold any token. */
#ifndef DL_PARSE_STATEMENT_H
#define DL_PARSE_STATEMENT_H
#include "parse/grammar.h"

/* Finds the token after the statement that starts at `start`. `id` is its transaction's.
 * Where only text that is still to come can tell, that is DL_TOKEN_END. */
void dl_token_after_statement(dl_str text, size_t start, dl_str id, bool text_goes_on,
                              dl_token *token);

/* The likely one: the first line that is a token. It is right if it leads to the member's own lock.
 */
bool dl_line_after_statement(dl_str text, size_t start, dl_token *token);
bool dl_ends_in_quote_or_comment(dl_str sql);
bool dl_is_own_lock(const dl_token *lock, dl_str id);

/* Whether it took in a lock line that damage made unreadable. */
bool dl_holds_broken_lock_line(dl_str statement);

/* Whether a statement of that size, under a thread line of that size, is at a server's limit. */
bool dl_statement_at_limit(size_t thread_line, dl_str statement, bool mariadb);

/* The statement without the notes, elisions and prose that a person put after it; DL_NULL if
 * nothing is left. What could be SQL goes only if the report is `annotated` elsewhere too. */
dl_str dl_without_notes(dl_str statement, bool annotated);

#endif
