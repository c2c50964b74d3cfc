#include "render/waits.h"

#include "model/wording.h"
#include "render/lines.h"
#include "render/phrases.h"

enum { STEP = 2, DEEPEST = 10, LABEL = 7, MOST_LEAVES = 5, MOST_BLOCKERS = 8, LONGEST_SQL = 300 };
enum { MINUTE = 60, HOUR = 3600, DAY = 86400 };

static void add_seconds(dl_buf *out, const char *before, int64_t seconds, const char *after)
{
    if (seconds == DL_UNKNOWN)
        return;
    long long s = seconds;
    dl_add_cstr(out, before);
    if (s >= (long long)2 * DAY)
        dl_add_format(out, "%lld days", s / DAY);
    else if (s >= HOUR)
        dl_add_format(out, "%lld h %lld min", s / HOUR, s % HOUR / MINUTE);
    else if (s >= MINUTE)
        dl_add_format(out, "%lld min %lld s", s / MINUTE, s % MINUTE);
    else
        dl_add_format(out, "%lld s", s);
    dl_add_cstr(out, after);
}

static void add_name(dl_buf *out, const dl_session *session)
{
    if (session->thread_id == DL_UNKNOWN)
        dl_add_format(out, "transaction %.*s", DL_F(session->transaction_id));
    else
        dl_add_format(out, "connection %lld", (long long)session->thread_id);
}

static void add_activity(dl_buf *out, const dl_session *session)
{
    const dl_wait *wait = session->wait;
    if (wait != NULL) {
        add_seconds(out, ": has waited ", wait->waited, "");
        add_seconds(out, ", ", dl_time_left(wait),
                    wait->timeout_assumed ? " left by the server's default" : " left");
    } else if (session->thread_id == DL_UNKNOWN) {
        dl_add_cstr(out, ": has no connection. If XA RECOVER lists it, XA COMMIT or XA ROLLBACK "
                         "ends it");
    } else {
        add_seconds(out, session->idle ? ": idle for " : ": running for ", session->seconds, "");
        add_seconds(out, " in a transaction that is ", session->transaction_seconds, " old");
    }
}

static void add_metadata_lock(dl_buf *out, const dl_wait *wait)
{
    dl_add_format(out, "a metadata lock (%.*s", DL_F(wait->object));
    if (wait->mode.data != NULL)
        dl_add_format(out, ", %.*s", DL_F(wait->mode));
    dl_add_char(out, ')');
    dl_str name = wait->name.size > 0 ? wait->name : wait->schema;
    if (name.size > 0)
        dl_add_format(out, " on `%.*s`", DL_F(name));
}

static dl_str wanted(dl_arena *arena, const dl_wait *wait)
{
    dl_buf out = {arena};
    const dl_lock *lock = wait->lock;
    if (wait->kind == DL_WAIT_METADATA) {
        add_metadata_lock(&out, wait);
    } else if (wait->kind == DL_WAIT_NAMED) {
        dl_add_format(&out, wait->name.data ? "the named lock `%.*s`" : "a named lock%.*s",
                      DL_F(wait->name));
    } else if (lock == NULL) {
        dl_add_cstr(&out, "an InnoDB lock");
    } else {
        dl_add_cstr(&out, dl_lock_words(lock));
        dl_add_cstr(&out, lock->scope == DL_SCOPE_INSERT_INTENTION ? " in " : " on ");
        dl_add_place(&out, lock, lock->records.count > 0 ? lock->records.items : NULL);
    }
    if (wait->blockers.count == 0)
        dl_add_cstr(&out, ", whose holder is unknown");
    for (size_t i = 0; i < dl_min(wait->blockers.count, MOST_BLOCKERS); i++) {
        const dl_blocker *blocker = &wait->blockers.items[i];
        if (i == 0)
            dl_add_cstr(&out, blocker->queued ? ", queued behind " : ", held by ");
        else
            dl_add_cstr(&out, blocker->doubtful ? " or " : " and ");
        add_name(&out, blocker->session);
    }
    if (wait->blockers.count > MOST_BLOCKERS)
        dl_add_format(&out, " and %zu more", wait->blockers.count - MOST_BLOCKERS);
    return dl_text(&out);
}

static size_t indent_of(const dl_session *session)
{
    return STEP * dl_min(session->depth, DEEPEST);
}

