#include "group/identity.h"

#include "base/buf.h"
#include "sql/normalise.h"

#include <stdlib.h>

/* Baselines and histories store these hashes. Whatever changes one must change its version. */
enum { FINGERPRINT_VERSION = 1, ID_VERSION = 1 };
enum { STATEMENT_TAIL = 8 };

static uint64_t mix(uint64_t hash, uint64_t number)
{
    hash = (hash ^ number) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ (hash >> 32);
}

static dl_str hex(dl_arena *arena, uint64_t hash)
{
    dl_buf out = {arena, dl_alloc_uninitialised(arena, 17), .capacity = 17};
    dl_add_hex64(&out, hash);
    return dl_text(&out);
}

/* The copy that an ALTER TABLE fills has a new name each time. */
static dl_str lasting_name(dl_str table)
{
    return dl_starts(table, DL_S("#sql")) ? DL_S("#sql") : table;
}

static uint64_t member_kind(const dl_transaction *member)
{
    uint64_t hash = dl_hash(member->normalised, FINGERPRINT_VERSION);
    const dl_lock *lock = member->waits;
    if (lock == NULL)
        return hash;
    hash = dl_hash(lock->index, dl_hash(lasting_name(lock->table), hash));
    return dl_hash(dl_cstr(dl_mode_name(lock->mode)), hash);
}

static int by_value(const void *a, const void *b)
{
    uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

static uint64_t hash_of_set(uint64_t *items, size_t count)
{
    qsort(items, count, sizeof *items, by_value);
    uint64_t hash = FINGERPRINT_VERSION;
    for (size_t i = 0; i < count; i++)
        if (i == 0 || items[i] != items[i - 1])
            hash = mix(hash, items[i]);
    return hash;
}

/* The last few letters and digits, usually of a key. A client may have changed any other byte. */
static uint64_t statement_tail(dl_str statement)
{
    uint64_t tail = 0;
    for (size_t at = statement.size, taken = 0; at > 0 && taken < STATEMENT_TAIL; at--) {
        char c = statement.data[at - 1];
        if (dl_is_digit(c) || (uint8_t)((c | ' ') - 'a') < 26)
            tail |= (uint64_t)c << 8 * taken++;
    }
    return tail;
}

/* Only what the status and both forms of the error log print alike. The server prints each of them
 * separately, so even the seconds that a transaction has been active can differ. */
static uint64_t member_event(const dl_transaction *member, uint64_t kind)
{
    uint64_t hash = dl_hash(member->thread_handle, dl_hash(member->id, kind));
    hash = mix(mix(hash, (uint64_t)member->thread_id), (uint64_t)member->query_id);
    hash = mix(hash, statement_tail(member->statement));
    const dl_lock *lock = member->waits;
    if (lock == NULL)
        return hash;
    hash = mix(mix(hash, (uint64_t)lock->space), (uint64_t)lock->page);
    return lock->records.count > 0 ? mix(hash, (uint64_t)lock->records.items[0].heap_no) : hash;
}

/* A paste without query ids is told from others by whatever it does have. */
static uint64_t sparse_event(const dl_deadlock *deadlock)
{
    dl_time time = deadlock->time;
    uint64_t sum =
        time.known ? mix(mix(ID_VERSION, (uint64_t)time.clock), (uint64_t)time.micros) : 0;
    DL_EACH (member, deadlock->transactions) {
        uint64_t hash = dl_hash(member->statement, (uint64_t)member->active_seconds);
        hash = mix(mix(hash, (uint64_t)member->row_locks), (uint64_t)dl_weight(member));
        if (member->waits != NULL) {
            hash = dl_hash(member->waits->owner, dl_hash(member->waits->schema, hash));
            DL_EACH (record, member->waits->records)
                hash = dl_hash(dl_trim(record->dump), hash);
        }
        sum += hash;
    }
    return sum;
}

/* As they often do, where they meet on one row. */
static bool run_the_same(const dl_transaction *a, const dl_transaction *b)
{
    return a->statement.size > 0 && a->statement_cut == b->statement_cut &&
           dl_equal(a->statement, b->statement);
}

void dl_identify(dl_arena *arena, dl_deadlock *deadlock)
{
    size_t count = deadlock->transactions.count;
    uint64_t *kinds = dl_alloc_uninitialised(arena, count * sizeof *kinds);
    uint64_t event = 0; /* a sum, so that the order of members does not count */
    bool sparse = true;
    for (size_t i = 0; i < count; i++) {
        dl_transaction *member = &deadlock->transactions.items[i];
        member->normalised =
            i > 0 && run_the_same(member, member - 1)
                ? member[-1].normalised
                : dl_sql_normalise(arena, member->statement, member->statement_cut);
        kinds[i] = member_kind(member);
        event += member_event(member, kinds[i]);
        sparse &= member->query_id == DL_UNKNOWN;
    }
    deadlock->id = hex(arena, mix(ID_VERSION, event + (sparse ? sparse_event(deadlock) : 0)));
    deadlock->fingerprint = hex(arena, hash_of_set(kinds, count));
}
