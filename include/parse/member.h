/* member.h: the lines that introduce one transaction of a report. */
#ifndef DL_PARSE_MEMBER_H
#define DL_PARSE_MEMBER_H
#include "model/deadlock.h"
#include "parse/grammar.h"

void dl_read_member_lines(dl_arena *arena, const dl_token *token, dl_transaction *member);

/* Whether `member` already has that line, as dl_member_line names it, or is past it. */
bool dl_member_is_past(const dl_transaction *member, size_t line);

#endif