static void put_fact(dl_lines *lines, const dl_session *session, const char *label, dl_str text,
                     bool is_sql)
{
    size_t indent = indent_of(session) + (size_t)2 * STEP;
    dl_begin_line(lines, indent, indent + LABEL);
    dl_put(lines, DL_FAINT, dl_cstr(label));
    dl_pad_to(lines, indent + LABEL);
    if (is_sql)
        dl_put(lines, DL_CODE, dl_shorten(lines->out->arena, text, LONGEST_SQL));
    else
        dl_put_prose(lines, DL_PLAIN, text);
    dl_end_line(lines);
}

static void put_session(dl_lines *lines, const dl_session *session)
{
    dl_arena *arena = lines->out->arena;
    dl_buf name = {arena}, rest = {arena};
    add_name(&name, session);
    if (session->user.data != NULL)
        dl_add_format(&rest, " (%.*s%s%.*s)", DL_F(session->user), session->host.data ? "@" : "",
                      DL_F(session->host));
    add_activity(&rest, session);
    dl_begin_line(lines, indent_of(session), indent_of(session) + (size_t)2 * STEP);
    dl_put(lines, session->depth == 0 ? DL_BAD : DL_STRONG, dl_text(&name));
    dl_put(lines, DL_PLAIN, dl_text(&rest));
    dl_end_line(lines);

    if (session->in_cycle)
        put_fact(lines, session, "note", DL_S("these wait for each other, in a cycle"), false);
    if (session->wait != NULL)
        put_fact(lines, session, "wants", wanted(arena, session->wait), false);
    DL_EACH (statement, session->last_statements)
        put_fact(lines, session, "ran", *statement, true);
    if (session->statement.data != NULL)
        put_fact(lines, session, "runs", session->statement, true);
}

static bool is_leaf_of(const dl_session *session, const dl_session *parent)
{
    return parent != NULL && session->parent == parent && session->waiters.count == 0;
}

/* A pile-up has hundreds of waiters that block nobody. The first few stand for the rest. */
static void put_trees(dl_lines *lines, dl_sessions sessions)
{
    for (size_t at = 0, run; at < sessions.count; at += run) {
        const dl_session *first = sessions.items[at];
        run = 1;
        while (is_leaf_of(first, first->parent) && at + run < sessions.count &&
               is_leaf_of(sessions.items[at + run], first->parent))
            run++;
        if (first->depth == 0)
            dl_end_line(lines);
        for (size_t i = 0; i < dl_min(run, MOST_LEAVES); i++)
            put_session(lines, sessions.items[at + i]);
        if (run > MOST_LEAVES)
            dl_paragraph(lines, indent_of(first), DL_FAINT,
                         dl_format(lines->out->arena, "and %zu more; --format json lists them",
                                   run - MOST_LEAVES));
    }
}

static void put_kill(dl_lines *lines, const dl_blocking *blocking)
{
    dl_arena *arena = lines->out->arena;
    int64_t changes = 0;
    DL_EACH (session, blocking->kill.sessions)
        changes += (*session)->rows_modified > 0 ? (*session)->rows_modified : 0;
    dl_buf text = {arena};
    dl_add_format(&text, "This would free %zu of the %zu waiting", blocking->kill.frees,
                  blocking->waiting);
    if (dl_contains(blocking->kill.sql, DL_S("QUERY")))
        dl_add_cstr(&text, ", by ending the statement that they queue behind");
    else if (changes > 0)
        dl_add_format(&text, ", and roll back %s", dl_counted(arena, changes, "row change").data);
    dl_add_cstr(&text, ". deadlens does not run it:");
    dl_labelled(lines, 0, DL_GOOD, DL_S("help: "), dl_text(&text));
    dl_paragraph(lines, sizeof "help: " + 1, DL_CODE, blocking->kill.sql);
}

void dl_add_waits_text(dl_buf *out, const dl_blocking *blocking, bool color)
{
    dl_lines lines = {out, color};
    dl_str count = dl_counted(out->arena, (int64_t)blocking->waiting, "connection");
    dl_paragraph(&lines, 0, DL_STRONG,
                 dl_format(out->arena, "%s %s waiting for a lock%s%.*s.",
                           blocking->waiting > 0 ? count.data : "No connection",
                           blocking->waiting > 1 ? "are" : "is",
                           blocking->server.data ? " on " : "", DL_F(blocking->server)));
    put_trees(&lines, blocking->sessions);
    if (blocking->notes.count > 0 || blocking->kill.sessions.count > 0)
        dl_end_line(&lines);
    DL_EACH (note, blocking->notes)
        dl_labelled(&lines, 0, DL_CAUTION, DL_S("note: "), *note);
    if (blocking->kill.sessions.count > 0)
        put_kill(&lines, blocking);
}
