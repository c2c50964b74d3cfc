#include "parse/parser.h"

void dl_finish_draft(dl_parser *p)
{
    if (!dl_is_drafting(p))
        return;
    if (p->draft.headed)
        dl_finish_report(p->arena, &p->draft, p->batch);
    else
        dl_finish_headless(p->arena, &p->draft, DL_INPUT_ENDS, p->batch);
    p->damaged = p->damaged || p->draft.damaged || (p->draft.headed && !p->draft.closed);
    p->draft = (dl_draft){dl_blank_deadlock()};
    p->finished = true;
    p->starred = false;
    p->section = DL_NO_HEADING;
    p->lock = NULL;
}

dl_transaction *dl_add_member(dl_parser *p, int64_t number)
{
    if (p->draft.headed && dl_member_count(p) == DL_MOST_MEMBERS) {
        *DL_PUSH(p->arena, p->batch->problems) = (dl_problem){
            p->draft.start,
            dl_format(p->arena, "a report of more than %d transactions is past the limit",
                      DL_MOST_MEMBERS)};
        dl_finish_draft(p);
    }
    if (!dl_is_drafting(p))
        p->draft.start = p->token.match.start;
    int64_t next = dl_member_count(p) > 0 ? dl_last_member(p)->number + 1 : 1;
    DL_PUSH(p->arena, p->draft.places)->start = p->token.match.start;
    dl_transaction *member = DL_PUSH(p->arena, p->draft.deadlock.transactions);
    *member = dl_blank_transaction();
    member->number = number == DL_UNKNOWN ? next : number;
    p->lock = NULL;
    return member;
}

dl_transaction *dl_member_numbered(dl_parser *p, int64_t number)
{
    dl_transaction *last = dl_last_member(p);
    if (last == NULL || number > last->number)
        return dl_add_member(p, number);
    size_t back = number == DL_UNKNOWN ? 0 : (size_t)(last->number - number);
    return back < dl_member_count(p) && (back == 0 || (last - back)->number == number) ? last - back
                                                                                       : NULL;
}

void dl_advance(dl_parser *p, size_t end)
{
    size_t next = dl_skip_space(p->text, end);
    if (!p->verbatim || !dl_verbatim_token_at(p->text, next, &p->token))
        dl_next_token(p->text, next, &p->token);
    if (!dl_is_drafting(p))
        return;
    bool skipped = next < p->token.match.start;
    p->draft.annotated |= skipped;
    p->draft.damaged |=
        skipped || (p->token.kind != DL_TOKEN_END && p->text.data[next - 1] != '\n');
}
