/* from_log.h: the deadlocks that an error log has gained, into a journal. */
#ifndef DL_FROM_LOG_H
#define DL_FROM_LOG_H
#include "collect/journal.h"
#include "collect/link.h"

/* `dl_log_reader reader = {journal, link, -1};` */
typedef struct {
    dl_journal *journal;
    dl_link *link;
    int held;           /* the file last read, which keeps its tail even if it is deleted */
    struct stat seen;   /* the live file when it was last read to its end */
    int64_t idle_until; /* while that file stays as it was, there is nothing to do */
    int64_t unreadable; /* reports, each told of through the job's `warn` */
} dl_log_reader;

/* Reads to the log's present end, or until a stop is asked for. It leaves the state's mark ready
 * for a commit, also after a failure that did not break the journal. */
bool dl_collect_from_log(dl_log_reader *reader, dl_error *err);
void dl_log_reader_close(dl_log_reader *reader);
#endif
