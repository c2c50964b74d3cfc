/* html.h: the parts of a page. A page is one file with no script, which may load nothing. */
#ifndef DL_HTML_H
#define DL_HTML_H
#include "render/page/ring.h"

void dl_html_begin(dl_buf *out, dl_str title);
void dl_html_end(dl_buf *out);

/* `before` and `after` are markup, and what stands between them is not. Each adds nothing for an
 * empty text. In prose, what stands in backticks is set as code. */
void dl_html_text(dl_buf *out, const char *before, dl_str text, const char *after);
void dl_html_prose(dl_buf *out, const char *before, dl_str prose, const char *after);
/* A block, with its literals and comments set apart. */
void dl_html_sql(dl_buf *out, dl_str sql);
/* The pattern and how sure it is. */
void dl_html_verdict(dl_buf *out, dl_str pattern, dl_confidence confidence);

/* The wait-for graph, as SVG: once for a wide window, and once for a narrow one. */
void dl_html_graph(dl_buf *out, dl_ring ring);
/* All about a described deadlock that comes after its headline. Its headings are of `level`. */
void dl_html_deadlock(dl_buf *out, const dl_deadlock *deadlock, int level);
#endif
