/* file.h: whole files. */
#ifndef DL_FILE_H
#define DL_FILE_H
#include "base/buf.h"
#include "base/error.h"

#include <sys/types.h>

/* Appends the file's bytes to `out`. A file of more than `limit` bytes is an error.
 * After a failure errno is that of the failed call. */
bool dl_file_read(const char *path, size_t limit, dl_buf *out, dl_error *err);
/* Writes all of `text`, or fails with errno set. */
bool dl_write_all(int fd, dl_str text);
/* Replaces the file in one step: a reader, or a crash, sees the old text or the new. */
bool dl_file_replace(const char *path, dl_str text, mode_t mode, dl_error *err);
#endif
