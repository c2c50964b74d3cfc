#include "graph/victim.h"

/* How the members weigh. `least` is DL_UNKNOWN unless every one of them does. */
typedef struct {
    int64_t least;
    size_t ties;                    /* how many weigh that little */
    const dl_transaction *lightest; /* the first of them */
} weighing;

static weighing weigh(const dl_deadlock *deadlock)
{
    weighing scale = {DL_UNKNOWN};
    DL_EACH (member, deadlock->transactions) {
        int64_t weight = dl_weight(member);
        if (weight == DL_UNKNOWN)
            return (weighing){DL_UNKNOWN};
        if (scale.lightest == NULL || weight < scale.least)
            scale = (weighing){weight, 0, member};
        scale.ties += weight == scale.least;
    }
    return deadlock->transactions.count > 1 ? scale : (weighing){DL_UNKNOWN};
}

static bool is_lightest(const dl_transaction *member, weighing scale)
{
    return member != NULL && scale.least != DL_UNKNOWN && dl_weight(member) == scale.least;
}

static const dl_transaction *numbered(const dl_deadlock *deadlock, int64_t number)
{
    DL_EACH (member, deadlock->transactions)
        if (member->number == number)
            return member;
    return NULL;
}

/* MariaDB searches from that member in runs that double in length, and starts to print where the
 * first run that is as long as the cycle ends. */
static const dl_transaction *search_start(const dl_deadlock *deadlock)
{
    size_t count = deadlock->transactions.count, steps = 2;
    while (steps < count)
        steps *= 2;
    return count > 1 ? &deadlock->transactions.items[(count - steps % count) % count] : NULL;
}

const dl_transaction *dl_closer(const dl_deadlock *deadlock)
{
    if (deadlock->layout == DL_LAYOUT_OLD)
        return numbered(deadlock, 2);
    if (deadlock->layout != DL_LAYOUT_MARIADB)
        return NULL;
    DL_EACH (member, deadlock->transactions)
        if (member->thread_id != DL_UNKNOWN && member->thread_id == deadlock->closer_thread)
            return member;
    return deadlock->closer_thread == DL_UNKNOWN ? search_start(deadlock) : NULL;
}

/* Weights say nothing when a lighter member may be missing from the text. */
static bool has_every_member(const dl_deadlock *deadlock)
{
    return deadlock->layout == DL_LAYOUT_OLD || deadlock->missing.count == 0 ||
           (deadlock->edges.count == deadlock->transactions.count &&
            !DL_LAST(deadlock->edges)->inferred);
}

static const dl_transaction *by_weight(const dl_deadlock *deadlock, weighing scale)
{
    if (scale.least == DL_UNKNOWN || !has_every_member(deadlock))
        return NULL;
    if (scale.ties == 1)
        return scale.lightest;
    const dl_transaction *last = dl_closer(deadlock);
    if (is_lightest(last, scale))
        return last;
    return deadlock->layout == DL_LAYOUT_MARIADB ? scale.lightest : NULL;
}

/* Many releases of MariaDB 10.6 and later print a number that is one too high, and 1 for the last
 * member. A report carries no version, so the weights choose between the two readings. */
static const dl_transaction *corrected(const dl_deadlock *deadlock, weighing scale)
{
    const dl_transaction *printed = numbered(deadlock, deadlock->printed_victim);
    if (printed == NULL || deadlock->layout != DL_LAYOUT_MARIADB)
        return printed;
    const dl_transaction *before =
        printed == deadlock->transactions.items ? DL_LAST(deadlock->transactions) : printed - 1;
    bool meant = is_lightest(before, scale) &&
                 (!is_lightest(printed, scale) || before == by_weight(deadlock, scale));
    return meant && has_every_member(deadlock) ? before : printed;
}

#define LIGHTEST "it had done the least work, counted in locks and changed rows"
#define TIED "no other had done less work, and a tie goes against the last to ask for a lock"
#define MISPRINTED "; this MariaDB release prints the wrong number"
#define UNPRINTED "; the report names no victim, so this is deduced"

static const char *reason(const dl_deadlock *deadlock, const dl_transaction *victim, weighing scale)
{
    bool tied = scale.ties > 1;
    if (victim == NULL || scale.least == DL_UNKNOWN)
        return NULL;
    if (!is_lightest(victim, scale))
        return "one that had done less work was spared, as happens when it has changed a "
               "non-transactional table or is replicating";
    if (deadlock->printed_victim == DL_UNKNOWN)
        return tied ? TIED UNPRINTED : LIGHTEST UNPRINTED;
    if (deadlock->printed_victim != victim->number)
        return tied ? TIED MISPRINTED : LIGHTEST MISPRINTED;
    return tied ? TIED : LIGHTEST;
}

void dl_find_victim(dl_deadlock *deadlock)
{
    if (deadlock->layout == DL_LAYOUT_TOO_DEEP && deadlock->transactions.count > 0) {
        deadlock->victim = deadlock->transactions.items[0].number;
        deadlock->victim_reason = DL_S("its request began the search that the server gave up");
        return;
    }
    weighing scale = weigh(deadlock);
    const dl_transaction *victim = deadlock->printed_victim == DL_UNKNOWN
                                       ? by_weight(deadlock, scale)
                                       : corrected(deadlock, scale);
    deadlock->victim = victim != NULL ? victim->number : deadlock->printed_victim;
    deadlock->victim_reason = dl_cstr(reason(deadlock, victim, scale));
}
