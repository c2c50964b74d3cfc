#include "pipeline/filter.h"

static bool is_among(dl_strs wanted, dl_str name)
{
    DL_EACH (one, wanted)
        if (name.data != NULL && dl_equal_fold(*one, name))
            return true;
    return wanted.count == 0;
}

/* `wanted` is "table" or "database.table". */
static bool names_table(dl_str wanted, const dl_lock *lock)
{
    size_t dot = lock->schema.size;
    return dl_equal_fold(wanted, lock->table) ||
           (wanted.size > dot && wanted.data[dot] == '.' &&
            dl_equal_fold(dl_slice(wanted, 0, dot), lock->schema) &&
            dl_equal_fold(dl_after(wanted, dot + 1), lock->table));
}

static bool is_wanted_lock(const dl_filter *filter, const dl_lock *lock)
{
    bool table = filter->tables.count == 0;
    DL_EACH (wanted, filter->tables)
        table = table || names_table(*wanted, lock);
    return table && is_among(filter->databases, lock->schema);
}

static bool has_wanted_lock(const dl_filter *filter, const dl_deadlock *deadlock)
{
    if (filter->tables.count == 0 && filter->databases.count == 0)
        return true;
    DL_EACH (transaction, deadlock->transactions) {
        if (transaction->waits != NULL && is_wanted_lock(filter, transaction->waits))
            return true;
        DL_EACH (lock, transaction->holds)
            if (is_wanted_lock(filter, lock))
                return true;
    }
    return false;
}

static bool has_wanted_user(const dl_filter *filter, const dl_deadlock *deadlock)
{
    DL_EACH (user, filter->users)
        DL_EACH (transaction, deadlock->transactions)
            if (dl_equal(*user, transaction->user))
                return true;
    return filter->users.count == 0 || deadlock->redacted;
}

static bool has_wanted_fingerprint(const dl_filter *filter, const dl_deadlock *deadlock)
{
    DL_EACH (start, filter->fingerprints)
        if (dl_starts(deadlock->fingerprint, *start))
            return true;
    return filter->fingerprints.count == 0;
}

/* Instants are compared where both have a zone, and otherwise the clocks as they were written. */
static int64_t micros_after(dl_time time, dl_time limit)
{
    int64_t seconds = time.zoned && limit.zoned ? dl_time_seconds(time) - dl_time_seconds(limit)
                                                : time.clock - limit.clock;
    bool fine = time.micros != DL_UNKNOWN && limit.micros != DL_UNKNOWN;
    return seconds * 1000000 + (fine ? time.micros - limit.micros : 0);
}

static bool is_in_time(const dl_filter *filter, dl_time time)
{
    return !time.known || ((!filter->since.known || micros_after(time, filter->since) >= 0) &&
                           (!filter->until.known || micros_after(time, filter->until) <= 0));
}

bool dl_filter_keeps(const dl_filter *filter, const dl_deadlock *deadlock)
{
    return is_in_time(filter, deadlock->time) && has_wanted_lock(filter, deadlock) &&
           has_wanted_user(filter, deadlock) && has_wanted_fingerprint(filter, deadlock) &&
           is_among(filter->patterns, deadlock->diagnosis.pattern);
}

bool dl_filter_is_backwards(const dl_filter *filter)
{
    return filter->since.known && filter->until.known &&
           micros_after(filter->since, filter->until) > 0;
}
