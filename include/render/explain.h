/* explain.h: the catalogue of patterns, for people and as JSON. */
#ifndef DL_RENDER_EXPLAIN_H
#define DL_RENDER_EXPLAIN_H
#include "classify/catalogue.h"
#include "render/lines.h"

typedef DL_LIST(dl_entry) dl_entries;

/* One line or two for each. */
void dl_put_catalogue(dl_lines *lines, dl_entries entries);
/* The mechanism, the reproduction and the remedies. */
void dl_put_pattern(dl_lines *lines, const dl_entry *entry);
void dl_add_catalogue_json(dl_buf *out, dl_entries entries);
#endif
