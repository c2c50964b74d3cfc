#include "history/members.h"

#include "model/deadlock.h"

#define RARE true

#define AT(field) offsetof(dl_deadlock, field)
const dl_member dl_deadlock_members[] = {
    {"id", DL_AS_TEXT, AT(id)},
    {"fingerprint", DL_AS_TEXT, AT(fingerprint)},
    {"time", DL_AS_TIME, AT(time)},
    {"server", DL_AS_TEXT, AT(server), RARE},
    {"collected_at", DL_AS_TIME, AT(collected_at), RARE},
    {"missed", DL_AS_NUMBER, AT(missed), RARE},
    {"redacted", DL_AS_FLAG, AT(redacted), RARE},
    {"layout", DL_AS_LAYOUT, AT(layout)},
    {"mariadb", DL_AS_FLAG, AT(mariadb), RARE},
    {"closer_thread", DL_AS_NUMBER, AT(closer_thread), RARE},
    {"victim", DL_AS_NUMBER, AT(victim)},
    {"printed_victim", DL_AS_NUMBER, AT(printed_victim)},
    {"victim_reason", DL_AS_TEXT, AT(victim_reason)},
    {"missing", DL_AS_TEXTS, AT(missing), RARE},
    {"notes", DL_AS_TEXTS, AT(notes), RARE},
    {0},
};

const dl_member dl_source_members[] = {
    {"name", DL_AS_TEXT, AT(source.name)},
    {"line", DL_AS_NUMBER, AT(source.line)},
    {0},
};
#undef AT

#define AT(field) offsetof(dl_transaction, field)
const dl_member dl_transaction_members[] = {
    {"number", DL_AS_NUMBER, AT(number)},
    {"id", DL_AS_TEXT, AT(id)},
    {"thread_id", DL_AS_NUMBER, AT(thread_id)},
    {"query_id", DL_AS_NUMBER, AT(query_id)},
    {"user", DL_AS_TEXT, AT(user)},
    {"host", DL_AS_TEXT, AT(host)},
    {"ip", DL_AS_TEXT, AT(ip)},
    {"state", DL_AS_TEXT, AT(state)},
    {"operation", DL_AS_TEXT, AT(operation)},
    {"active_seconds", DL_AS_NUMBER, AT(active_seconds)},
    {"tables_in_use", DL_AS_NUMBER, AT(tables_in_use)},
    {"tables_locked", DL_AS_NUMBER, AT(tables_locked)},
    {"lock_structs", DL_AS_NUMBER, AT(lock_structs)},
    {"heap_size", DL_AS_NUMBER, AT(heap_size)},
    {"row_locks", DL_AS_NUMBER, AT(row_locks)},
    {"undo_entries", DL_AS_NUMBER, AT(undo_entries)},
    {"isolation", DL_AS_TEXT, AT(isolation), RARE},
    {"statement", DL_AS_TEXT, AT(statement)},
    {"statement_cut", DL_AS_FLAG, AT(statement_cut), RARE},
    {"normalised", DL_AS_TEXT, AT(normalised)},
    {"earlier_partial", DL_AS_FLAG, AT(earlier_partial), RARE},
    {0},
};
#undef AT

const dl_member dl_earlier_members[] = {
    {"statement", DL_AS_TEXT, offsetof(dl_earlier_statement, text)},
    {"error", DL_AS_NUMBER, offsetof(dl_earlier_statement, error)},
    {"took_lock", DL_AS_FLAG, offsetof(dl_earlier_statement, took_lock)},
    {0},
};

#define AT(field) offsetof(dl_lock, field)
const dl_member dl_lock_members[] = {
    {"schema", DL_AS_TEXT, AT(schema)},
    {"table", DL_AS_TEXT, AT(table)},
    {"partition", DL_AS_TEXT, AT(partition)},
    {"subpartition", DL_AS_TEXT, AT(subpartition), RARE},
    {"index", DL_AS_TEXT, AT(index)},
    {"mode", DL_AS_MODE, AT(mode)},
    {"scope", DL_AS_SCOPE, AT(scope)},
    {"inferred", DL_AS_FLAG, AT(inferred)},
    {"space", DL_AS_NUMBER, AT(space)},
    {"page", DL_AS_NUMBER, AT(page)},
    {0},
};
#undef AT

const dl_member dl_record_members[] = {
    {"heap_no", DL_AS_NUMBER, offsetof(dl_record, heap_no)},
    {"supremum", DL_AS_FLAG, offsetof(dl_record, supremum)},
    {"schema_mismatch", DL_AS_TEXT, offsetof(dl_record, mismatch), RARE},
    {0},
};

const dl_member dl_value_members[] = {
    {"column", DL_AS_TEXT, offsetof(dl_value, column)},
    {"value", DL_AS_TEXT, offsetof(dl_value, text)},
    {"guessed", DL_AS_FLAG, offsetof(dl_value, guessed)},
    {"cut", DL_AS_FLAG, offsetof(dl_value, cut), RARE},
    {"quoted", DL_AS_FLAG, offsetof(dl_value, quoted), RARE},
    {0},
};

const dl_member dl_edge_members[] = {
    {"queued", DL_AS_FLAG, offsetof(dl_edge, queued), RARE},
    {"inferred", DL_AS_FLAG, offsetof(dl_edge, inferred), RARE},
    {0},
};

const dl_member dl_diagnosis_members[] = {
    {"pattern", DL_AS_TEXT, offsetof(dl_diagnosis, pattern)},
    {"confidence", DL_AS_CONFIDENCE, offsetof(dl_diagnosis, confidence)},
    {"constraints", DL_AS_TEXTS, offsetof(dl_diagnosis, constraints), RARE},
    {"headline", DL_AS_TEXT, offsetof(dl_diagnosis, headline)},
    {"evidence", DL_AS_TEXTS, offsetof(dl_diagnosis, evidence)},
    {0},
};

const dl_member dl_remedy_members[] = {
    {"id", DL_AS_TEXT, offsetof(dl_remedy, id)},
    {"text", DL_AS_TEXT, offsetof(dl_remedy, text)},
    {"cost", DL_AS_TEXT, offsetof(dl_remedy, cost)},
    {"sql", DL_AS_TEXT, offsetof(dl_remedy, sql), RARE},
    {0},
};
