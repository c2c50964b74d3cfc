#include "gather.h"

#include "model/conflict.h"
#include "model/wording.h"
#include "snippets.h"
#include "sql/lexer.h"

enum { EXCERPT_BYTES = 40, MOST_NAMED = 3 };

static dl_str label(dl_arena *arena, const dl_party *party)
{
    if (party == NULL)
        return DL_NULL;
    dl_buf out = {arena};
    dl_add_char(&out, '(');
    dl_add_int(&out, party->transaction->number);
    dl_add_char(&out, ')');
    return dl_text(&out);
}

static dl_str rows(dl_arena *arena, int64_t count)
{
    if (count < 2)
        return count == 1 ? DL_S("one row") : count == 0 ? DL_S("no row") : DL_NULL;
    dl_buf out = {arena};
    dl_add_int(&out, count);
    dl_add(&out, DL_S(" rows"));
    return dl_text(&out);
}

/* The first tokens of a statement, on one line, as code. A cut one ends after a word or value. */
static dl_str excerpt(dl_arena *arena, dl_str statement)
{
    dl_buf out = {arena};
    dl_add_char(&out, '`');
    const char *end = NULL;
    size_t whole = out.size;
    for (dl_sql_token token; (token = dl_sql_next_code(&statement)).kind != DL_SQL_END;) {
        if (out.size + token.text.size > EXCERPT_BYTES) {
            out.size = whole;
            dl_add(&out, DL_S("…"));
            break;
        }
        if (end != NULL && token.text.data > end)
            dl_add_char(&out, ' ');
        dl_add(&out, token.kind == DL_SQL_NAME ? dl_sql_unquote(arena, token) : token.text);
        end = statement.data;
        whole = token.kind != DL_SQL_SYMBOL ? out.size : whole;
    }
    dl_add_char(&out, '`');
    return end != NULL ? dl_text(&out) : DL_NULL;
}

void dl_turn_to(const dl_cycle *cycle, const dl_party *party, dl_facts *facts)
{
    facts->member = label(cycle->arena, party);
    facts->writes = rows(cycle->arena, dl_earlier_writes(cycle, party));
    facts->locked = rows(cycle->arena, party->transaction->row_locks);
    facts->earlier = party->took != NULL ? excerpt(cycle->arena, party->took->text) : DL_NULL;
}

static void add_separator(dl_buf *out, size_t at, size_t count, const char *last)
{
    if (at > 0)
        dl_add_cstr(out, at + 1 == count ? last : ", ");
}

static dl_str either(dl_arena *arena, dl_strs names)
{
    dl_buf out = {arena};
    size_t shown = dl_min(names.count, MOST_NAMED);
    for (size_t at = 0; at < shown; at++) {
        add_separator(&out, at, names.count, " or ");
        dl_add_prose(&out, "{table}", &(dl_facts){.table = names.items[at]});
    }
    if (names.count > shown)
        dl_add(&out, DL_S(" or another key"));
    return shown > 0 ? dl_text(&out) : DL_NULL;
}

/* The gap that comes with a row is beside the point, unless somebody wants to insert there. */
static void add_contested(dl_buf *out, const dl_lock *request)
{
    dl_lock lock = *request;
    if (lock.scope == DL_SCOPE_NEXT_KEY)
        lock.scope = DL_SCOPE_RECORD;
    dl_add_place(out, &lock, dl_wanted_record(request));
}

/* What a cycle of opposite orders is about: its rows, or else the tables that they are in. */
static dl_str places(const dl_cycle *cycle, bool tables)
{
    const dl_lock *distinct[MOST_NAMED + 1];
    size_t count = 0;
    DL_EACH (party, cycle->parties) {
        bool seen = party->request == NULL || count > MOST_NAMED;
        for (size_t at = 0; at < count && !seen; at++)
            seen = tables ? dl_same_table(distinct[at], party->request)
                          : party->request->records.count > 0 &&
                                dl_lock_covers(distinct[at], party->request);
        if (!seen)
            distinct[count++] = party->request;
    }
    dl_buf out = {cycle->arena};
    for (size_t at = 0; at < count; at++) {
        add_separator(&out, at, count, " and ");
        bool namesakes = dl_equal(distinct[at]->table, distinct[at == 0 ? count - 1 : 0]->table);
        if (at == MOST_NAMED)
            dl_add(&out, DL_S("more"));
        else if (!tables)
            add_contested(&out, distinct[at]);
        else
            dl_add_prose(&out, namesakes ? "{table} of {parent}" : "{table}",
                         &(dl_facts){.table = distinct[at]->table, .parent = distinct[at]->schema});
    }
    return count > 1 ? dl_text(&out) : DL_NULL;
}

