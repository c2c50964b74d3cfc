/* pieces.h: inputs, cut into pieces that can be parsed apart wherever a safe cut exists. */
#ifndef DL_PIPELINE_PIECES_H
#define DL_PIPELINE_PIECES_H
#include "input/source.h"
#include "model/batch.h"

enum { DL_LONGEST_REPORT = 64 * 1024 * 1024 }; /* and the longest line */

typedef struct {
    const char *name;
    dl_buf text;
    dl_arena arena;
    dl_batch batch;
    bool history;
    bool parsed;
    bool first, last; /* of its input */
    double progress;
    bool failed; /* the input could not be read past this piece */
    dl_error failure;
} dl_piece;

/* Start with `dl_cutter cutter = {paths, count};`. */
typedef struct {
    const char *const *paths;
    size_t count;
    dl_source *source;
    dl_buf rest; /* read, and in no piece yet */
    bool history, binary, skipping_line;
} dl_cutter;

/* Fills `piece` anew; false after the last. Where only parsing finds the cut, it is parsed too. */
bool dl_next_piece(dl_cutter *cutter, dl_piece *piece);
/* Fills the batch, unless that is done. Several pieces can be parsed at once. */
void dl_parse_piece(dl_piece *piece);

void dl_piece_free(dl_piece *piece);
void dl_cutter_free(dl_cutter *cutter);

#endif
