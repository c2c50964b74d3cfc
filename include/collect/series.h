/* series.h: the files that rotation has made of one log or history. */
#ifndef DL_SERIES_H
#define DL_SERIES_H
#include "collect/volume.h"

typedef struct {
    const char *path;       /* the live file */
    const char *old_folder; /* where rotation moves files to, if not beside it; or NULL */
} dl_series;

typedef struct {
    const char *path;
    struct stat file;
    /* It bears the live file's name, but not in a way that rotation is known to make. */
    bool doubtful;
} dl_rotated;

typedef DL_LIST(dl_rotated) dl_rotated_list;

/* The files that may be earlier volumes, oldest first. A file with `inode` is among them whatever
 * its name. The live file is not. */
dl_rotated_list dl_series_rotated(dl_arena *arena, const dl_series *series, uint64_t inode);

/* The two halves of a path. The folder is absolute and free of links, if it exists. */
const char *dl_folder_of(dl_arena *arena, const char *path);
const char *dl_name_of(const char *path);
#endif
