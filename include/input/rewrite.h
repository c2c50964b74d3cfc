/* rewrite.h: a repaired copy of a text that remembers where each part came from. */
#ifndef DL_INPUT_REWRITE_H
#define DL_INPUT_REWRITE_H
#include "base/buf.h"
#include "base/regex.h"
#include "model/batch.h"

typedef struct {
    size_t out, in;
    bool indivisible; /* its lines cannot be read again apart, so all count as coming from `in` */
} dl_mark;

typedef struct {
    dl_str from;      /* a repair that must see more first shortens it */
    dl_ending ending; /* of `from` */
    dl_buf out;
    DL_LIST(dl_mark) marks;
} dl_rewrite;

/* Says that what is added next comes from offset `in`. */
void dl_mark_origin(dl_rewrite *rewrite, size_t in);
/* Copies a part of `from`. */
void dl_keep(dl_rewrite *rewrite, size_t start, size_t end);

/* Adds to `out` what stands for a match. */
typedef void dl_replacer(dl_buf *out, const dl_match *match);
/* Copies a part of `from`, with each match replaced: by its first group, if `replacer` is NULL. */
void dl_replace(dl_rewrite *rewrite, size_t start, size_t end, dl_regex *regex,
                dl_replacer *replacer);

/* The offset in `from` of the line that an offset in `out` came from, or of a place in it. */
size_t dl_origin(const dl_rewrite *rewrite, size_t out);

#endif
