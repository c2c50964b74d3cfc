/* Headings start and end reports, and say whose locks follow. */
#include "parse/parser.h"

/* A heading in the middle of a report whose earlier headings are gone: the `wanted` members before
 * it are part of that report. */
static void adopt_headless(dl_parser *p, int64_t wanted)
{
    size_t count = dl_member_count(p), first = count - dl_min(count, (size_t)wanted);
    dl_draft run = p->draft;
    p->draft.places.count = p->draft.deadlock.transactions.count = first;
    dl_finish_draft(p);
    p->draft = (dl_draft){dl_blank_deadlock(), .start = p->token.match.start, .headed = true,
                          .damaged = true, .annotated = run.annotated};
    p->draft.deadlock.mariadb = run.deadlock.mariadb;
    for (size_t i = first; i < count; i++) {
        dl_transaction *member = DL_PUSH(p->arena, p->draft.deadlock.transactions);
        *member = run.deadlock.transactions.items[i];
        member->number = wanted - (int64_t)(count - 1 - i);
        *DL_PUSH(p->arena, p->draft.places) = run.places.items[i];
        p->draft.start = run.places.items[first].start;
    }
}

/* Ends the draft if this heading starts another report, and makes sure of one with headings. */
static void start_report(dl_parser *p, dl_heading kind, int64_t number)
{
    const dl_transaction *last = dl_last_member(p);
    bool first_member = kind == DL_HEADING_MEMBER && number <= 1;
    bool again =
        kind == DL_HEADING_MEMBER && last != NULL && number != DL_UNKNOWN && number <= last->number;
    bool too_deep = kind == DL_HEADING_TOO_DEEP;
    if ((kind >= DL_HEADING_OPENING && (!too_deep || last != NULL)) ||
        (p->draft.headed ? again : first_member))
        dl_finish_draft(p);
    if (p->draft.headed)
        return;
    if (dl_member_count(p) > 0) {
        adopt_headless(p, kind == DL_HEADING_MEMBER ? number - 1 : number < 1 ? 1 : number);
    } else {
        p->draft.start = p->token.match.start;
        p->draft.headed = true;
    }
}

/* A dump of the error log's table has the time in a column of its own. */
DL_REGEX(date, "\\d{4}-\\d\\d-\\d\\d[T ]");

static void read_prefix(dl_parser *p, dl_heading kind)
{
    enum { REACH = 160 };
    dl_deadlock *deadlock = &p->draft.deadlock;
    if (p->token.thread.data != NULL && !p->draft.logged) {
        int64_t thread = dl_number(p->token.thread);
        deadlock->closer_thread = thread > 0 ? thread : DL_UNKNOWN;
        p->draft.logged = true;
        p->batch->signs |= DL_SIGN_ERROR_LOG;
    }
    if (kind == DL_HEADING_TITLE)
        p->batch->signs |= DL_SIGN_STATUS;
    if (deadlock->time.known)
        return;
    dl_str time =
        kind == DL_HEADING_TITLE ? dl_token_text(&p->token, DL_HEADING_DETAIL) : p->token.time;
    size_t start = p->token.match.start;
    dl_match found;
    if (time.data == NULL && kind == DL_HEADING_OPENING &&
        dl_find(&date, dl_slice(p->text, 0, start),
                dl_max(p->last_end, start - dl_min(start, REACH)), &found))
        time = dl_after(p->text, found.start);
    if (time.size > 0)
        deadlock->time = dl_time_parse(time, NULL);
}

static void on_victim(dl_parser *p)
{
    int64_t victim = dl_token_number(&p->token, DL_HEADING_DETAIL);
    p->draft.deadlock.printed_victim = victim > 0 ? victim : DL_UNKNOWN;
    p->draft.closed = victim != DL_UNKNOWN;
    dl_finish_draft(p);
}

void dl_on_heading(dl_parser *p)
{
    dl_heading kind = p->token.heading;
    size_t end = p->token.match.end;
    int64_t number = dl_token_number(&p->token, DL_HEADING_NUMBER);
    bool starred = dl_token_has(&p->token, DL_HEADING_STARS);
    bool unnumbered_lock = kind > DL_HEADING_MEMBER && kind < DL_HEADING_VICTIM && number < 0;
    bool in_prose = p->starred && !starred && kind <= DL_HEADING_VICTIM &&
                    p->text.data[p->token.match.start - 1] != '\n';
    if ((p->elsewhere && unnumbered_lock) || in_prose) {
        dl_advance(p, end);
        return;
    }
    p->elsewhere = false;
    if (kind != DL_HEADING_VICTIM || p->draft.headed || dl_member_count(p) == 0)
        start_report(p, kind, number);
    read_prefix(p, kind);
    p->starred = p->starred || starred;
    p->draft.opened = p->draft.opened || kind >= DL_HEADING_OPENING;
    p->section = kind > DL_HEADING_MEMBER && kind < DL_HEADING_VICTIM ? kind : DL_NO_HEADING;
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
    if (kind == DL_HEADING_MEMBER)
        dl_advance_in_member(p, dl_add_member(p, number), end);
    else if (kind != DL_HEADING_VICTIM || !p->verbatim) /* verbatim, one report is all */
        dl_advance(p, end);
}
