#include "history/restore.h"

#include "history/members.h"
#include "sql/normalise.h"

typedef struct {
    dl_arena *arena;
    const char *fault; /* the first member that was wrong */
} restorer;

static bool expect(restorer *self, bool holds, const char *name)
{
    if (!holds && self->fault == NULL)
        self->fault = name;
    return holds;
}

/* The member, if it is there and not null. Any type but `types` is a fault. */
static cJSON *take(restorer *self, cJSON *object, const char *name, int types)
{
    cJSON *member = dl_json_take(object, name);
    if (member == NULL || (member->type & cJSON_NULL) != 0)
        return NULL;
    return expect(self, (member->type & types) != 0, name) ? member : NULL;
}

/* The first item of an array that must hold only `types`. */
static cJSON *first_item(restorer *self, const cJSON *array, int types)
{
    const cJSON *item;
    cJSON_ArrayForEach (item, array)
        if (!expect(self, (item->type & types) != 0, array->string))
            return NULL;
    return array ? array->child : NULL;
}

#define EACH_ITEM(item, self, object, name, types)                                                 \
    for (cJSON * (item) = first_item(self, take(self, object, name, cJSON_Array), types);          \
         (item) != NULL; (item) = (item)->next)

static dl_str take_text(restorer *self, cJSON *object, const char *name)
{
    const cJSON *member = take(self, object, name, cJSON_String);
    return member ? dl_cstr(member->valuestring) : DL_NULL;
}

static int64_t take_number(restorer *self, cJSON *object, const char *name)
{
    const cJSON *member = take(self, object, name, cJSON_Number);
    if (member == NULL ||
        !expect(self, member->valuedouble >= 0 && member->valuedouble <= 1e18, name))
        return DL_UNKNOWN;
    return (int64_t)member->valuedouble;
}

static bool take_flag(restorer *self, cJSON *object, const char *name)
{
    return cJSON_IsTrue(take(self, object, name, cJSON_True | cJSON_False));
}

/* Gives whether the word was one of those that the type has. */
static bool restore_word(dl_member_type type, dl_str word, void *value)
{
    size_t used = 0;
    switch (type) {
    case DL_AS_TIME:
        return (*(dl_time *)value = dl_time_parse(word, &used)).known && used == word.size;
    case DL_AS_MODE:
        return (*(dl_mode *)value = dl_mode_named(word)) != DL_MODE_UNKNOWN;
    case DL_AS_SCOPE:
        return (*(dl_scope *)value = dl_scope_named(word)) != DL_SCOPE_UNKNOWN;
    case DL_AS_LAYOUT:
        return (*(dl_layout *)value = dl_layout_named(word)) != DL_LAYOUT_UNKNOWN;
    default:
        *(dl_confidence *)value = dl_confidence_named(word);
        return dl_equal(word, dl_cstr(dl_confidence_name(*(dl_confidence *)value)));
    }
}

static void restore_member(restorer *self, cJSON *object, const dl_member *member, void *value)
{
    const char *name = member->name;
    if (member->type == DL_AS_TEXT) {
        *(dl_str *)value = take_text(self, object, name);
    } else if (member->type == DL_AS_NUMBER) {
        *(int64_t *)value = take_number(self, object, name);
    } else if (member->type == DL_AS_FLAG) {
        *(bool *)value = take_flag(self, object, name);
    } else if (member->type == DL_AS_TEXTS) {
        EACH_ITEM (item, self, object, name, cJSON_String)
            *DL_PUSH(self->arena, *(dl_strs *)value) = dl_cstr(item->valuestring);
    } else {
        dl_str word = take_text(self, object, name);
        expect(self, word.data == NULL || restore_word(member->type, word, value), name);
    }
}

static void fill(restorer *self, cJSON *object, const dl_member *members, void *model)
{
    for (const dl_member *member = members; member->name != NULL; member++)
        restore_member(self, object, member, (char *)model + member->offset);
}

static void restore_record(restorer *self, cJSON *object, dl_record *record)
{
    *record = (dl_record){.field_count = DL_UNKNOWN, .decoded = true};
    fill(self, object, dl_record_members, record);
    record->info_bits = take_flag(self, object, "delete_marked") ? DL_INFO_DELETE_MARKED : 0;
    EACH_ITEM (value, self, object, "key", cJSON_Object)
        fill(self, value, dl_value_members, DL_PUSH(self->arena, record->key));
    EACH_ITEM (value, self, object, "row", cJSON_Object)
        fill(self, value, dl_value_members, DL_PUSH(self->arena, record->row));
}

static void restore_lock(restorer *self, cJSON *object, dl_str owner, dl_lock *lock)
{
    lock->owner = owner;
    fill(self, object, dl_lock_members, lock);
    EACH_ITEM (record, self, object, "records", cJSON_Object)
        restore_record(self, record, DL_PUSH(self->arena, lock->records));
}

