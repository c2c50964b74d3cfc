#include "history/history.h"
#include "history/members.h"

#include <stdalign.h>

enum { RECENT = 4 };

/* What one member holds is usually what another wants, to the letter or but for its mode.
 * What they share is printed once. */
typedef struct {
    dl_arena *arena;
    struct printed {
        const dl_lock *lock;
        const char *json, *records;
    } recent[RECENT];
    size_t count;
} writer;

static bool is_blank(dl_member_type type, const void *value)
{
    switch (type) {
    case DL_AS_TEXT:
        return ((const dl_str *)value)->data == NULL;
    case DL_AS_TEXTS:
        return ((const dl_strs *)value)->count == 0;
    case DL_AS_NUMBER:
        return *(const int64_t *)value == DL_UNKNOWN;
    case DL_AS_FLAG:
        return !*(const bool *)value;
    case DL_AS_TIME:
        return !((const dl_time *)value)->known;
    default:
        return false;
    }
}

static void add_member(dl_arena *arena, cJSON *object, const dl_member *member, const void *value)
{
    const char *name = member->name;
    switch (member->type) {
    case DL_AS_TEXT:
        dl_json_add_text(object, name, *(const dl_str *)value);
        break;
    case DL_AS_TEXTS:
        dl_json_add_texts(object, name, *(const dl_strs *)value);
        break;
    case DL_AS_NUMBER:
        dl_json_add_int(object, name, *(const int64_t *)value);
        break;
    case DL_AS_FLAG:
        dl_json_add_bool(object, name, *(const bool *)value);
        break;
    case DL_AS_TIME:
        dl_json_add_text(object, name, dl_time_text(arena, *(const dl_time *)value));
        break;
    case DL_AS_MODE:
        dl_json_add_word(object, name, dl_mode_name(*(const dl_mode *)value));
        break;
    case DL_AS_SCOPE:
        dl_json_add_word(object, name, dl_scope_name(*(const dl_scope *)value));
        break;
    case DL_AS_LAYOUT:
        dl_json_add_word(object, name, dl_layout_name(*(const dl_layout *)value));
        break;
    case DL_AS_CONFIDENCE:
        dl_json_add_word(object, name, dl_confidence_name(*(const dl_confidence *)value));
        break;
    }
}

/* Most members take fewer instructions than a call does. */
__attribute__((flatten, noinline)) static cJSON *fill(dl_arena *arena, cJSON *object,
                                                      const dl_member *members, const void *model)
{
    for (const dl_member *member = members; member->name != NULL; member++) {
        const void *value = (const char *)model + member->offset;
        if (!member->rare || !is_blank(member->type, value))
            add_member(arena, object, member, value);
    }
    return object;
}

static cJSON *add_object(dl_arena *arena, cJSON *parent, const char *name, const dl_member *members,
                         const void *model)
{
    return fill(arena, dl_json_add_object(parent, name), members, model);
}

static void add_values(dl_arena *arena, cJSON *parent, const char *name, dl_values values)
{
    cJSON *array = dl_json_add_array(parent, name);
    DL_EACH (value, values)
        add_object(arena, array, NULL, dl_value_members, value);
}

static void add_record(dl_arena *arena, cJSON *records, const dl_record *record)
{
    cJSON *object = add_object(arena, records, NULL, dl_record_members, record);
    if (dl_record_delete_marked(record))
        dl_json_add_bool(object, "delete_marked", true);
    if (record->key.count > 0)
        add_values(arena, object, "key", record->key);
    else
        dl_json_add_null(object, "key");
    if (record->row.count > 0)
        add_values(arena, object, "row", record->row);
}

/* For a table with no lists or times. */
static bool same_members(const dl_member *members, const void *left, const void *right)
{
    bool same = true;
    for (const dl_member *member = members; same && member->name != NULL; member++) {
        const void *a = (const char *)left + member->offset;
        const void *b = (const char *)right + member->offset;
        if (member->type == DL_AS_TEXT)
            same = is_blank(DL_AS_TEXT, a) == is_blank(DL_AS_TEXT, b) &&
                   dl_equal(*(const dl_str *)a, *(const dl_str *)b);
        else if (member->type == DL_AS_NUMBER)
            same = *(const int64_t *)a == *(const int64_t *)b;
        else if (member->type == DL_AS_FLAG)
            same = *(const bool *)a == *(const bool *)b;
        else
            same = memcmp(a, b, sizeof(dl_mode)) == 0;
    }
    return same;
}

