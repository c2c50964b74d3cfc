/* lines.h: text for a terminal, wrapped at 80 columns by display width. Whatever is put stays
 * text: control characters are spelt out, and newlines and tabs become spaces.
 *
 *     dl_lines lines = {out, color};
 *     dl_begin_line(&lines, 2, 6);
 *     dl_put(&lines, DL_STRONG, DL_S("(1) "));
 *     dl_put_prose(&lines, DL_PLAIN, sentence);
 *     dl_end_line(&lines);
 */
#ifndef DL_LINES_H
#define DL_LINES_H
#include "base/buf.h"

enum { DL_LINE_WIDTH = 80 };

typedef enum { DL_PLAIN, DL_STRONG, DL_FAINT, DL_CODE, DL_BAD, DL_CAUTION, DL_GOOD } dl_style;

typedef struct {
    dl_buf *out;
    bool color;
    size_t column, hang;
    size_t gap, gap_column; /* where the word after the line's last space starts */
} dl_lines;

/* The line starts at column `indent`, and what wraps goes on at column `hang`. */
void dl_begin_line(dl_lines *lines, size_t indent, size_t hang);
/* With nothing before it, this gives a blank line. */
void dl_end_line(dl_lines *lines);

/* A line breaks at spaces only, unless one word is too long for it. */
void dl_put(dl_lines *lines, dl_style style, dl_str text);
/* The same, but what stands in backticks is coloured as code. */
void dl_put_prose(dl_lines *lines, dl_style style, dl_str text);
/* The same, but it keeps the text's own lines, each starting at the hanging column: for SQL. */
void dl_put_lines(dl_lines *lines, dl_style style, dl_str text);
/* Never broken, even past the last column: for a path that people click or copy. */
void dl_put_unbroken(dl_lines *lines, dl_style style, dl_str text);
/* "error.log:12: ", as a compiler starts a message; nothing without a name. */
void dl_put_source(dl_lines *lines, dl_str name, int64_t line);
/* With commas between thousands. */
void dl_put_count(dl_lines *lines, dl_style style, int64_t count);
/* Adds spaces up to `column`. */
void dl_pad_to(dl_lines *lines, size_t column);

/* A whole line of prose. */
void dl_paragraph(dl_lines *lines, size_t indent, dl_style style, dl_str text);
/* The same after a label or bullet, under whose end the rest hangs. */
void dl_labelled(dl_lines *lines, size_t indent, dl_style label_style, dl_str label, dl_str text);

/* The columns that UTF-8 text takes. */
size_t dl_display_width(dl_str text);
/* The text, or as much as fits in `width` columns with a closing ellipsis. */
dl_str dl_shorten(dl_arena *arena, dl_str text, size_t width);
/* With commas between thousands. */
void dl_add_count(dl_buf *out, int64_t count);
/* "1 kind", "1,200 kinds". */
void dl_add_counted(dl_buf *out, int64_t count, const char *noun);
#endif
