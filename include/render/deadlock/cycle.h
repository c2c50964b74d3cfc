/* cycle.h: the members of a deadlock for a terminal: what each holds, wants and runs. */
#ifndef DL_CYCLE_H
#define DL_CYCLE_H
#include "model/deadlock.h"
#include "render/lines.h"

/* Of a long cycle it shows the ends, the victim and one member for each statement. */
void dl_put_cycle(dl_lines *lines, const dl_deadlock *deadlock);

/* "(2)". */
void dl_add_member_name(dl_buf *out, int64_t number);
#endif
