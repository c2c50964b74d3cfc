#include "render/deadlock/cycle.h"

#include "base/utf8.h"
#include "model/conflict.h"
#include "model/wording.h"

enum { INDENT = 4, VALUE_COLUMN = 11 };
enum { MOST_MEMBERS = 6, MOST_HOLDS = 3, MOST_EARLIER = 5 };
enum { WHOLE_BYTES = 800, HEAD_BYTES = 320, TAIL_BYTES = 160, MOST_LINES = 16 };

typedef struct {
    dl_lines *lines;
    const dl_deadlock *deadlock;
    dl_buf words;        /* the sentence in the making */
    const dl_lock *held; /* the last whose place was named for this member */
    const dl_record *held_record;
} teller;

void dl_add_member_name(dl_buf *out, int64_t number)
{
    dl_add_char(out, '(');
    dl_add_int(out, number);
    dl_add_char(out, ')');
}

static void flush(teller *self, dl_style style)
{
    dl_put_prose(self->lines, style, dl_text(&self->words));
    self->words.size = 0;
}

static void begin_row(teller *self, dl_str label)
{
    dl_begin_line(self->lines, INDENT, VALUE_COLUMN);
    dl_put(self->lines, DL_FAINT, label);
    dl_pad_to(self->lines, VALUE_COLUMN);
}

static void end_row(teller *self, dl_style style)
{
    flush(self, style);
    dl_end_line(self->lines);
}

static void add_fact(dl_buf *out, const char *before, int64_t value, const char *after)
{
    if (value == DL_UNKNOWN)
        return;
    dl_add_cstr(out, out->size > 0 ? ", " : "");
    dl_add_cstr(out, before);
    dl_add_int(out, value);
    dl_add_cstr(out, after);
}

static void add_text_fact(dl_buf *out, const char *before, dl_str text)
{
    if (text.size == 0)
        return;
    dl_add_cstr(out, out->size > 0 ? ", " : "");
    dl_add_cstr(out, before);
    dl_add(out, text);
}

static void put_heading(teller *self, const dl_transaction *member)
{
    dl_buf *words = &self->words;
    bool victim = member->number == self->deadlock->victim;
    dl_begin_line(self->lines, 0, INDENT);
    dl_add_member_name(words, member->number);
    dl_add_cstr(words, victim ? " rolled back" : "");
    flush(self, victim ? DL_BAD : DL_STRONG);
    dl_put(self->lines, DL_PLAIN, victim ? DL_S(": ") : DL_S(" "));
    dl_str place = member->host.size > 0 ? member->host : member->ip;
    dl_add(words, member->user);
    dl_add_repeat(words, '@', member->user.size > 0 && place.size > 0);
    dl_add(words, place);
    add_fact(words, "connection ", member->thread_id, "");
    add_text_fact(words, "transaction ", member->id);
    add_fact(words, "open ", member->active_seconds > 0 ? member->active_seconds : DL_UNKNOWN,
             " s");
    end_row(self, DL_PLAIN);
    if (member->isolation.size > 0) {
        begin_row(self, DL_S("uses"));
        dl_add(words, member->isolation);
        end_row(self, DL_PLAIN);
    }
}

static const dl_record *first_record(const dl_lock *lock)
{
    return lock->records.count > 0 ? lock->records.items : NULL;
}

/* The request that a held lock matters to: the one that it blocks, or else its owner's. */
static const dl_lock *request_on(const dl_deadlock *deadlock, const dl_transaction *member,
                                 const dl_lock *lock)
{
    DL_EACH (edge, deadlock->edges)
        if (edge->blocking == lock)
            return deadlock->transactions.items[edge->waiter].waits;
    return member->waits != NULL && dl_lock_covers(lock, member->waits) ? member->waits : NULL;
}

static const dl_record *contested_record(const dl_lock *lock, const dl_lock *request)
{
    const dl_record *wanted = request ? dl_covered_record(lock, request) : NULL;
    return wanted != NULL ? wanted : first_record(lock);
}

static bool is_gap(const dl_lock *lock, const dl_record *record)
{
    return dl_names_gap(lock) || (record != NULL && record->supremum);
}

