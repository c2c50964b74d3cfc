#include "history/history.h"
#include "render/deadlock/format.h"

static void add_line(dl_buf *out, const dl_deadlock *deadlock, bool color, int64_t position)
{
    (void)color, (void)position;
    dl_add_deadlock_json(out, deadlock);
    dl_add_char(out, '\n');
}

const dl_deadlock_format dl_jsonl_format = {add_line};

/* The document is written around its items, so that a storm needs no more memory than one. */
static void begin_document(dl_buf *out)
{
    dl_add_format(out, "{\"format_version\":%d,\"deadlocks\":[", DL_FORMAT_VERSION);
}

static void add_item(dl_buf *out, const dl_deadlock *deadlock, bool color, int64_t position)
{
    (void)color, (void)position;
    dl_add_char(out, '\n');
    dl_add_deadlock_json(out, deadlock);
}

static void end_document(dl_buf *out, const dl_tally *tally)
{
    dl_add_cstr(out, tally->shown > 0 ? "\n]" : "]");
    dl_add_cstr(out, tally->read_whole ? "}\n" : ",\"unreadable_input\":true}\n");
}

const dl_deadlock_format dl_json_format = {add_item, begin_document, ",", end_document};
