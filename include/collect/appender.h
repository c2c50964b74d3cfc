/* appender.h: whole lines on their way into a history, which others may rotate or add to. */
#ifndef DL_APPENDER_H
#define DL_APPENDER_H
#include "collect/job.h"
#include "collect/route.h"

typedef struct {
    const dl_job *job;
    const char *scraps; /* the file that keeps a half record of unknown origin */
    int fd;             /* -1 until the first use */
} dl_appender;

/* Creates the history, or checks that it is one, and leaves it ending in a whole line. */
bool dl_appender_ready(dl_appender *appender, dl_error *err);
/* The same, and sets `mark` to its end. */
bool dl_appender_mark(dl_appender *appender, dl_mark *mark, dl_error *err);
/* After a failure, such as a full disk, the history has some of the lines, each whole. */
bool dl_appender_write(dl_appender *appender, dl_str lines, dl_error *err);
bool dl_appender_sync(const dl_appender *appender, dl_error *err);
void dl_appender_close(dl_appender *appender);

/* Removes the half record, or adds the newline, that a killed collector left at the end of `path`,
 * if that is after `since`. The file may have been rotated meanwhile. */
void dl_mend_last_record(const char *path, int64_t since);
#endif
