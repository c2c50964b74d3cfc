/* member.h: the lines that introduce one transaction of a report. */
#ifndef DL_PARSE_MEMBER_H
#define DL_PARSE_MEMBER_H
#include "model/deadlock.h"
#include "parse/grammar.h"

/* Reads a transaction, tables, counts or thread token into `member`. */
void dl_read_member_line(dl_arena *arena, const dl_token *token, dl_transaction *member);

/* Whether `member` already has that line, or is past it. */
bool dl_member_is_past(const dl_transaction *member, dl_token_kind kind);

#endif
