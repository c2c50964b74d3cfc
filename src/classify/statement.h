/* statement.h: what a statement locks, as far as its text shows. The text may be cut anywhere. */
#ifndef DL_STATEMENT_H
#define DL_STATEMENT_H
#include "model/lock.h"
#include "schema/schema.h"

/* Those from DL_INSERT on change rows. DL_INSERT includes REPLACE, LOAD DATA and CREATE ... SELECT.
 */
typedef enum { DL_NO_STATEMENT, DL_OTHER, DL_SELECT, DL_INSERT, DL_UPDATE, DL_DELETE } dl_verb;

typedef enum { DL_OPEN, DL_CLOSE, DL_OR, DL_EQUALS, DL_AT_LEAST, DL_WITHIN } dl_term_kind;

/* The WHERE and ON clauses, reduced to how they nest and to the tests that an index can serve. */
typedef struct {
    dl_term_kind kind;
    dl_str table, column; /* `table` is DL_NULL unless the column is qualified */
    dl_str operand;       /* the text after the operator; DL_NULL where the column stands there */
} dl_term;

/* A column of SET, or of the first row of VALUES, whose name may be DL_NULL. */
typedef struct {
    dl_str column, operand;
} dl_assignment;

typedef struct {
    dl_verb verb;
    dl_str target;   /* the first table */
    dl_strs sources; /* the others */
    dl_mode locking; /* of FOR UPDATE or FOR SHARE */
    bool joins, selects, ignores, limited, filtered, more_rows;
    DL_LIST(dl_term) filter;
    DL_LIST(dl_assignment) assignments;
} dl_statement;

dl_statement dl_outline_statement(dl_arena *arena, dl_str text);
#endif
