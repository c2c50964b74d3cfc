/* terminal.h: untrusted text on its way to a terminal. */
#ifndef DL_TERMINAL_H
#define DL_TERMINAL_H
#include "base/buf.h"

/* Appends valid UTF-8 in which control characters, and those that reorder text, are spelt out
 * (\x1b, \u202e). Newlines and tabs are kept. */
void dl_add_printable(dl_buf *out, dl_str text);
#endif
