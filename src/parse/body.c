/* Gives the lines under the headings to the members that they belong to. */
#include "parse/client.h"
#include "parse/lock.h"
#include "parse/member.h"
#include "parse/parser.h"
#include "parse/statement.h"

/* A server ends the line that started at `start` here, and with a bare newline. */
static void expect_line_end(dl_parser *p, size_t start, size_t end)
{
    if (end >= p->text.size || p->text.data[end] != '\n' ||
        (!p->token.verbatim && memchr(p->text.data + start, '\n', end - start) != NULL))
        p->draft.damaged = true;
}

/* Reads the statement from `start` on, and moves on to the token after it. */
static void read_statement(dl_parser *p, dl_transaction *member, size_t thread_line, size_t start)
{
    if (!p->verbatim || !dl_line_after_statement(p->text, start, &p->token))
        dl_token_after_statement(p->text, start, member->id, p->ending != DL_INPUT_ENDS, &p->token);
    size_t end = p->token.match.start;
    bool line_ended = p->text.data[end - 1] == '\n';
    dl_str statement = dl_slice(p->text, start, end);
    if (statement.size > DL_LONGEST_INTERRUPTION) {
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
    p->draft.damaged |= dl_holds_broken_lock_line(statement);
    member->statement = statement.size > 0 ? statement : DL_NULL;
    p->last_end = start + statement.size;
}

DL_PHRASE(statement_start,
          "(?:\\G|\\n)[\\s.…]*+\\K(?:/\\*[^*]*+\\*/ )?+(?:select\\s|insert\\s|replace\\s|"
          "delete\\s[^\\n]*?from\\s|update\\s[^\\n]*?(?:\\sset\\s|\\.\\.|\\n))");

void dl_advance_in_member(dl_parser *p, dl_transaction *member, size_t end)
{
    dl_advance(p, end);
    dl_match start;
    if (p->draft.annotated && p->token.kind != DL_TOKEN_MEMBER &&
        dl_find(&statement_start, dl_slice(p->text, 0, p->token.match.start), end, &start))
        read_statement(p, member, 0, start.start);
}

/* The member that a line belongs to. NULL where the line only repeats what was read. */
static dl_transaction *member_for_line(dl_parser *p, size_t line)
{
    dl_transaction *last = dl_last_member(p);
    if (last != NULL && !dl_member_is_past(last, line))
        return last;
    if (last != NULL && p->draft.headed) {
        int64_t thread = dl_token_number(&p->token, DL_THREAD_ID);
        bool another = line == DL_TRX_ID ? !dl_equal(dl_token_text(&p->token, DL_TRX_ID), last->id)
                                         : last->waits != NULL && thread != DL_UNKNOWN &&
                                               thread != last->thread_id;
        if (!another)
            return NULL;
    }
    p->section = DL_NO_HEADING;
    return dl_add_member(p, DL_UNKNOWN);
}

DL_REGEX(note_on_line, "\\G[ \\t]++(?:#|//|<?--).{0,200}+(?=\\n)");

/* From the end of the query id on. */
static void read_client_and_statement(dl_parser *p, dl_transaction *member, size_t at)
{
    size_t start = p->token.match.start,
           end = dl_read_client(p->arena, p->text, at, p->token.verbatim, member);
    expect_line_end(p, at, end);
    size_t thread_line = end - start - dl_line_start(dl_after(p->text, start), at - start);
    dl_match note;
    if (p->draft.damaged && dl_find(&note_on_line, p->text, end, &note)) {
        p->draft.annotated = true;
        end = note.end;
    }
    read_statement(p, member, thread_line, end);
}

void dl_on_member_lines(dl_parser *p)
{
    size_t line = dl_member_line(&p->token), end = p->token.match.end;
    p->elsewhere = p->elsewhere && line != DL_TRX_ID;
    dl_transaction *member = p->elsewhere ? NULL : member_for_line(p, line);
    if (member == NULL) {
        p->draft.damaged = dl_is_drafting(p);
        dl_advance(p, end);
        return;
    }
    dl_read_member_lines(p->arena, &p->token, member);
    p->draft.deadlock.mariadb |= dl_token_has(&p->token, DL_THREAD_MARIADB);
    if (member->query_id != DL_UNKNOWN) {
        read_client_and_statement(p, member, end);
    } else {
        expect_line_end(p, end, end);
        dl_advance_in_member(p, member, end);
    }
}

/* Headings say which lock is the awaited one. Where they are gone, it is the last that waits. */
static dl_lock *place_lock(dl_parser *p, dl_transaction *member)
{
    bool waiting = dl_token_has(&p->token, DL_LOCK_WAITING);
    bool awaited = p->section == DL_HEADING_WAITS   ? member->waits == NULL
                   : p->section == DL_HEADING_HOLDS ? waiting && member->printed.count > 0
                                                    : waiting;
    if (member->waits != NULL && waiting && p->section != DL_NO_HEADING)
        return NULL;
    if (member->waits != NULL && waiting)
        *DL_PUSH(p->arena, member->printed) = *member->waits;
    if (!awaited)
        return DL_PUSH(p->arena, member->printed);
    return member->waits = DL_NEW(p->arena, dl_lock);
}

/* A statement was taken to end at the first line that is a token. Its first lock settles that. */
static bool statement_is_sure(const dl_parser *p, const dl_transaction *member)
{
    return (p->section != DL_NO_HEADING || !p->draft.headed) &&
           (dl_is_own_lock(&p->token, member->id) ||
            !dl_ends_in_quote_or_comment(member->statement));
}

static bool is_printed_at(const dl_parser *p, size_t at, const dl_printed_record *known)
{
    return known->lines.size > 0 && dl_starts(dl_after(p->text, at), known->lines);
}

/* A report prints each contested record twice, as awaited and as held. One follows the other, or
 * they are its first and its last. Gives where the lock goes on. */
static size_t take_repeated_record(dl_parser *p, size_t at)
{
    const dl_printed_record *known = is_printed_at(p, at, &p->latest_record)  ? &p->latest_record
                                     : is_printed_at(p, at, &p->first_record) ? &p->first_record
                                                                              : NULL;
    if (known == NULL)
        return at;
    *DL_PUSH(p->arena, p->lock->records) = known->record;
    p->last_end = at + known->lines.size - known->record.dump.size - 1;
    return at + known->lines.size - 1;
}

void dl_on_lock(dl_parser *p)
{
    size_t end = p->token.match.end;
    dl_transaction *member = NULL;
    if (dl_is_drafting(p))
        member = dl_member_numbered(p, p->section != DL_NO_HEADING ? p->section_owner : DL_UNKNOWN);
    else if (!p->elsewhere && dl_token_has(&p->token, DL_LOCK_WAITING))
        p->batch->signs |= DL_SIGN_FRAGMENT;
    if (p->verbatim && member != NULL && member->waits == NULL && member->printed.count == 0)
        p->draft.damaged |= !statement_is_sure(p, member);
    p->lock = member != NULL ? place_lock(p, member) : NULL;
    if (p->lock != NULL) {
        dl_read_lock(p->arena, &p->token, p->lock);
        p->lock->waiting = p->lock->waiting || p->lock == member->waits;
        p->lock_member = (size_t)(member - p->draft.deadlock.transactions.items);
        expect_line_end(p, p->token.match.start, end);
        end = take_repeated_record(p, end);
    }
    dl_advance(p, end);
}

/* With the newlines around it. */
static void remember_record(dl_parser *p, const dl_record *record, size_t start, size_t end)
{
    if (end == p->text.size || p->text.data[start - 1] != '\n' || p->text.data[end] != '\n')
        return;
    p->latest_record = (dl_printed_record){dl_slice(p->text, start - 1, end + 1), *record};
    if (p->first_record.lines.size == 0)
        p->first_record = p->latest_record;
}

void dl_on_record(dl_parser *p)
{
    dl_record unowned, *record = p->lock ? DL_PUSH(p->arena, p->lock->records) : &unowned;
    dl_dump_state state = dl_read_record(p->text, &p->token, record);
    size_t start = p->token.match.start, line_end = p->token.match.end,
           end = line_end + record->dump.size;
    if (p->lock != NULL) {
        expect_line_end(p, start, line_end);
        p->draft.places.items[p->lock_member].lacks_fields |= state >= DL_DUMP_UNFINISHED;
        p->draft.damaged |= state == DL_DUMP_RESPACED || state == DL_DUMP_PARTIAL;
        if (p->token.verbatim && state == DL_DUMP_AS_PRINTED)
            remember_record(p, record, start, end);
    }
    dl_advance(p, end);
}
