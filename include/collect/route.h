/* route.h: a place in a rotated series, and the volumes that lead from there to its end.
 * A place is known by the text around it, so it survives renaming, copying and compression. */
#ifndef DL_ROUTE_H
#define DL_ROUTE_H
#include "collect/series.h"

enum { DL_MARK_OPENING = 256, DL_MARK_BEHIND = 4096 };

/* A zeroed mark lies before everything. */
typedef struct {
    int64_t opening_size; /* 0 when the mark lies between volumes */
    uint64_t opening;     /* the hash of the volume's first bytes */
    uint64_t behind;      /* the hash of up to DL_MARK_BEHIND bytes before `offset` */
    uint64_t inode;
    int64_t offset, newlines;
    bool spent;      /* the volume had been rotated, and was read to its end */
    dl_buf finished; /* on the heap: the keys of the rotated volumes that lie behind the mark */
} dl_mark;

/* A rotated volume, and the position in the route that a reader must pass to be done with it. */
typedef struct {
    uint64_t key;
    size_t needed_until;
} dl_waypoint;

typedef struct {
    dl_arena arena;
    DL_LIST(dl_volume) volumes; /* none is empty */
    bool ends_live;             /* the last is the live file */
    bool resumes;               /* the first holds the mark, and is positioned there */
    bool lost;                  /* the mark's volume is gone, with whatever followed the mark */
    dl_str behind;              /* the text before the mark, if `resumes` */
    dl_strs warnings;           /* about volumes that cannot be read, each given once */
    bool surveyed;              /* the rotated files were looked at, and these are all of them: */
    DL_LIST(dl_waypoint) waypoints;
    bool exists; /* the live file does */
} dl_route;

/* `held` is an open file that may be the mark's volume though it has left the folder, or -1.
 * The route needs closing after a failure too. */
bool dl_route_open(dl_route *route, const dl_series *series, const dl_mark *mark, int held,
                   dl_error *err);
/* Sets `mark` to `offset` in volume number `index`, or past them all. `behind` ends there. */
void dl_route_mark(const dl_route *route, size_t index, int64_t offset, dl_str behind,
                   dl_mark *mark);
void dl_route_close(dl_route *route);

/* Sets `mark` to the present end of the series. */
bool dl_mark_end(const dl_series *series, dl_mark *mark, dl_error *err);
#endif
