/* recovery.h: the records that a history has gained since a mark, wherever rotation put them. */
#ifndef DL_RECOVERY_H
#define DL_RECOVERY_H
#include "collect/job.h"
#include "collect/route.h"

typedef void dl_recovered(void *context, dl_arena *arena, const dl_deadlock *record);

/* `torn` says that a collector was writing there, and may have left half a record. */
bool dl_recover(const dl_job *job, const dl_mark *mark, bool torn, dl_recovered *found,
                void *context, dl_error *err);
#endif