static bool same_values(dl_values a, dl_values b)
{
    bool same = a.count == b.count;
    for (size_t i = 0; same && i < a.count; i++)
        same = same_members(dl_value_members, &a.items[i], &b.items[i]);
    return same;
}

static bool same_record(const dl_record *a, const dl_record *b)
{
    return same_members(dl_record_members, a, b) &&
           dl_record_delete_marked(a) == dl_record_delete_marked(b) &&
           same_values(a->key, b->key) && same_values(a->row, b->row);
}

static cJSON *fill_records(dl_arena *arena, cJSON *records, const dl_lock *lock)
{
    DL_EACH (record, lock->records)
        add_record(arena, records, record);
    return records;
}

static cJSON *fill_lock(dl_arena *arena, cJSON *object, const dl_lock *lock)
{
    fill_records(arena, dl_json_add_array(fill(arena, object, dl_lock_members, lock), "records"),
                 lock);
    return object;
}

static const char *printed_lock(writer *self, const dl_lock *lock)
{
    dl_arena *arena = self->arena;
    const char *records = NULL;
    for (size_t i = 0; i < dl_min(self->count, RECENT); i++) {
        const struct printed *other = &self->recent[i];
        if (other->records != records &&
            !same_record(other->lock->records.items, lock->records.items))
            continue;
        records = other->records;
        if (other->lock->mode == lock->mode &&
            other->lock->scope == lock->scope && /* the usual differences */
            same_members(dl_lock_members, other->lock, lock))
            return other->json;
    }
    if (records == NULL)
        records = dl_json_part(fill_records(arena, dl_json_new_array(arena), lock));
    cJSON *object = fill(arena, dl_json_new_object(arena), dl_lock_members, lock);
    dl_json_add_part(object, "records", records);
    const char *json = dl_json_part(object);
    self->recent[self->count++ % RECENT] = (struct printed){lock, json, records};
    return json;
}

static void add_lock(writer *self, cJSON *parent, const char *name, const dl_lock *lock)
{
    if (lock->records.count == 1)
        dl_json_add_part(parent, name, printed_lock(self, lock));
    else
        fill_lock(self->arena, dl_json_add_object(parent, name), lock);
}

/* MariaDB prints "trx id 0" on the locks of a transaction that has written nothing. The search
 * starts after `waiter`, because the next member is nearly always the owner. */
static bool is_member(const dl_deadlock *deadlock, const dl_transaction *waiter, dl_str id)
{
    const dl_transaction *member = waiter;
    do {
        member =
            member == DL_LAST(deadlock->transactions) ? deadlock->transactions.items : member + 1;
        if (dl_equal(member->id, id) || (member->waits && dl_equal(member->waits->owner, id)))
            return true;
    } while (member != waiter);
    return false;
}

/* The other printed locks are already there, as some member's `holds` or `waits`. */
static void add_bystanders(writer *self, cJSON *object, const dl_deadlock *deadlock,
                           const dl_transaction *transaction)
{
    cJSON *array = NULL;
    DL_EACH (lock, transaction->printed) {
        if (deadlock->layout != DL_LAYOUT_MARIADB || is_member(deadlock, transaction, lock->owner))
            continue;
        array = array ? array : dl_json_add_array(object, "bystanders");
        dl_json_add_text(fill_lock(self->arena, dl_json_add_object(array, NULL), lock),
                         "transaction", lock->owner);
    }
}

static void add_transaction(writer *self, cJSON *transactions, const dl_deadlock *deadlock,
                            const dl_transaction *transaction)
{
    dl_arena *arena = self->arena;
    cJSON *object = add_object(arena, transactions, NULL, dl_transaction_members, transaction);
    if (transaction->earlier_known) {
        cJSON *statements = dl_json_add_array(object, "earlier_statements");
        DL_EACH (earlier, transaction->earlier)
            add_object(arena, statements, NULL, dl_earlier_members, earlier);
    } else {
        dl_json_add_null(object, "earlier_statements");
    }
    cJSON *holds = dl_json_add_array(object, "holds");
    DL_EACH (lock, transaction->holds)
        add_lock(self, holds, NULL, lock);
    if (transaction->waits != NULL)
        add_lock(self, object, "waits", transaction->waits);
    else
        dl_json_add_null(object, "waits");
    add_bystanders(self, object, deadlock, transaction);
}

