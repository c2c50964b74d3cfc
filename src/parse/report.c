#include "parse/report.h"

#include "parse/client.h"
#include "parse/draft.h"
#include "parse/lock.h"
#include "parse/member.h"
#include "parse/statement.h"

/* A report is over when this much other text follows it. */
enum { LONGEST_INTERRUPTION = 64 * 1024 };

typedef struct {
    dl_arena *arena;
    dl_str text;
    dl_ending ending;
    dl_batch *batch;
    dl_token token;
    size_t last_end; /* of the draft's latest token */

    dl_draft draft;
    bool starred;          /* its headings kept their asterisks */
    size_t section;        /* the lock heading in force, or 0 */
    int64_t section_owner; /* the number in that heading */
    dl_lock *lock;         /* records belong to this one */
    size_t lock_member;

    bool elsewhere; /* these lines belong to no deadlock */
    bool finished;  /* a draft has ended */
    bool damaged;   /* some draft was */
} parser;

static size_t member_count(const parser *p)
{
    return p->draft.places.count;
}

static dl_transaction *last_member(parser *p)
{
    return member_count(p) > 0 ? DL_LAST(p->draft.deadlock.transactions) : NULL;
}

static bool is_drafting(const parser *p)
{
    return p->draft.headed || member_count(p) > 0;
}

static void finish(parser *p)
{
    if (!is_drafting(p))
        return;
    if (p->draft.headed)
        dl_finish_report(p->arena, &p->draft, p->batch);
    else
        dl_finish_headless(p->arena, &p->draft, DL_INPUT_ENDS, p->batch);
    p->damaged = p->damaged || p->draft.damaged || (p->draft.headed && !p->draft.closed);
    p->draft = (dl_draft){dl_blank_deadlock()};
    p->finished = true;
    p->starred = false;
    p->section = 0;
    p->lock = NULL;
}

static dl_transaction *add_member(parser *p, int64_t number)
{
    if (p->draft.headed && member_count(p) == DL_MOST_MEMBERS) {
        *DL_PUSH(p->arena, p->batch->problems) = (dl_problem){
            p->draft.start,
            dl_format(p->arena, "a report of more than %d transactions is past the limit",
                      DL_MOST_MEMBERS)};
        finish(p);
    }
    if (!is_drafting(p))
        p->draft.start = p->token.match.start;
    int64_t next = member_count(p) > 0 ? last_member(p)->number + 1 : 1;
    DL_PUSH(p->arena, p->draft.places)->start = p->token.match.start;
    dl_transaction *member = DL_PUSH(p->arena, p->draft.deadlock.transactions);
    *member = dl_blank_transaction();
    member->number = number == DL_UNKNOWN ? next : number;
    p->lock = NULL;
    return member;
}

/* The member with that number, or the last for none. It is added if it would come next. */
static dl_transaction *member_numbered(parser *p, int64_t number)
{
    dl_transaction *last = last_member(p);
    if (last == NULL || number > last->number)
        return add_member(p, number);
    size_t back = number == DL_UNKNOWN ? 0 : (size_t)(last->number - number);
    return back < member_count(p) && (back == 0 || (last - back)->number == number) ? last - back
                                                                                    : NULL;
}

/* Moves on to the token after `end`. Text that is skipped on the way is damage. */
static void advance(parser *p, size_t end)
{
    dl_next_token(p->text, end, &p->token);
    size_t start = p->token.match.start;
    if (!is_drafting(p) || (start > end && p->text.data[start - 1] == '\n' && start == end + 1))
        return;
    bool skipped = dl_skip_space(p->text, end) < start;
    p->draft.annotated = p->draft.annotated || skipped;
    p->draft.damaged = p->draft.damaged || skipped ||
                       (p->token.kind != DL_TOKEN_END && p->text.data[start - 1] != '\n');
}

/* A server ends the line that started at `start` here, and with a bare newline. */
static void expect_line_end(parser *p, size_t start, size_t end)
{
    if (end >= p->text.size || p->text.data[end] != '\n' ||
        memchr(p->text.data + start, '\n', end - start) != NULL)
        p->draft.damaged = true;
}

/* Reads the statement from `start` on, and moves on to the token after it. */
static void read_statement(parser *p, dl_transaction *member, size_t thread_line, size_t start)
{
    dl_token_after_statement(p->text, start, member->id, &p->token);
    size_t end = p->token.match.start;
    bool line_ended = p->text.data[end - 1] == '\n';
    dl_str statement = dl_slice(p->text, start, end);
    if (statement.size > LONGEST_INTERRUPTION) {
        statement.size = dl_line_end(p->text, dl_skip_space(p->text, start)) - start;
        p->draft.damaged = true;
    }
    if (!line_ended)
        p->draft.damaged = true;
    if (statement.size > 2 && line_ended) {
        /* A newline stands before it, and one or two after. */
        dl_str printed = dl_slice(statement, 1, statement.size - 1);
        member->statement_cut =
            dl_statement_at_limit(thread_line, printed, p->draft.deadlock.mariadb) ||
            (dl_ends(printed, DL_S("\n")) &&
             dl_statement_at_limit(thread_line, dl_slice(printed, 0, printed.size - 1),
                                   p->draft.deadlock.mariadb));
    }
    member->statement_cut = member->statement_cut || (end == p->text.size && !line_ended);
    statement = dl_trim(statement);
    member->statement = statement.size > 0 ? statement : DL_NULL;
    p->last_end = start + statement.size;
}

