#include "collect/recovery.h"

#include "collect/appender.h"
#include "history/history.h"

enum { STEP = 256 * 1024 };

/* A line that cannot be read holds no record to pass over, so its problem is not ours. */
static bool read_volume(dl_volume *volume, dl_recovered *found, void *context, dl_error *err)
{
    dl_arena arena = {0};
    dl_buf text = {0};
    bool ok = true;
    for (bool more = true; more; dl_arena_reset(&arena)) {
        size_t before = text.size;
        ok = dl_volume_read(volume, &text, dl_max(STEP, text.size), err);
        more = ok && text.size > before;
        dl_batch batch = {0};
        size_t done =
            dl_read_history(&arena, dl_text(&text), more ? DL_MORE_FOLLOWS : DL_INPUT_ENDS, &batch);
        DL_EACH (record, batch.found)
            found(context, &arena, &record->deadlock);
        memmove(text.data, text.data + done, text.size -= done);
    }
    dl_buf_free(&text);
    dl_arena_free(&arena);
    return ok;
}

static void warn_of_repeats(const dl_job *job, dl_error *err)
{
    dl_hint(err, "records written there since the last commit may be written again; "
                 "deadlens counts each id once");
    job->warn(err);
}

bool dl_recover(const dl_job *job, const dl_mark *mark, bool torn, dl_recovered *found,
                void *context, dl_error *err)
{
    dl_route route;
    bool ok = dl_route_open(&route, &job->history, mark, -1, err);
    if (ok && route.lost) {
        dl_fail(err, "the last run was interrupted, and what was then %s is gone",
                job->history.path);
        warn_of_repeats(job, err);
    }
    for (size_t i = 0; ok && i < route.volumes.count; i++) {
        dl_volume *volume = &route.volumes.items[i];
        int64_t since = volume->origin + volume->at;
        ok = read_volume(volume, found, context, err);
        if (!ok && volume->encoded) {
            warn_of_repeats(job, err);
            ok = true;
        }
        if (ok && torn && !volume->encoded)
            dl_mend_last_record(volume->path, since);
    }
    dl_route_close(&route);
    return ok;
}
