/* archive.h: the bytes of a file or of standard input, with gzip or zstd undone. */
#ifndef DL_INPUT_ARCHIVE_H
#define DL_INPUT_ARCHIVE_H
#include "base/buf.h"
#include "base/error.h"

typedef struct dl_archive dl_archive;

/* What messages call the input at `path`. */
const char *dl_input_name(const char *path);

/* These behave as their namesakes in source.h do. */
dl_archive *dl_archive_open(const char *path, dl_error *err);
bool dl_archive_read(dl_archive *archive, dl_buf *out, size_t size, dl_error *err);
double dl_archive_progress(const dl_archive *archive);
bool dl_archive_idle(const dl_archive *archive);
void dl_archive_close(dl_archive *archive);

#endif
