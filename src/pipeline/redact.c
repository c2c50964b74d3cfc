#include "pipeline/redact.h"

#include "base/buf.h"
#include "base/map.h"
#include "base/regex.h"
#include "sql/normalise.h"

#define ACCOUNT_PART "(?:'(?:[^']|'')*+'|`(?:[^`]|``)*+`|[\\w.%-]++)"
DL_REGEX(account, ACCOUNT_PART "@" ACCOUNT_PART);

typedef struct {
    dl_arena *arena;
    dl_map placeholders; /* from the hash of a value */
} redactor;

typedef void record_visitor(void *context, dl_record *record);

static void visit_lock(dl_lock *lock, record_visitor *visit, void *context)
{
    DL_EACH (record, lock->records)
        visit(context, record);
}

/* The awaited records come first, so that they get the lowest placeholders. */
static void visit_records(dl_deadlock *deadlock, record_visitor *visit, void *context)
{
    DL_EACH (transaction, deadlock->transactions)
        if (transaction->waits != NULL)
            visit_lock(transaction->waits, visit, context);
    DL_EACH (transaction, deadlock->transactions) {
        DL_EACH (lock, transaction->holds)
            visit_lock(lock, visit, context);
        DL_EACH (lock, transaction->printed)
            visit_lock(lock, visit, context);
    }
}

static void drop_row(void *context, dl_record *record)
{
    (void)context;
    record->row = (dl_values){0};
}

void dl_drop_rows(dl_deadlock *deadlock)
{
    visit_records(deadlock, drop_row, NULL);
}

static dl_str placeholder_for(redactor *self, dl_str value)
{
    bool added;
    dl_str *placeholder =
        dl_map_put(&self->placeholders, dl_hash(value, value.data != NULL), &added);
    if (added) {
        dl_buf text = {self->arena};
        dl_add_char(&text, '?');
        dl_add_int(&text, (int64_t)self->placeholders.count);
        *placeholder = dl_text(&text);
    }
    return *placeholder;
}

static void hide_record(void *context, dl_record *record)
{
    redactor *self = context;
    if (record->hidden) /* locks share their records */
        return;
    DL_EACH (value, record->key)
        *value = (dl_value){value->column, placeholder_for(self, value->text), value->guessed};
    record->row = (dl_values){0};
    record->decoded = record->hidden = true;
}

static void hide_transaction(dl_arena *arena, dl_transaction *transaction)
{
    transaction->user = transaction->host = transaction->ip = DL_NULL;
    transaction->state = DL_NULL; /* a user's name with a space can spill into it */
    transaction->statement = dl_sql_redact(arena, transaction->statement);
    DL_EACH (earlier, transaction->earlier)
        earlier->text = dl_sql_redact(arena, earlier->text);
}

/* A note can quote a GRANT, or a server's refusal. */
static dl_str without_accounts(dl_arena *arena, dl_str note)
{
    dl_buf out = {arena};
    size_t at = 0;
    for (dl_match match; dl_find(&account, note, at, &match); at = match.end) {
        dl_add(&out, dl_slice(note, at, match.start));
        dl_add(&out, DL_S("'?'@'?'"));
    }
    dl_add(&out, dl_after(note, at));
    return dl_text(&out);
}

void dl_redact(dl_arena *arena, dl_deadlock *deadlock)
{
    redactor self = {arena, {sizeof(dl_str)}};
    visit_records(deadlock, hide_record, &self);
    dl_map_free(&self.placeholders);
    DL_EACH (transaction, deadlock->transactions)
        hide_transaction(arena, transaction);
    DL_EACH (note, deadlock->notes)
        *note = without_accounts(arena, *note);
    /* A source with no line is not a file but a server's address. */
    if (deadlock->source.line == DL_UNKNOWN)
        deadlock->source.name = DL_NULL;
    deadlock->server = DL_NULL;
    dl_diagnosis *diagnosis = &deadlock->diagnosis;
    *diagnosis = (dl_diagnosis){diagnosis->pattern, diagnosis->confidence, diagnosis->constraints};
    deadlock->redacted = true;
}
