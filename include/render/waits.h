/* waits.h: the blocking tree, for people and as JSON. */
#ifndef DL_RENDER_WAITS_H
#define DL_RENDER_WAITS_H
#include "base/buf.h"
#include "server/blocking.h"

/* `out` has an arena. */
void dl_add_waits_text(dl_buf *out, const dl_blocking *blocking, bool color);
void dl_add_waits_json(dl_buf *out, const dl_blocking *blocking);
#endif
