/* conflict.h: when a lock stands in the way of a request. */
#ifndef DL_CONFLICT_H
#define DL_CONFLICT_H
#include "model/lock.h"

/* Whether `request` must wait for `lock`, if both lie on one record or table. */
bool dl_locks_conflict(const dl_lock *request, const dl_lock *lock);
/* Of the records that `lock` prints, the one that `request` asks for; or NULL. */
const dl_record *dl_covered_record(const dl_lock *lock, const dl_lock *request);
/* Whether `lock` lies on the record, or the table, that `request` asks for, whatever their modes.
 * Where a report prints no records, the same page is enough. */
bool dl_lock_covers(const dl_lock *lock, const dl_lock *request);
/* Whether it lies there and conflicts. `lock` may be NULL. */
bool dl_lock_blocks(const dl_lock *lock, const dl_lock *request);
#endif
