/* repairs.h: one function for each kind of wrapping or damage.
 * Each first looks for its kind of damage on the server's own words, so that nothing in a statement
 * sets it off. It returns false, having done nothing, where it finds none. */
#ifndef DL_INPUT_REPAIRS_H
#define DL_INPUT_REPAIRS_H
#include "input/rewrite.h"

typedef bool dl_repair(dl_rewrite *rewrite);

/* exports.c */
dl_repair dl_unwrap_json, dl_unwrap_csv;
/* escapes.c */
dl_repair dl_undo_escapes;
/* markup.c */
dl_repair dl_undo_html, dl_undo_markdown;
/* prefixes.c */
dl_repair dl_strip_prefixes;
/* spacing.c */
dl_repair dl_mend_line_ends, dl_mend_spaces;
/* folds.c */
dl_repair dl_join_folded_lines;
/* interruptions.c */
dl_repair dl_remove_interruptions;

/* Copies a part of `from` without its backslash escapes. */
void dl_keep_unescaped(dl_rewrite *rewrite, size_t start, size_t end);

/* Whether `text` opens an HTML element in which a report looks whole, but has entities. */
bool dl_opens_html(dl_str text);

#endif
