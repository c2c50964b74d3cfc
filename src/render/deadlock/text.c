#include "render/deadlock/format.h"
#include "render/lines.h"

static void add_deadlock(dl_buf *out, const dl_deadlock *deadlock, bool color, int64_t position)
{
    (void)position;
    dl_labelled(&(dl_lines){out, color}, 0, DL_BAD, deadlock->diagnosis.pattern,
                deadlock->diagnosis.headline);
}

const dl_deadlock_format dl_text_format = {add_deadlock, .separator = "\n"};