/* A short name for a place that the line above has named, or NULL. */
static const char *same_place(const teller *self, const dl_lock *lock, const dl_record *record)
{
    const dl_lock *held = self->held;
    if (held == NULL || record == NULL || self->held_record == NULL || held->records.count > 1 ||
        record->heap_no != self->held_record->heap_no || !dl_lock_covers(held, lock))
        return NULL;
    if (is_gap(held, self->held_record))
        return is_gap(lock, record) ? "the same gap" : NULL;
    return is_gap(lock, record)               ? "the gap before that row"
           : lock->scope == DL_SCOPE_NEXT_KEY ? "the same row and the gap before it"
                                              : "the same row";
}

static void add_lock(teller *self, const dl_lock *lock, const dl_record *record)
{
    dl_buf *words = &self->words;
    const char *same = same_place(self, lock, record);
    dl_add_cstr(words, dl_lock_words(lock));
    dl_add_cstr(words, lock->scope == DL_SCOPE_INSERT_INTENTION ? " in " : " on ");
    if (same != NULL) {
        dl_add_cstr(words, same);
        return;
    }
    dl_add_place(words, lock, record);
    if (lock->partition.size > 0) {
        dl_add(words, DL_S(" in partition `"));
        dl_add(words, lock->subpartition.size > 0 ? lock->subpartition : lock->partition);
        dl_add_char(words, '`');
    }
    self->held = lock;
    self->held_record = record;
}

static void put_row_values(teller *self, const dl_record *record)
{
    if (record == NULL || record->row.count == 0)
        return;
    begin_row(self, DL_S("row"));
    dl_add_values(&self->words, record->row);
    end_row(self, DL_PLAIN);
}

static void put_hold(teller *self, const dl_transaction *member, const dl_lock *lock)
{
    begin_row(self, DL_S("holds"));
    add_lock(self, lock, contested_record(lock, request_on(self->deadlock, member, lock)));
    if (lock->records.count > 1) {
        dl_add(&self->words, DL_S(", and on "));
        dl_add_counted(&self->words, (int64_t)lock->records.count - 1,
                       lock->scope == DL_SCOPE_GAP ? "more gap" : "more row");
    }
    flush(self, DL_PLAIN);
    if (lock->inferred)
        dl_put(self->lines, DL_CAUTION, DL_S(" (inferred)"));
    dl_end_line(self->lines);
}

static void put_holds(teller *self, const dl_transaction *member)
{
    size_t left_out = 0;
    DL_EACH (lock, member->holds)
        if (lock < member->holds.items + MOST_HOLDS || request_on(self->deadlock, member, lock))
            put_hold(self, member, lock);
        else
            left_out++;
    if (left_out > 0) {
        begin_row(self, DL_S("holds"));
        add_fact(&self->words, "", (int64_t)left_out, " more, which no member waits for");
        end_row(self, DL_FAINT);
    }
}

static void put_wait(teller *self, const dl_transaction *member)
{
    const dl_deadlock *deadlock = self->deadlock;
    begin_row(self, DL_S("wants"));
    if (member->waits != NULL)
        add_lock(self, member->waits, first_record(member->waits));
    else
        dl_add(&self->words, DL_S("a lock that the report does not show"));
    flush(self, DL_PLAIN);
    DL_EACH (edge, deadlock->edges) {
        if (&deadlock->transactions.items[edge->waiter] != member)
            continue;
        dl_put(self->lines, DL_PLAIN,
               edge->queued ? DL_S(", queued behind ") : DL_S(", blocked by "));
        dl_add_member_name(&self->words, deadlock->transactions.items[edge->blocker].number);
        flush(self, DL_STRONG);
        if (edge->inferred && (edge->blocking == NULL || edge->queued))
            dl_put(self->lines, DL_CAUTION, DL_S(" (inferred)"));
    }
    dl_end_line(self->lines);
    if (member->waits != NULL)
        put_row_values(self, first_record(member->waits));
}

/* SQL is run together to save lines, unless a comment in it would swallow the rest. */
static void put_sql(teller *self, dl_str sql)
{
    size_t breaks = dl_count_newlines(sql);
    bool commented = breaks > 0 && (dl_contains(sql, DL_S("--")) || dl_contains(sql, DL_S("#")));
    if (commented && breaks < MOST_LINES)
        dl_put_lines(self->lines, DL_CODE, sql);
    else
        dl_put(self->lines, DL_CODE, breaks > 0 ? dl_squeeze(self->words.arena, sql) : sql);
}