static dl_str lock_name(dl_arena *arena, dl_str table, const dl_record *record)
{
    if (table.data == NULL)
        return DL_NULL;
    dl_buf out = {arena};
    dl_add(&out, table);
    dl_values key = record != NULL ? record->key : (dl_values){0};
    if (key.count == 0)
        dl_add(&out, DL_S(":<key>"));
    DL_EACH (value, key) {
        dl_add_char(&out, ':');
        dl_add(&out, value->text);
    }
    return dl_text(&out);
}

static void gather_relatives(const dl_cycle *cycle, const dl_finding *finding, dl_facts *facts)
{
    const dl_statement *culprit = dl_culprit(cycle, finding);
    dl_foreign_keys keys = dl_suspect_keys(cycle, finding);
    bool from_parent = (facts->traits & DL_FROM_PARENT) != 0;
    dl_str written = culprit != NULL ? culprit->target : DL_NULL;
    if (written.data == NULL && keys.count > 0) {
        written = from_parent ? keys.items[0]->parent_table : keys.items[0]->child_table;
        DL_EACH (key, keys)
            if (!dl_equal(written, from_parent ? (*key)->parent_table : (*key)->child_table))
                written = DL_NULL;
    }
    facts->parent = from_parent ? written : facts->table;
    facts->child = from_parent ? facts->table : written;
    if (from_parent)
        facts->key = lock_name(cycle->arena, written, NULL);
    facts->constraint = either(cycle->arena, cycle->deadlock->diagnosis.constraints);
    if ((facts->traits & DL_MOVED) == 0 && facts->child.data != NULL)
        facts->traits |= DL_INSERTED;
}

static void gather_row(const dl_cycle *cycle, const dl_lock *request, dl_facts *facts)
{
    dl_buf place = {cycle->arena};
    add_contested(&place, request);
    facts->place = dl_text(&place);
    bool row = request->scope != DL_SCOPE_INSERT_INTENTION && !dl_is_keyless(request) &&
               !cycle->deadlock->redacted;
    facts->key = lock_name(cycle->arena, request->table, row ? dl_wanted_record(request) : NULL);
}

static void gather_counter(const dl_cycle *cycle, dl_party *party, dl_facts *facts)
{
    const dl_statement *waiting = dl_statement_of(cycle, party);
    if (waiting->verb == DL_UPDATE && waiting->assignments.count > 0)
        facts->column = waiting->assignments.items[0].column;
}

static void gather_index(const dl_cycle *cycle, const dl_finding *finding, dl_facts *facts)
{
    const dl_statement *culprit = dl_culprit(cycle, finding);
    if (culprit == NULL || !dl_statement_names(culprit, facts->table))
        return;
    facts->columns =
        dl_index_columns(cycle, culprit, finding->lock, (facts->traits & DL_MERGE) != 0);
    facts->traits |= facts->columns.data == NULL ? DL_NO_NEW_INDEX : 0;
}

/* Facts that take a reading of a statement are gathered only for the patterns that use them. */
dl_facts dl_gather_facts(const dl_cycle *cycle, const dl_finding *finding)
{
    dl_facts facts = {dl_gather_traits(cycle, finding)};
    dl_party *party = finding->party;
    if (party == NULL)
        return facts;
    bool awaited = finding->lock == party->request, merge = (facts.traits & DL_MERGE) != 0;
    const dl_lock *request = awaited ? party->request : dl_contested(party);
    facts.table = finding->lock->table;
    facts.other = label(cycle->arena, awaited ? party->blocker : party->waiter);
    dl_turn_to(cycle, party, &facts);
    if (request != NULL)
        gather_row(cycle, request, &facts);
    if (finding->pattern < DL_INDEX_ORDER || merge)
        facts.statement = excerpt(cycle->arena, party->transaction->statement);
    if (finding->pattern >= DL_INDEX_ORDER)
        facts.places = places(cycle, finding->pattern == DL_TABLE_ORDER);
    if ((facts.traits & DL_UPGRADE) != 0)
        facts.where = dl_row_condition(cycle, party);
    if (finding->pattern == DL_FK_PARENT_UPGRADE)
        gather_counter(cycle, party, &facts);
    if (finding->pattern == DL_UNINDEXED_SCAN || merge)
        gather_index(cycle, finding, &facts);
    if (finding->origin.by == DL_BY_FOREIGN_KEY)
        gather_relatives(cycle, finding, &facts);
    return facts;
}
