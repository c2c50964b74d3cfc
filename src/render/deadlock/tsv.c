/* The columns of pt-deadlock-logger, one row for each transaction, escaped for LOAD DATA. Its
 * table forbids NULL, so what the input does not say is 0 or empty here, as it is there. */
#include "base/terminal.h"
#include "render/deadlock/format.h"

#include <stdlib.h>

static void add_header(dl_buf *out)
{
    dl_add(out, DL_S("server\tts\tthread\ttxn_id\ttxn_time\tuser\thostname\tip\tdb\ttbl\tidx\t"
                     "lock_type\tlock_mode\twait_hold\tvictim\tquery\n"));
}

/* White space is folded, as pt-deadlock-logger does it. Backslashes are doubled last, so that
 * those of spelt-out control characters load as text too. */
static void add_text(dl_buf *out, dl_str text)
{
    dl_buf printable = {out->arena};
    dl_add_printable(&printable, dl_squeeze(out->arena, text));
    text = dl_text(&printable);
    for (const char *slash; (slash = memchr(text.data, '\\', text.size)) != NULL;) {
        size_t size = (size_t)(slash + 1 - text.data);
        dl_add(out, dl_slice(text, 0, size));
        dl_add_char(out, '\\');
        text = dl_after(text, size);
    }
    dl_add(out, text);
    dl_add_char(out, '\t');
}

static void add_number(dl_buf *out, int64_t number)
{
    dl_add_int(out, number < 0 ? 0 : number);
    dl_add_char(out, '\t');
}

/* Old servers print an id in hex, or as its two halves. */
static int64_t id_number(dl_arena *arena, dl_str id)
{
    const char *digits = id.size > 0 ? dl_copy(arena, id).data : "";
    char *end;
    uint64_t number = strtoull(digits, &end, strpbrk(digits, "ABCDEF") ? 16 : 10);
    if (*end == ' ')
        number = (number << 32) + strtoull(end, &end, 10);
    return *end == '\0' ? (int64_t)number : 0;
}

static void add_lock(dl_buf *out, const dl_transaction *member)
{
    static const dl_lock none;
    const dl_lock *held = member->holds.count > 0 ? member->holds.items : &none;
    const dl_lock *lock = member->waits ? member->waits : held;
    add_text(out, lock->schema);
    add_text(out, lock->table);
    add_text(out, lock->index);
    dl_add_cstr(out, lock == &none ? "\t" : lock->scope == DL_SCOPE_TABLE ? "TABLE\t" : "RECORD\t");
    add_text(out, dl_cstr(dl_mode_name(lock->mode)));
    dl_add_cstr(out, lock == &none ? "\t" : lock == held ? "h\t" : "w\t");
}

static void add_rows(dl_buf *out, const dl_deadlock *deadlock, bool color, int64_t position)
{
    (void)color, (void)position;
    dl_time clock = {deadlock->time.known, .clock = deadlock->time.clock, .micros = DL_UNKNOWN};
    dl_str time = dl_time_text(out->arena, clock);
    DL_EACH (member, deadlock->transactions) {
        add_text(out, deadlock->server);
        dl_add(out, time.data ? time : DL_S("\\N"));
        dl_add_char(out, '\t');
        add_number(out, member->thread_id);
        add_number(out, id_number(out->arena, member->id));
        add_number(out, member->active_seconds);
        add_text(out, member->user);
        add_text(out, dl_equal(member->host, member->ip) ? DL_NULL : member->host);
        add_text(out, member->ip);
        add_lock(out, member);
        add_number(out, member->number == deadlock->victim);
        add_text(out, member->statement);
        out->data[out->size - 1] = '\n';
    }
}

const dl_deadlock_format dl_tsv_format = {add_rows, add_header};
