/* escape.h: untrusted text on its way into CSV, XML or HTML. Both give valid UTF-8 in which
 * control characters are spelt out, as for a terminal. */
#ifndef DL_ESCAPE_H
#define DL_ESCAPE_H
#include "base/buf.h"

/* One cell, without the comma. Text that a spreadsheet would run as a formula gets a leading '. */
void dl_add_csv_cell(dl_buf *out, dl_str text);
/* Safe as content, and as an attribute's value in either kind of quotes. */
void dl_add_xml(dl_buf *out, dl_str text);

/* What the escapes share: appends printable text with each byte that has an entry in
 * `replacements` replaced by it. */
typedef const char *const dl_replacements[128];
void dl_add_replacing(dl_buf *out, dl_str text, dl_replacements replacements);
#endif