static void restore_transaction(restorer *self, cJSON *object, dl_transaction *transaction)
{
    dl_arena *arena = self->arena;
    *transaction = dl_blank_transaction();
    fill(self, object, dl_transaction_members, transaction);
    if (transaction->normalised.data == NULL)
        transaction->normalised =
            dl_sql_normalise(arena, transaction->statement, transaction->statement_cut);
    const cJSON *earlier = take(self, object, "earlier_statements", cJSON_Array);
    transaction->earlier_known = earlier != NULL;
    for (cJSON *item = first_item(self, earlier, cJSON_Object); item != NULL; item = item->next)
        fill(self, item, dl_earlier_members, DL_PUSH(arena, transaction->earlier));
    EACH_ITEM (lock, self, object, "holds", cJSON_Object)
        restore_lock(self, lock, transaction->id, DL_PUSH(arena, transaction->holds));
    cJSON *waits = take(self, object, "waits", cJSON_Object);
    if (waits != NULL) {
        transaction->waits = DL_NEW(arena, dl_lock);
        transaction->waits->waiting = true;
        restore_lock(self, waits, transaction->id, transaction->waits);
    }
    EACH_ITEM (lock, self, object, "bystanders", cJSON_Object)
        restore_lock(self, lock, take_text(self, lock, "transaction"),
                     DL_PUSH(arena, transaction->printed));
}

static size_t take_position(restorer *self, cJSON *object, const char *name,
                            const dl_deadlock *deadlock)
{
    int64_t number = take_number(self, object, name);
    size_t count = deadlock->transactions.count;
    for (size_t tried = 0; tried < count; tried++) {
        size_t position = ((size_t)number - 1 + tried) % count;
        if (number != DL_UNKNOWN && deadlock->transactions.items[position].number == number)
            return position;
    }
    expect(self, false, name);
    return 0;
}

static void restore_edge(restorer *self, cJSON *object, const dl_deadlock *deadlock, dl_edge *edge)
{
    edge->waiter = take_position(self, object, "waiter", deadlock);
    edge->blocker = take_position(self, object, "blocker", deadlock);
    const dl_transaction *blocker = &deadlock->transactions.items[edge->blocker];
    int64_t hold = take_number(self, object, "hold");
    fill(self, object, dl_edge_members, edge);
    if (hold != DL_UNKNOWN && expect(self, (size_t)hold < blocker->holds.count, "hold"))
        edge->blocking = &blocker->holds.items[hold];
    else if (edge->queued)
        edge->blocking = blocker->waits;
}

static void restore_diagnosis(restorer *self, cJSON *object, dl_diagnosis *diagnosis)
{
    fill(self, object, dl_diagnosis_members, diagnosis);
    expect(self, diagnosis->pattern.size > 0, "pattern");
    EACH_ITEM (pattern, self, object, "alternatives", cJSON_String)
        DL_PUSH(self->arena, diagnosis->alternatives)->pattern = dl_cstr(pattern->valuestring);
    size_t position = 0;
    EACH_ITEM (tell, self, object, "tells", cJSON_String | cJSON_NULL)
        if (position < diagnosis->alternatives.count)
            diagnosis->alternatives.items[position++].tell = dl_cstr(tell->valuestring);
    EACH_ITEM (remedy, self, object, "remedies", cJSON_Object)
        fill(self, remedy, dl_remedy_members, DL_PUSH(self->arena, diagnosis->remedies));
}

const char *dl_restore_deadlock(dl_arena *arena, cJSON *object, dl_deadlock *deadlock)
{
    restorer *self = &(restorer){arena};
    *deadlock = dl_blank_deadlock();
    deadlock->stored = true;
    fill(self, object, dl_deadlock_members, deadlock);
    expect(self, deadlock->id.size > 0, "id");
    expect(self, deadlock->fingerprint.size > 0, "fingerprint");
    fill(self, take(self, object, "source", cJSON_Object), dl_source_members, deadlock);
    if (cJSON_IsFalse(dl_json_take(object, "complete")) && deadlock->missing.count == 0)
        *DL_PUSH(arena, deadlock->missing) = DL_S("part of the report");
    EACH_ITEM (transaction, self, object, "transactions", cJSON_Object)
        restore_transaction(self, transaction, DL_PUSH(arena, deadlock->transactions));
    if (!expect(self, deadlock->transactions.count > 0, "transactions"))
        return self->fault;
    EACH_ITEM (edge, self, object, "edges", cJSON_Object)
        restore_edge(self, edge, deadlock, DL_PUSH(arena, deadlock->edges));
    restore_diagnosis(self, take(self, object, "diagnosis", cJSON_Object), &deadlock->diagnosis);
    return self->fault;
}