/* A long statement keeps its end, where the WHERE clause is. */
static void put_statement(teller *self, dl_str statement)
{
    if (statement.size <= WHOLE_BYTES) {
        put_sql(self, statement);
        return;
    }
    size_t head = dl_character_start(statement, HEAD_BYTES);
    size_t tail = dl_character_start(statement, statement.size - TAIL_BYTES);
    put_sql(self, dl_slice(statement, 0, head));
    dl_add(&self->words, DL_S(" [… "));
    dl_add_count(&self->words, (int64_t)(tail - head));
    dl_add(&self->words, DL_S(" more bytes in --format json …] "));
    flush(self, DL_FAINT);
    put_sql(self, dl_after(statement, tail));
}

static void put_earlier(teller *self, const dl_earlier_statement *earlier)
{
    begin_row(self, DL_S("ran"));
    if (earlier->text.data != NULL)
        put_statement(self, earlier->text);
    else
        dl_put(self->lines, DL_FAINT, DL_S("a statement whose text the server did not keep"));
    if (earlier->error > 0)
        add_fact(&self->words, " (failed with error ", earlier->error, ")");
    end_row(self, DL_FAINT);
    if (earlier->took_lock)
        dl_paragraph(self->lines, VALUE_COLUMN, DL_CAUTION, DL_S("^ this took the lock"));
}

static void put_statements(teller *self, const dl_transaction *member)
{
    if (member->earlier_partial) {
        begin_row(self, DL_S("ran"));
        dl_add(&self->words, DL_S("perhaps more, which the server no longer remembers"));
        end_row(self, DL_FAINT);
    }
    size_t left_out = 0;
    DL_EACH (earlier, member->earlier) {
        if (!earlier->took_lock && DL_LAST(member->earlier) - earlier >= MOST_EARLIER) {
            left_out++;
            continue;
        }
        if (left_out > 0) {
            begin_row(self, DL_S("ran"));
            add_fact(&self->words, "", (int64_t)left_out, " more, which --format json lists");
            end_row(self, DL_FAINT);
        }
        left_out = 0;
        put_earlier(self, earlier);
    }
    begin_row(self, DL_S("runs"));
    if (member->statement.size > 0)
        put_statement(self, member->statement);
    else
        dl_add(&self->words, DL_S("a statement that the report does not show"));
    if (member->statement_cut)
        dl_add(&self->words, DL_S(" [the report cuts it here]"));
    end_row(self, DL_FAINT);
}

static void put_member(teller *self, const dl_transaction *member)
{
    self->held = NULL;
    put_heading(self, member);
    put_holds(self, member);
    put_wait(self, member);
    put_statements(self, member);
    dl_end_line(self->lines);
}

static void put_left_out(teller *self, const dl_transaction *first, size_t count)
{
    if (count == 1)
        put_member(self, first);
    if (count <= 1)
        return;
    dl_begin_line(self->lines, 0, INDENT);
    dl_add_member_name(&self->words, first->number);
    dl_add(&self->words, DL_S(" to "));
    dl_add_member_name(&self->words, first[count - 1].number);
    flush(self, DL_STRONG);
    add_fact(&self->words, " are ", (int64_t)count,
             " more transactions, which --format json lists");
    end_row(self, DL_PLAIN);
    dl_end_line(self->lines);
}

void dl_put_cycle(dl_lines *lines, const dl_deadlock *deadlock)
{
    teller self = {lines, deadlock, {lines->out->arena}};
    dl_str statements[MOST_MEMBERS];
    size_t shown = 0, left_out = 0;
    DL_EACH (member, deadlock->transactions) {
        bool novel = shown < MOST_MEMBERS;
        for (size_t i = 0; novel && i < shown && deadlock->transactions.count > MOST_MEMBERS; i++)
            novel = !dl_equal(statements[i], member->normalised);
        if (novel)
            statements[shown++] = member->normalised;
        if (novel || member->number == deadlock->victim ||
            member == DL_LAST(deadlock->transactions)) {
            put_left_out(&self, member - left_out, left_out);
            put_member(&self, member);
            left_out = 0;
        } else {
            left_out++;
        }
    }
}
