/* Whatever the history reader accepts must render, come back the same, and be found in pieces. */
#include "history/history.h"
#include "pipeline/analyse.h"
#include "render/deadlock/format.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static dl_str rendered(dl_arena *arena, const dl_deadlock_format *format,
                       const dl_deadlock *deadlock)
{
    dl_buf out = {arena};
    format->deadlock(&out, deadlock, true, 1);
    return dl_text(&out);
}

static void check_round_trip(dl_arena *arena, const dl_deadlock *deadlock)
{
    dl_batch again = {0};
    dl_str line = rendered(arena, &dl_jsonl_format, deadlock);
    dl_read_history(arena, line, DL_INPUT_ENDS, &again);
    if (again.found.count != 1 ||
        !dl_equal(line, rendered(arena, &dl_jsonl_format, &again.found.items->deadlock)))
        abort();
}

static void check_formats(dl_arena *arena, dl_deadlock *deadlock, bool redact)
{
    static const dl_deadlock_format *const formats[] = {
        &dl_text_format, &dl_tsv_format, &dl_html_format, &dl_markdown_format, &dl_dot_format};
    dl_describe(arena, deadlock, &(dl_analysis){.full_rows = true, .redact = redact});
    for (size_t i = 0; i < DL_COUNT(formats); i++)
        rendered(arena, formats[i], deadlock);
    check_round_trip(arena, deadlock);
}

static void check_pieces(dl_arena *arena, dl_str text, const dl_batch *whole)
{
    dl_batch pieces = {0};
    dl_str first = dl_slice(text, 0, dl_hash(text, 0) % (text.size + 1));
    size_t done = dl_read_history(arena, first, DL_MORE_FOLLOWS, &pieces);
    dl_read_history(arena, dl_after(text, done), DL_INPUT_ENDS, &pieces);
    /* Pieces may be stricter: whole, cJSON lets a string hold a line break. */
    if (pieces.problems.count == 0 &&
        (whole->problems.count > 0 || pieces.found.count != whole->found.count))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    dl_arena arena = {0};
    dl_batch batch = {0};
    dl_str text = {(const char *)data, size};
    dl_read_history(&arena, text, DL_INPUT_ENDS, &batch);
    check_pieces(&arena, text, &batch);
    DL_EACH (found, batch.found) {
        check_formats(&arena, &found->deadlock, false);
        check_formats(&arena, &found->deadlock, true);
    }
    dl_arena_free(&arena);
    return 0;
}
