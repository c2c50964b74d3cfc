/* questions.h: what the rules ask of a statement that has been read. */
#ifndef DL_QUESTIONS_H
#define DL_QUESTIONS_H
#include "statement.h"

/* From the normalised text, so that a long list of rows need not be read again. */
bool dl_is_upsert(dl_str normalised);

bool dl_statement_targets(const dl_statement *statement, dl_str table);
/* Whether the table is in a join, a subquery or the SELECT of an INSERT. */
bool dl_statement_reads(const dl_statement *statement, dl_str table);
bool dl_statement_names(const dl_statement *statement, dl_str table);
/* Whether it locks what it reads even under READ COMMITTED. */
bool dl_always_locks_reads(const dl_statement *statement);
/* The text from that column's new value on, or DL_NULL. `table` may be NULL. */
dl_str dl_assigned(const dl_statement *statement, const dl_table *table, dl_str column);

/* Whether the term is a test of a column that may be of that table. */
bool dl_tests(const dl_term *term, dl_str table);
/* Whether each OR branch of the filter has a test of that table for which `holds` is true. */
bool dl_every_branch(const dl_statement *statement, dl_str table,
                     bool (*holds)(const dl_term *test, const void *context), const void *context);

typedef enum { DL_UNSURE, DL_SAME, DL_DIFFERENT } dl_match;

/* The literal that `operand` starts with, as a decoded value would read. Its text is DL_NULL if it
 * starts with anything else. */
dl_value dl_literal(dl_arena *arena, dl_str operand);
/* Compares a value with the literal, or the list of them, that `operand` starts with. */
dl_match dl_match_operand(dl_arena *arena, dl_str operand, const dl_value *value);
/* Whether any literal in the text is that value. */
bool dl_mentions(dl_arena *arena, dl_str text, const dl_value *value);
#endif
