/* prose.h: sentences in which names and values stand in backticks, taken apart for formats that set
 * code in their own way. */
#ifndef DL_PROSE_H
#define DL_PROSE_H
#include "base/str.h"

typedef struct {
    dl_str text; /* without its backticks */
    bool code;
} dl_span;

typedef DL_LIST(dl_span) dl_spans;

/* A backtick inside a word is part of it, since names can hold them. */
dl_spans dl_spans_of(dl_arena *arena, dl_str prose);

/* Printable, with each run of white space as one space. */
dl_str dl_one_line(dl_arena *arena, dl_str text);

typedef DL_LIST(dl_spans) dl_typeset;

/* Breaks prose, or with `code` SQL, into lines of at most `columns`, for a drawing. The last of
 * `most_lines` ends in an ellipsis where there was more. */
dl_typeset dl_break_lines(dl_arena *arena, dl_str text, bool code, size_t columns,
                          size_t most_lines);
#endif
