/* grammar.h: the tokens of a deadlock report. Case and spacing are free, and a token need not
 * start a line, so joined and wrapped lines read as the server's own do. */
#ifndef DL_PARSE_GRAMMAR_H
#define DL_PARSE_GRAMMAR_H
#include "base/regex.h"

typedef enum {
    DL_TOKEN_LOCK,      /* RECORD LOCKS ..., TABLE LOCK ... */
    DL_TOKEN_RECORD,    /* Record lock, heap no 3 PHYSICAL RECORD: ... */
    DL_TOKEN_HEADING,   /* an opening line or a *** line, with its log prefix */
    DL_TOKEN_MEMBER,    /* any of a transaction's four first lines, up to the query id */
    DL_TOKEN_MESSAGE,   /* any other message of an error log, with its newline */
    DL_TOKEN_ELSEWHERE, /* starts text that looks like a report and is none */
    DL_TOKEN_END,
} dl_token_kind;

/* The groups of each token. */
enum {
    DL_TRX_ID = 1,
    DL_TRX_SECONDS,
    DL_TRX_OPERATION,
    DL_TABLES_IN_USE,
    DL_TABLES_LOCKED,
    DL_COUNTS_STRUCTS,
    DL_COUNTS_HEAP,
    DL_COUNTS_ROWS,
    DL_COUNTS_UNDO,
    DL_COUNTS_WHOLE,
    DL_THREAD_MARIADB,
    DL_THREAD_ID,
    DL_THREAD_HANDLE,
    DL_THREAD_QUERY,
};
enum { DL_RECORD_HEAP_NO = 1, DL_RECORD_FIELDS, DL_RECORD_FORMAT, DL_RECORD_INFO };
enum { DL_ELSEWHERE_WAITER = 1, DL_ELSEWHERE_LIST };
enum {
    DL_LOCK_ON_TABLE = 1,
    DL_LOCK_SPACE,
    DL_LOCK_PAGE,
    DL_LOCK_INDEX,
    DL_LOCK_SCHEMA,
    DL_LOCK_TABLE,
    DL_LOCK_PARTITIONS,
    DL_LOCK_OWNER,
    DL_LOCK_MODE,
    DL_LOCK_GAP,
    DL_LOCK_NOT_GAP,
    DL_LOCK_INSERT,
    DL_LOCK_WAITING,
    DL_LOCK_SUPREMUM,
    DL_LOCK_CUT,
};
enum { DL_HEADING_STARS = 1, DL_HEADING_NUMBER, DL_HEADING_DETAIL };

/* The numbers are the marks in the heading's pattern. */
typedef enum {
    DL_NO_HEADING,
    DL_HEADING_MEMBER = 1,
    DL_HEADING_HOLDS = 2,
    DL_HEADING_WAITS = 3,
    DL_HEADING_CONFLICTS = 4,
    DL_HEADING_VICTIM = 5, /* its detail is its number */
    DL_HEADING_OPENING = 6,
    DL_HEADING_TOO_DEEP = 7,
    DL_HEADING_TITLE = 8, /* its detail is the time under it */
} dl_heading;

/* The groups are valid until the next token of that kind is read. */
typedef struct {
    dl_token_kind kind;
    dl_match match;
    bool verbatim;
    dl_heading heading;
    dl_str time, thread; /* before a heading; the thread only in a log prefix */
} dl_token;

/* Whether a token starts exactly at `at`. */
bool dl_token_at(dl_str text, size_t at, dl_token *token);
/* The same at the start of a line, for a token spelt and spaced as today's servers do it.
 * It cannot tell that a wrapped line goes on. */
bool dl_verbatim_token_at(dl_str text, size_t at, dl_token *token);
/* The first token at or after `from`. At the end of the text that is DL_TOKEN_END. */
void dl_next_token(dl_str text, size_t from, dl_token *token);

static inline dl_str dl_token_text(const dl_token *token, size_t group)
{
    return dl_group(&token->match, group);
}

static inline bool dl_token_has(const dl_token *token, size_t group)
{
    return dl_token_text(token, group).data != NULL;
}

DL_INLINE int64_t dl_token_number(const dl_token *token, size_t group)
{
    return dl_number(dl_token_text(token, group));
}

/* The line that a member token starts with, by its first group. */
static inline size_t dl_member_line(const dl_token *member)
{
    return dl_token_has(member, DL_TRX_ID)           ? DL_TRX_ID
           : dl_token_has(member, DL_TABLES_IN_USE)  ? DL_TABLES_IN_USE
           : dl_token_has(member, DL_COUNTS_STRUCTS) ? DL_COUNTS_STRUCTS
                                                     : DL_THREAD_ID;
}

#endif
