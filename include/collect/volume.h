/* volume.h: one file of a rotated series, plain or compressed, as it was when it was opened.
 * Offsets count bytes of its text. */
#ifndef DL_VOLUME_H
#define DL_VOLUME_H
#include "input/source.h"

#include <sys/stat.h>

enum { DL_VOLUME_HEAD = 16 * 1024 };

typedef struct {
    const char *path;
    int fd;
    struct stat file;
    dl_str head; /* the start of the text, which tells volumes apart whatever their names */
    bool encoded;
    int64_t origin; /* bytes before the text: a BOM, or the hole that truncation can leave */
    int64_t at;     /* of the next read */
    dl_source *decoder;
    dl_buf decoded; /* not yet handed out */
} dl_volume;

/* Takes over `fd`, also on failure. `path` must outlive the volume, as `arena` must. */
bool dl_volume_open(dl_volume *volume, dl_arena *arena, const char *path, int fd, dl_error *err);
/* False if the text is shorter than `offset`. */
bool dl_volume_seek(dl_volume *volume, int64_t offset);
/* Appends at most `size` bytes, and none at the end. */
bool dl_volume_read(dl_volume *volume, dl_buf *out, size_t size, dl_error *err);
/* Whether it has been truncated since it was opened, so that the last read cannot be trusted. */
bool dl_volume_truncated(const dl_volume *volume);
void dl_volume_close(dl_volume *volume);

/* Nanoseconds since 1970. */
int64_t dl_modified(const struct stat *file);
bool dl_same_file(const struct stat *a, const struct stat *b);
#endif
