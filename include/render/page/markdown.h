/* markdown.h: Markdown as GitHub and GitLab read it, in which untrusted text stays text. */
#ifndef DL_MARKDOWN_H
#define DL_MARKDOWN_H
#include "render/page/ring.h"

/* Prose on one line, with its names as code spans. A `cell` is one of a table's. */
void dl_md_prose(dl_buf *out, dl_str prose, bool cell);
/* `before` and `after` are Markdown, and the prose between them is not. Nothing for no prose. */
void dl_md_line(dl_buf *out, const char *before, dl_str prose, const char *after);
/* A fenced block, each line of it indented. Nothing for no SQL. */
void dl_md_sql(dl_buf *out, dl_str sql, size_t indent);
/* A fenced flowchart. */
void dl_md_mermaid(dl_buf *out, dl_ring ring);
#endif
