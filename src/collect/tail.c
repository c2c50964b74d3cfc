#include "collect/tail.h"

enum { STEP = 256 * 1024 }; /* stays in the processor's cache */

bool dl_tail_open(dl_tail *tail, const dl_series *series, const dl_mark *mark, int held,
                  dl_error *err)
{
    *tail = (dl_tail){0};
    if (!dl_route_open(&tail->route, series, mark, held, err))
        return false;
    dl_reserve(&tail->buffer, 0);
    if (tail->route.resumes) {
        dl_add(&tail->buffer, tail->route.behind);
        tail->cursor = tail->buffer.size;
        tail->offset = mark->offset;
        tail->newlines = mark->newlines;
    }
    return true;
}

dl_str dl_tail_text(const dl_tail *tail)
{
    return dl_after((dl_str){tail->buffer.data, tail->buffer.size}, tail->cursor);
}

/* Keeps as much consumed text as a mark needs. */
static void drop_consumed(dl_tail *tail)
{
    size_t dropped = tail->cursor - dl_min(tail->cursor, DL_MARK_BEHIND);
    memmove(tail->buffer.data, tail->buffer.data + dropped, tail->buffer.size -= dropped);
    tail->cursor -= dropped;
}

dl_tail_step dl_tail_read(dl_tail *tail, dl_error *err)
{
    drop_consumed(tail);
    size_t before = tail->buffer.size;
    /* Doubling keeps a report of any size from being parsed more than a few times over. */
    size_t step = dl_max(STEP, dl_tail_text(tail).size);
    for (; tail->reading < tail->route.volumes.count; tail->reading++) {
        dl_volume *volume = &tail->route.volumes.items[tail->reading];
        if (!dl_volume_read(volume, &tail->buffer, step, err)) {
            tail->reading += volume->encoded;
            return volume->encoded ? DL_TAIL_SKIPPED : DL_TAIL_FAILED;
        }
        if (dl_volume_truncated(volume)) {
            tail->buffer.size = before;
            return DL_TAIL_TRUNCATED;
        }
        if (tail->buffer.size > before)
            return DL_TAIL_MORE;
    }
    return DL_TAIL_END;
}

const dl_volume *dl_tail_volume(const dl_tail *tail)
{
    return &tail->route.volumes.items[tail->index];
}

static bool is_at_end_of_volume(const dl_tail *tail)
{
    return tail->index < tail->reading && tail->offset == dl_tail_volume(tail)->at;
}

void dl_tail_consume(dl_tail *tail, size_t size)
{
    while (tail->index < tail->route.volumes.count) {
        size_t step = dl_min(size, (size_t)(dl_tail_volume(tail)->at - tail->offset));
        tail->newlines += (int64_t)dl_count_newlines(dl_slice(dl_tail_text(tail), 0, step));
        tail->offset += (int64_t)step;
        tail->cursor += step;
        size -= step;
        if (!is_at_end_of_volume(tail) || tail->index + 1 == tail->route.volumes.count)
            return;
        tail->index++;
        tail->offset = tail->newlines = 0;
    }
}

/* A renamed file keeps the mark while the new one is empty, because the server goes on writing to
 * it until it is told to reopen its log. An archive cannot grow, and is costly to seek in. */
void dl_tail_mark(const dl_tail *tail, dl_mark *mark)
{
    bool spent = !tail->route.ends_live && is_at_end_of_volume(tail);
    bool passed = spent && dl_tail_volume(tail)->encoded;
    dl_route_mark(&tail->route, tail->index + passed, tail->offset,
                  (dl_str){tail->buffer.data, tail->cursor}, mark);
    mark->newlines = tail->newlines;
    mark->spent = spent;
}

void dl_tail_close(dl_tail *tail)
{
    dl_route_close(&tail->route);
    dl_buf_free(&tail->buffer);
}
