/* parser.h: the parser's state, and what each kind of token does to it. */
#ifndef DL_PARSE_PARSER_H
#define DL_PARSE_PARSER_H
#include "parse/draft.h"
#include "parse/grammar.h"

enum { DL_MOST_MEMBERS = 10000 };
/* A report is over when this much other text follows it. */
enum { DL_LONGEST_INTERRUPTION = 64 * 1024 };

/* A record, and all of its lines as a server printed them. */
typedef struct {
    dl_str lines;
    dl_record record;
} dl_printed_record;

typedef struct {
    dl_arena *arena;
    dl_str text;
    dl_ending ending;
    dl_batch *batch;
    bool verbatim; /* expect a server's own text, and call all else damage without a closer look */
    dl_token token;
    size_t last_end; /* of the draft's latest token */

    dl_draft draft;
    bool starred;          /* its headings kept their asterisks */
    dl_heading section;    /* the lock heading in force */
    int64_t section_owner; /* the number in that heading */
    dl_lock *lock;         /* records belong to this one */
    size_t lock_member;
    dl_printed_record first_record, latest_record;

    bool elsewhere; /* these lines belong to no deadlock */
    bool finished;  /* a draft has ended */
    bool damaged;   /* some draft was */
} dl_parser;

static inline size_t dl_member_count(const dl_parser *p)
{
    return p->draft.places.count;
}

static inline dl_transaction *dl_last_member(dl_parser *p)
{
    return dl_member_count(p) > 0 ? DL_LAST(p->draft.deadlock.transactions) : NULL;
}

static inline bool dl_is_drafting(const dl_parser *p)
{
    return p->draft.headed || dl_member_count(p) > 0;
}

/* Hands in the draft, if there is one, and starts afresh. */
void dl_finish_draft(dl_parser *p);
/* With DL_UNKNOWN, it gets the next number. */
dl_transaction *dl_add_member(dl_parser *p, int64_t number);
/* The member with that number, or the last for none. It is added if it would come next. */
dl_transaction *dl_member_numbered(dl_parser *p, int64_t number);
/* Moves on to the token after `end`. Text that is skipped on the way is damage. */
void dl_advance(dl_parser *p, size_t end);
/* The same among a member's first lines, where a statement may stand without its thread line. */
void dl_advance_in_member(dl_parser *p, dl_transaction *member, size_t end);

/* Each takes in the current token, and moves on to the next. */
void dl_on_heading(dl_parser *p);
void dl_on_member_lines(dl_parser *p);
void dl_on_lock(dl_parser *p);
void dl_on_record(dl_parser *p);

#endif