/* The member that a line belongs to. NULL where the line only repeats what was read. */
static dl_transaction *member_for_line(parser *p)
{
    dl_transaction *last = last_member(p);
    dl_token_kind kind = p->token.kind;
    if (last != NULL && !dl_member_is_past(last, kind))
        return last;
    if (last != NULL && p->draft.headed) {
        bool another = kind == DL_TOKEN_TRANSACTION
                           ? !dl_equal(dl_token_text(&p->token, DL_TRX_ID), last->id)
                           : kind == DL_TOKEN_THREAD && last->waits != NULL &&
                                 dl_token_number(&p->token, DL_THREAD_ID) != last->thread_id;
        if (!another)
            return NULL;
    }
    p->section = 0;
    return add_member(p, DL_UNKNOWN);
}

static void on_member_line(parser *p)
{
    p->elsewhere = p->elsewhere && p->token.kind != DL_TOKEN_TRANSACTION;
    size_t start = p->token.match.start, end = p->token.match.end;
    dl_transaction *member = p->elsewhere ? NULL : member_for_line(p);
    if (member == NULL) {
        p->draft.damaged = is_drafting(p);
        advance(p, end);
        return;
    }
    dl_read_member_line(p->arena, &p->token, member);
    if (p->token.kind != DL_TOKEN_THREAD) {
        expect_line_end(p, start, end);
        advance(p, end);
        return;
    }
    p->draft.deadlock.mariadb = dl_token_has(&p->token, DL_THREAD_MARIADB);
    end = member->query_id != DL_UNKNOWN ? dl_read_client(p->arena, p->text, end, member)
                                         : dl_line_end(p->text, end);
    expect_line_end(p, start, end);
    read_statement(p, member, end - start, end);
}

/* Headings say which lock is the awaited one. Where they are gone, it is the last that waits. */
static dl_lock *place_lock(parser *p, dl_transaction *member)
{
    bool waiting = dl_token_has(&p->token, DL_LOCK_WAITING);
    bool awaited = p->section == DL_HEADING_WAITS   ? member->waits == NULL
                   : p->section == DL_HEADING_HOLDS ? waiting && member->printed.count > 0
                                                    : waiting;
    if (member->waits != NULL && waiting && p->section != 0)
        return NULL;
    if (member->waits != NULL && waiting)
        *DL_PUSH(p->arena, member->printed) = *member->waits;
    if (!awaited)
        return DL_PUSH(p->arena, member->printed);
    return member->waits = DL_NEW(p->arena, dl_lock);
}

static void on_lock(parser *p)
{
    dl_transaction *member = NULL;
    if (is_drafting(p))
        member = member_numbered(p, p->section != 0 ? p->section_owner : DL_UNKNOWN);
    else if (!p->elsewhere && dl_token_has(&p->token, DL_LOCK_WAITING))
        p->batch->signs |= DL_SIGN_FRAGMENT;
    p->lock = member != NULL ? place_lock(p, member) : NULL;
    if (p->lock != NULL) {
        dl_read_lock(p->arena, &p->token, p->lock);
        p->lock->waiting = p->lock->waiting || p->lock == member->waits;
        p->lock_member = (size_t)(member - p->draft.deadlock.transactions.items);
        expect_line_end(p, p->token.match.start, p->token.match.end);
    }
    advance(p, p->token.match.end);
}

static void on_record(parser *p)
{
    dl_record unowned, *record = p->lock ? DL_PUSH(p->arena, p->lock->records) : &unowned;
    size_t start = p->token.match.start, line_end = p->token.match.end;
    dl_dump_state state = dl_read_record(p->text, &p->token, record);
    if (p->lock != NULL) {
        expect_line_end(p, start, line_end);
        p->draft.places.items[p->lock_member].lacks_fields |= state >= DL_DUMP_UNFINISHED;
        p->draft.damaged |= state == DL_DUMP_RESPACED || state == DL_DUMP_PARTIAL;
    }
    advance(p, line_end + record->dump.size);
}

/* A heading in the middle of a report whose earlier headings are gone: the `wanted` members before
 * it are part of that report. */
