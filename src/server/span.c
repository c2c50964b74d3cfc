#include "activity.h"

#include "base/regex.h"

enum { LOCK_WAIT_TIMEOUT = 1205, DEADLOCK = 1213 };

/* What a statement does to its connection's transaction. */
typedef enum { BEGINS, ENDS, WORKS, LEAVES, AUTOCOMMIT_OFF, AUTOCOMMIT_ON, MAY_END } effect;

static bool matches(dl_regex *regex, dl_str text)
{
    return text.data != NULL && dl_find(regex, text, 0, NULL);
}

static effect effect_of_set(dl_str text)
{
    DL_REGEX(mentions, "(?i)autocommit");
    DL_REGEX(sets, "(?i)\\G\\s*SET\\s+(?:SESSION\\s+|@@(?:SESSION\\.)?)?autocommit\\s*=\\s*"
                   "(?:(0|OFF|FALSE)|1|ON|TRUE)\\s*;?\\s*\\z");
    dl_match match;
    if (text.data != NULL && !matches(&mentions, text))
        return LEAVES;
    if (text.data == NULL || !dl_find(&sets, text, 0, &match))
        return MAY_END;
    return dl_group(&match, 1).data ? AUTOCOMMIT_OFF : AUTOCOMMIT_ON;
}

static effect effect_of(const dl_event *statement)
{
    DL_REGEX(begins, "\\Gsql/(?:begin|xa_start)\\z");
    DL_REGEX(ends, "\\Gsql/(?:xa_)?(?:commit|rollback)\\z");
    DL_REGEX(works, "\\Gsql/(?:select|do|insert|update|delete|replace|load\\z|\\w*savepoint)");
    DL_REGEX(is_data, "(?i)\\G\\s*(?:SELECT|INSERT|UPDATE|DELETE|REPLACE)\\b");
    DL_REGEX(leaves, "\\G(?:sql/(?:show_|change_db|prepare_sql|dealloc_sql)|sp/(?!stmt)|"
                     "com/(?:Ping|Prepare|Init DB|Close stmt|Reset stmt))");
    if (statement->error == DEADLOCK || (statement->error == 0 && matches(&ends, statement->kind)))
        return ENDS;
    if (statement->error == LOCK_WAIT_TIMEOUT) /* with innodb_rollback_on_timeout */
        return MAY_END;
    if (statement->error == 0 && matches(&begins, statement->kind))
        return BEGINS;
    if (dl_equal(statement->kind, DL_S("sql/set_option")))
        return effect_of_set(statement->text);
    /* The statements of a routine have events of their own. */
    if (matches(&works, statement->kind) || matches(&is_data, statement->text) ||
        dl_equal(statement->kind, DL_S("sql/call_procedure")))
        return WORKS;
    return matches(&leaves, statement->kind) ? LEAVES : MAY_END;
}

bool dl_is_worth_listing(const dl_event *statement)
{
    DL_REGEX(noise, "\\G(?:sql/(?:begin|xa_start)\\z|sp/(?!stmt)|com/(?!Execute))");
    return !matches(&noise, statement->kind);
}

/* Without transaction events, as on MySQL 5.7, only a BEGIN or a SET autocommit = 0 that is still
 * in the history shows that statements did not each commit by themselves. */
static dl_span span_by_statements(const dl_activity *activity, size_t position)
{
    dl_span span = {.partial = activity->full};
    bool manual = false;
    for (size_t i = 0; i < position; i++) {
        const dl_event *statement = &activity->statements.items[i];
        bool encloses = position < activity->statements.count &&
                        statement->end >= activity->statements.items[position].id;
        effect does = encloses ? WORKS : effect_of(statement);
        if (does == BEGINS) {
            span = (dl_span){true, false, i + 1};
        } else if (does == ENDS) {
            span = (dl_span){manual, false, i + 1};
        } else if (does == AUTOCOMMIT_OFF) {
            manual = true;
            span = span.known ? span : (dl_span){true, span.partial, i + 1};
        } else if (does == AUTOCOMMIT_ON || does == MAY_END) {
            manual = manual && does == MAY_END && !dl_starts(statement->kind, DL_S("sql/set_"));
            span = (dl_span){manual, does == MAY_END, i + 1};
        } else if (does == WORKS) {
            span.partial |= !span.known;
        } else if (span.first == i) {
            span.first++;
        }
    }
    return span;
}

/* A transaction starts within its first statement, which is therefore its parent. */
static dl_span span_of_event(const dl_activity *activity, size_t position, const dl_event *event)
{
    const dl_event *statements = activity->statements.items;
    int64_t start = event->parent != DL_UNKNOWN ? event->parent : event->id;
    dl_span span = {.known = true, .isolation = event->text};
    while (span.first < position && statements[span.first].id < start)
        span.first++;
    if (span.first == activity->statements.count)
        return span;
    /* The history drops statements in the order that they end, so those inside the first one can
     * be gone while it is still there. */
    const dl_event *first = &statements[span.first];
    bool may_have_inner = first->end > first->id + 1 && span.first == 0 && activity->full;
    span.partial = first->id > start || may_have_inner;
    return span;
}

dl_span dl_transaction_span(const dl_activity *activity, size_t position)
{
    dl_event at = {.id = INT64_MAX, .end = INT64_MAX};
    if (position < activity->statements.count)
        at = activity->statements.items[position];
    const dl_event *overlapping = NULL;
    DL_EACH (transaction, activity->transactions)
        if (transaction->id <= at.end && transaction->end >= at.id)
            overlapping = transaction;
    return overlapping ? span_of_event(activity, position, overlapping)
                       : span_by_statements(activity, position);
}
