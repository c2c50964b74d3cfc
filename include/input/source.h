/* source.h: the text of a file or of standard input, whatever its compression and encoding. */
#ifndef DL_SOURCE_H
#define DL_SOURCE_H
#include "base/buf.h"
#include "base/error.h"

typedef struct dl_source dl_source;

/* "-" is standard input. NULL on failure. */
dl_source *dl_source_open(const char *path, dl_error *err);
/* Appends about `size` bytes, and none at the end. After a failure, such as a cut archive,
 * `out` holds all that could be read. */
bool dl_source_read(dl_source *source, dl_buf *out, size_t size, dl_error *err);
/* How much of the file has been read, from 0 to 1; negative for a pipe. */
double dl_source_progress(const dl_source *source);
/* Whether a read would wait, because a pipe has been silent for a moment. */
bool dl_source_idle(const dl_source *source);
void dl_source_close(dl_source *source);

/* Appends a whole file. More than `limit` bytes of text is an error. */
bool dl_source_read_all(const char *path, size_t limit, dl_buf *out, dl_error *err);
#endif