static void adopt_headless(parser *p, int64_t wanted, int64_t last_number)
{
    size_t kept = dl_min(member_count(p), (size_t)wanted), first = member_count(p) - kept;
    dl_draft tail = p->draft;
    p->draft.places.count = p->draft.deadlock.transactions.count = first;
    finish(p);
    p->draft = (dl_draft){dl_blank_deadlock(), .damaged = true, .annotated = tail.annotated};
    p->draft.deadlock.mariadb = tail.deadlock.mariadb;
    for (size_t i = first; i < first + kept; i++) {
        dl_transaction *member = DL_PUSH(p->arena, p->draft.deadlock.transactions);
        *member = tail.deadlock.transactions.items[i];
        member->number = last_number - (int64_t)(first + kept - 1 - i);
        *DL_PUSH(p->arena, p->draft.places) = tail.places.items[i];
    }
    p->draft.start = kept > 0 ? p->draft.places.items[0].start : p->token.match.start;
    p->draft.headed = true;
}

/* Ends the draft if this heading starts another report, and makes sure of one with headings. */
static void start_report(parser *p, size_t kind, int64_t number)
{
    const dl_transaction *last = last_member(p);
    bool first_member = kind == DL_HEADING_MEMBER && number <= 1;
    bool again = kind == DL_HEADING_MEMBER && last != NULL && number <= last->number;
    bool too_deep = kind == DL_HEADING_TOO_DEEP;
    if ((kind >= DL_HEADING_OPENING && (!too_deep || last != NULL)) ||
        (p->draft.headed ? again : first_member))
        finish(p);
    if (p->draft.headed)
        return;
    if (member_count(p) > 0) {
        int64_t before = kind == DL_HEADING_MEMBER ? number - 1 : number < 1 ? 1 : number;
        adopt_headless(p, before, before);
    } else {
        p->draft.start = p->token.match.start;
        p->draft.headed = true;
    }
}

/* A dump of the error log's table has the time in a column of its own. */
DL_REGEX(date, "\\d{4}-\\d\\d-\\d\\d[T ]");

static void read_prefix(parser *p, size_t kind)
{
    enum { REACH = 160 };
    dl_deadlock *deadlock = &p->draft.deadlock;
    if (dl_token_has(&p->token, DL_HEADING_THREAD) && !p->draft.logged) {
        int64_t thread = dl_token_number(&p->token, DL_HEADING_THREAD);
        deadlock->closer_thread = thread > 0 ? thread : DL_UNKNOWN;
        p->draft.logged = true;
        p->batch->signs |= DL_SIGN_ERROR_LOG;
    }
    if (kind == DL_HEADING_TITLE)
        p->batch->signs |= DL_SIGN_STATUS;
    if (deadlock->time.known)
        return;
    dl_str time = dl_token_text(&p->token, kind == DL_HEADING_TITLE ? kind : DL_HEADING_TIME);
    size_t start = p->token.match.start;
    dl_match found;
    if (time.data == NULL && kind == DL_HEADING_OPENING &&
        dl_find(&date, dl_slice(p->text, 0, start),
                dl_max(p->last_end, start - dl_min(start, REACH)), &found))
        time = dl_after(p->text, found.start);
    if (time.size > 0)
        deadlock->time = dl_time_parse(time, NULL);
}

static void on_victim(parser *p)
{
    int64_t victim = dl_token_number(&p->token, DL_HEADING_VICTIM);
    p->draft.deadlock.printed_victim = victim > 0 ? victim : DL_UNKNOWN;
    p->draft.closed = victim != DL_UNKNOWN;
    finish(p);
}

/* A summary by hand has the statement right after the heading. */
DL_PHRASE(statement_follows, "\\G (?:select|insert|update|delete|replace)\\s");

static void on_heading(parser *p)
{
    size_t kind = dl_heading_kind(&p->token), end = p->token.match.end;
    int64_t number = dl_token_number(&p->token, DL_HEADING_NUMBER);
    bool starred = dl_token_has(&p->token, DL_HEADING_STARS);
    bool unnumbered_lock = kind > DL_HEADING_MEMBER && kind < DL_HEADING_VICTIM && number < 0;
    bool in_prose = p->starred && !starred && kind <= DL_HEADING_VICTIM &&
                    p->text.data[p->token.match.start - 1] != '\n';
    if ((p->elsewhere && unnumbered_lock) || in_prose) {
        advance(p, end);
        return;
    }
    p->elsewhere = false;
    if (kind != DL_HEADING_VICTIM || p->draft.headed || member_count(p) == 0)
        start_report(p, kind, number);
    read_prefix(p, kind);
    p->starred = p->starred || starred;
    p->draft.opened = p->draft.opened || kind >= DL_HEADING_OPENING;
    p->section = kind > DL_HEADING_MEMBER && kind < DL_HEADING_VICTIM ? kind : 0;
    p->section_owner = number;
    p->lock = NULL;

    dl_layout *layout = &p->draft.deadlock.layout;
    if (kind == DL_HEADING_TOO_DEEP)
        *layout = DL_LAYOUT_TOO_DEEP;
    else if (unnumbered_lock && *layout == DL_LAYOUT_UNKNOWN &&
             (kind == DL_HEADING_CONFLICTS || p->draft.deadlock.mariadb))
        *layout = DL_LAYOUT_MARIADB;
    else if (kind == DL_HEADING_HOLDS && number == 1)
        *layout = DL_LAYOUT_NEW;
    if (kind == DL_HEADING_VICTIM)
        on_victim(p);
    dl_transaction *member = kind == DL_HEADING_MEMBER ? add_member(p, number) : NULL;
    advance(p, end);
    if (member != NULL && p->draft.damaged && dl_find(&statement_follows, p->text, end, NULL))
        read_statement(p, member, 0, end);
}

