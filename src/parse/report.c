#include "parse/report.h"

#include "parse/parser.h"

DL_REGEX(list_end,
         "\\n-{8}\\r?\\nFILE I/O\\r?\\n-{8}\\r?\\n()|\\nTrx id counter | INNODB MONITOR OUTPUT");

size_t dl_skip_transaction_list(dl_str text, size_t at)
{
    dl_match end;
    return dl_find(&list_end, text, at, &end) && dl_group(&end, 1).data ? end.end : at;
}

static void on_elsewhere(dl_parser *p)
{
    size_t end = p->token.match.end;
    if (dl_token_has(&p->token, DL_ELSEWHERE_LIST))
        end = dl_skip_transaction_list(p->text, end);
    if (dl_token_has(&p->token, DL_ELSEWHERE_WAITER) && !p->draft.headed && dl_member_count(p) > 0)
        p->draft.places.count = --p->draft.deadlock.transactions.count;
    dl_finish_draft(p);
    p->elsewhere = true;
    dl_advance(p, end);
}

static void step(dl_parser *p)
{
    if (p->token.match.start - dl_min(p->last_end, p->token.match.start) > DL_LONGEST_INTERRUPTION)
        dl_finish_draft(p);
    dl_token_kind kind = p->token.kind;
    size_t end = p->token.match.end;
    if (kind == DL_TOKEN_MESSAGE) {
        dl_advance(p, end);
        return;
    }
    if (kind == DL_TOKEN_HEADING)
        dl_on_heading(p);
    else if (kind == DL_TOKEN_LOCK)
        dl_on_lock(p);
    else if (kind == DL_TOKEN_RECORD)
        dl_on_record(p);
    else if (kind == DL_TOKEN_ELSEWHERE)
        on_elsewhere(p);
    else
        dl_on_member_lines(p);
    p->last_end = dl_max(p->last_end, end);
}

/* At the end of the text. Gives the bytes that are done with. */
static size_t conclude(dl_parser *p)
{
    if (p->ending == DL_INPUT_ENDS || p->text.size - p->last_end > DL_LONGEST_INTERRUPTION)
        dl_finish_draft(p);
    if (!dl_is_drafting(p))
        return p->text.size;
    if (p->draft.headed)
        return p->draft.start;
    return dl_min(dl_finish_headless(p->arena, &p->draft, p->ending, p->batch), p->text.size);
}

static bool opens_report(const dl_token *token)
{
    return token->heading >= DL_HEADING_OPENING;
}

static bool read_intact(dl_parser *p, size_t at, dl_progress *progress)
{
    if (!((p->verbatim && dl_verbatim_token_at(p->text, at, &p->token)) ||
          dl_token_at(p->text, at, &p->token)) ||
        !(opens_report(&p->token) || p->token.kind == DL_TOKEN_MEMBER))
        return false;
    while (!p->finished && !p->draft.damaged && p->token.kind != DL_TOKEN_END) {
        /* The next opening ends a run of headless reports, and is no part of it. */
        if (!p->draft.headed && dl_member_count(p) > 0 && opens_report(&p->token))
            dl_finish_draft(p);
        else
            step(p);
    }
    *progress = (dl_progress){p->last_end};
    if (!p->finished && !p->draft.damaged) {
        progress->end = conclude(p);
        progress->paused = progress->end < p->text.size;
    }
    return !p->damaged && !p->draft.damaged;
}

bool dl_parse_intact(dl_arena *arena, dl_str text, size_t at, dl_ending ending, dl_batch *batch,
                     dl_progress *progress)
{
    dl_batch before = *batch;
    for (int verbatim = true; verbatim >= false; verbatim--) {
        dl_parser p = {
            arena, text, ending, batch, verbatim, .last_end = at, .draft = {dl_blank_deadlock()}};
        bool intact = read_intact(&p, at, progress) &&
                      (progress->paused || batch->found.count > before.found.count);
        for (size_t i = before.found.count; verbatim && i < batch->found.count; i++)
            intact = intact && batch->found.items[i].deadlock.missing.count == 0;
        if (intact)
            return true;
        *batch = before;
    }
    return false;
}

size_t dl_parse_damaged(dl_arena *arena, dl_str text, dl_ending ending, dl_batch *batch)
{
    dl_parser p = {arena, text, ending, batch, .draft = {dl_blank_deadlock()}};
    for (dl_advance(&p, 0); p.token.kind != DL_TOKEN_END;)
        step(&p);
    return conclude(&p);
}
