/* format.h: the ways in which `show` and `fetch` write deadlocks. */
#ifndef DL_FORMAT_H
#define DL_FORMAT_H
#include "base/buf.h"
#include "model/deadlock.h"

typedef struct {
    int64_t shown, total; /* they differ only past a format's `limit` */
    bool read_whole;      /* only then is it known that there were no more deadlocks */
} dl_tally;

/* `out` has an arena, which a function may use for anything else that it needs. */
typedef struct {
    /* Writes one described deadlock. Without a `limit` it runs on any thread, and `position` is 0.
     */
    void (*deadlock)(dl_buf *out, const dl_deadlock *deadlock, bool color, int64_t position);

    /* The rest may be left out. */
    void (*begin)(dl_buf *out);
    const char *separator;
    void (*end)(dl_buf *out, const dl_tally *tally);
    int64_t limit; /* deadlocks past it are only counted; `position` then counts from 1 */
} dl_deadlock_format;

extern const dl_deadlock_format dl_text_format, dl_json_format, dl_jsonl_format, dl_tsv_format,
    dl_html_format, dl_markdown_format, dl_dot_format;
#endif