DL_REGEX(list_end,
         "\\n-{8}\\r?\\nFILE I/O\\r?\\n-{8}\\r?\\n()|\\nTrx id counter | INNODB MONITOR OUTPUT");

size_t dl_skip_transaction_list(dl_str text, size_t at)
{
    dl_match end;
    return dl_find(&list_end, text, at, &end) && dl_group(&end, 1).data ? end.end : at;
}

static void on_elsewhere(parser *p)
{
    size_t end = p->token.match.end;
    if (dl_token_has(&p->token, DL_ELSEWHERE_LIST))
        end = dl_skip_transaction_list(p->text, end);
    if (dl_token_has(&p->token, DL_ELSEWHERE_WAITER) && !p->draft.headed && member_count(p) > 0)
        p->draft.places.count = --p->draft.deadlock.transactions.count;
    finish(p);
    p->elsewhere = true;
    advance(p, end);
}

static void step(parser *p)
{
    if (p->token.match.start - dl_min(p->last_end, p->token.match.start) > LONGEST_INTERRUPTION)
        finish(p);
    dl_token_kind kind = p->token.kind;
    size_t end = p->token.match.end;
    if (kind == DL_TOKEN_MESSAGE) {
        advance(p, end);
        return;
    }
    if (kind == DL_TOKEN_HEADING)
        on_heading(p);
    else if (kind == DL_TOKEN_LOCK)
        on_lock(p);
    else if (kind == DL_TOKEN_RECORD)
        on_record(p);
    else if (kind == DL_TOKEN_ELSEWHERE)
        on_elsewhere(p);
    else
        on_member_line(p);
    p->last_end = dl_max(p->last_end, end);
}

/* At the end of the text. Gives the bytes that are done with. */
static size_t conclude(parser *p)
{
    if (p->ending == DL_INPUT_ENDS || p->text.size - p->last_end > LONGEST_INTERRUPTION)
        finish(p);
    if (!is_drafting(p))
        return p->text.size;
    if (p->draft.headed)
        return p->draft.start;
    return dl_min(dl_finish_headless(p->arena, &p->draft, p->ending, p->batch), p->text.size);
}

bool dl_parse_intact(dl_arena *arena, dl_str text, size_t at, dl_ending ending, dl_batch *batch,
                     dl_progress *progress)
{
    parser p = {arena, text, ending, batch, .last_end = at, .draft = {dl_blank_deadlock()}};
    dl_batch before = *batch;
    if (!dl_token_at(text, at, &p.token) ||
        (p.token.kind == DL_TOKEN_HEADING ? dl_heading_kind(&p.token) < DL_HEADING_OPENING
                                          : p.token.kind != DL_TOKEN_TRANSACTION))
        return false;
    while (!p.finished && !p.draft.damaged && p.token.kind != DL_TOKEN_END) {
        /* The next opening ends a run of headless reports, and is no part of it. */
        if (!p.draft.headed && member_count(&p) > 0 && p.token.kind == DL_TOKEN_HEADING &&
            dl_heading_kind(&p.token) >= DL_HEADING_OPENING)
            finish(&p);
        else
            step(&p);
    }
    *progress = (dl_progress){p.last_end};
    if (!p.finished && !p.draft.damaged) {
        progress->end = conclude(&p);
        progress->paused = progress->end < text.size;
    }
    bool whole = !p.damaged && !p.draft.damaged &&
                 (progress->paused || batch->found.count > before.found.count);
    if (!whole)
        *batch = before;
    return whole;
}

size_t dl_parse_damaged(dl_arena *arena, dl_str text, dl_ending ending, dl_batch *batch)
{
    parser p = {arena, text, ending, batch, .draft = {dl_blank_deadlock()}};
    for (advance(&p, 0); p.token.kind != DL_TOKEN_END;)
        step(&p);
    return conclude(&p);
}