static void add_edge(dl_arena *arena, cJSON *edges, const dl_deadlock *deadlock,
                     const dl_edge *edge)
{
    const dl_transaction *blocker = &deadlock->transactions.items[edge->blocker];
    cJSON *object = dl_json_add_object(edges, NULL);
    dl_json_add_int(object, "waiter", deadlock->transactions.items[edge->waiter].number);
    dl_json_add_int(object, "blocker", blocker->number);
    DL_EACH (lock, blocker->holds)
        if (lock == edge->blocking)
            dl_json_add_int(object, "hold", lock - blocker->holds.items);
    fill(arena, object, dl_edge_members, edge);
}

/* A constant is printed once in each thread. NULL for any other remedy. */
static const char *printed_remedy(dl_arena *arena, const dl_remedy *remedy)
{
    static _Thread_local struct {
        const void *constant;
        char json[512];
    } printed[32];
    for (size_t i = 0; remedy->constant != NULL && i < DL_COUNT(printed); i++) {
        if (printed[i].constant == NULL) {
            dl_str json = dl_cstr(
                dl_json_part(fill(arena, dl_json_new_object(arena), dl_remedy_members, remedy)));
            if (json.size >= sizeof printed[i].json)
                return json.data;
            memcpy(printed[i].json, json.data, json.size);
            printed[i].constant = remedy->constant;
        }
        if (printed[i].constant == remedy->constant)
            return printed[i].json;
    }
    return NULL;
}

static void add_remedy(dl_arena *arena, cJSON *remedies, const dl_remedy *remedy)
{
    const char *json = printed_remedy(arena, remedy);
    if (json != NULL)
        dl_json_add_part(remedies, NULL, json);
    else
        add_object(arena, remedies, NULL, dl_remedy_members, remedy);
}

static void add_diagnosis(dl_arena *arena, cJSON *parent, const dl_diagnosis *diagnosis)
{
    cJSON *object = add_object(arena, parent, "diagnosis", dl_diagnosis_members, diagnosis);
    cJSON *patterns = dl_json_add_array(object, "alternatives");
    cJSON *tells = diagnosis->alternatives.count > 0 ? dl_json_add_array(object, "tells") : NULL;
    DL_EACH (alternative, diagnosis->alternatives) {
        dl_json_add_text(patterns, NULL, alternative->pattern);
        dl_json_add_text(tells, NULL, alternative->tell);
    }
    cJSON *remedies = dl_json_add_array(object, "remedies");
    DL_EACH (remedy, diagnosis->remedies)
        add_remedy(arena, remedies, remedy);
}

static cJSON *tree_of(dl_arena *arena, const dl_deadlock *deadlock)
{
    cJSON *object = dl_json_new_object(arena);
    dl_json_add_int(object, "format_version", DL_FORMAT_VERSION);
    fill(arena, object, dl_deadlock_members, deadlock);
    if (deadlock->collected_at.known && deadlock->missed == DL_UNKNOWN)
        dl_json_add_null(object, "missed");
    add_object(arena, object, "source", dl_source_members, deadlock);
    dl_json_add_bool(object, "complete", deadlock->missing.count == 0);
    writer self = {arena};
    cJSON *transactions = dl_json_add_array(object, "transactions");
    DL_EACH (transaction, deadlock->transactions)
        add_transaction(&self, transactions, deadlock, transaction);
    cJSON *edges = dl_json_add_array(object, "edges");
    DL_EACH (edge, deadlock->edges)
        add_edge(arena, edges, deadlock, edge);
    add_diagnosis(arena, object, &deadlock->diagnosis);
    return object;
}

/* A tree is five times the size of its text. On the stack, every one reuses the same warm bytes. */
void dl_add_deadlock_json(dl_buf *out, const dl_deadlock *deadlock)
{
    alignas(max_align_t) char room[48 * 1024];
    dl_arena scratch = {.next = room, .end = room + sizeof room};
    dl_json_print(out, tree_of(&scratch, deadlock), false);
    dl_arena_free(&scratch);
}
