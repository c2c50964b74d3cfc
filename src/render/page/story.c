#include "render/page/story.h"

#include "classify/classify.h"
#include "graph/victim.h"
#include "model/wording.h"
#include "render/deadlock/notes.h"
#include "render/phrases.h"

#include <stdlib.h>

static const dl_transaction *member_at(const dl_deadlock *deadlock, size_t position)
{
    return &deadlock->transactions.items[position];
}

/* The lock by which the member blocks another, as a sentence; DL_NULL where it only queues. */
static dl_str lock_taken(dl_arena *arena, const dl_deadlock *deadlock, const dl_transaction *member)
{
    DL_EACH (edge, deadlock->edges) {
        const dl_lock *request = member_at(deadlock, edge->waiter)->waits;
        if (member_at(deadlock, edge->blocker) == member && edge->blocking && !edge->queued)
            return dl_format(
                arena, "Takes %s on %.*s.%s", dl_lock_words(edge->blocking),
                DL_F(dl_place_of(arena, edge->blocking, request ? request : edge->blocking)),
                edge->blocking->inferred ? " The report does not print this lock." : "");
    }
    return DL_NULL;
}

static void add_steps_before(dl_arena *arena, dl_story *story, const dl_deadlock *deadlock,
                             size_t lane)
{
    const dl_transaction *member = story->members.items[lane];
    dl_str taken = lock_taken(arena, deadlock, member);
    DL_EACH (earlier, member->earlier) {
        dl_step step = {DL_STEP_BEFORE, member, lane, earlier->text};
        if (earlier->took_lock && taken.data != NULL) {
            step.prose = taken;
            taken = DL_NULL;
        } else if (earlier->error > 0) {
            step.prose = dl_format(arena, "Fails with error %lld.", (long long)earlier->error);
        } else if (earlier->text.data == NULL) {
            step.prose = DL_S("Runs a statement whose text the server did not keep.");
        }
        *DL_PUSH(arena, story->steps) = step;
    }
    if (taken.data != NULL)
        *DL_PUSH(arena, story->steps) =
            (dl_step){DL_STEP_BEFORE, member, lane, .prose = taken, .inferred = true};
}

static const dl_edge *edge_from(const dl_deadlock *deadlock, const dl_transaction *member)
{
    DL_EACH (edge, deadlock->edges)
        if (member_at(deadlock, edge->waiter) == member)
            return edge;
    return NULL;
}

static dl_str wait_of(dl_arena *arena, const dl_deadlock *deadlock, const dl_transaction *member)
{
    dl_buf out = {arena};
    const dl_lock *lock = member->waits;
    if (lock == NULL)
        dl_add_cstr(&out, "Waits for a lock that the report does not show");
    else
        dl_add_format(&out, "Waits for %s %s %.*s", dl_lock_words(lock),
                      lock->scope == DL_SCOPE_INSERT_INTENTION ? "in" : "on",
                      DL_F(dl_place_of(arena, lock, lock)));
    const dl_edge *edge = edge_from(deadlock, member);
    if (edge != NULL)
        dl_add_format(&out, ", %s %s", edge->queued ? "queued behind" : "blocked by",
                      dl_member_name(arena, member_at(deadlock, edge->blocker)).data);
    dl_add_cstr(&out, member->statement_cut ? ". The report cuts this statement short." : ".");
    return dl_text(&out);
}

typedef struct {
    size_t lane;
    int64_t order[4];
} turn;

static int by_order(const void *left, const void *right)
{
    const turn *a = left, *b = right;
    for (size_t i = 0; i < DL_COUNT(a->order); i++)
        if (a->order[i] != b->order[i])
            return a->order[i] < b->order[i] ? -1 : 1;
    return (a->lane > b->lane) - (a->lane < b->lane);
}

/* How many requests stand before the member's own, one behind the other. */
static int64_t queue_depth(const dl_deadlock *deadlock, const dl_transaction *member, size_t most)
{
    size_t depth = 0;
    for (const dl_edge *edge; depth < most && (edge = edge_from(deadlock, member)) && edge->queued;
         depth++)
        member = member_at(deadlock, edge->blocker);
    return (int64_t)depth;
}

static bool lost_a_tie(const dl_deadlock *deadlock, const dl_transaction *member)
{
    if (member->number != deadlock->victim || dl_weight(member) == DL_UNKNOWN)
        return false;
    DL_EACH (other, deadlock->transactions)
        if (other != member && dl_weight(other) == dl_weight(member))
            return true;
    return false;
}

/* The wait that closed the cycle is last, a request follows those it queues behind, and a tie goes
 * against the last to ask. Beyond that only the order in which the statements began is known. */
static void add_waits(dl_arena *arena, dl_story *story, const dl_deadlock *deadlock)
{
    size_t count = story->members.count;
    turn *turns = dl_alloc(arena, count * sizeof *turns);
    for (size_t lane = 0; lane < count; lane++) {
        const dl_transaction *member = story->members.items[lane];
        turns[lane] = (turn){lane,
                             {member == dl_closer(deadlock), queue_depth(deadlock, member, count),
                              lost_a_tie(deadlock, member), member->query_id}};
    }
    qsort(turns, count, sizeof *turns, by_order);
    for (size_t i = 0; i < count; i++) {
        const dl_transaction *member = story->members.items[turns[i].lane];
        *DL_PUSH(arena, story->steps) =
            (dl_step){DL_STEP_WAITS, member, turns[i].lane, member->statement,
                      wait_of(arena, deadlock, member)};
    }
}

static dl_str caption_of(dl_arena *arena, const dl_story *story, const dl_deadlock *deadlock)
{
    bool inferred = false;
    DL_EACH (step, story->steps)
        inferred |= step->inferred;
    bool certain =
        story->members.count < 2 || (story->members.count == 2 && dl_closer(deadlock) != NULL);
    return dl_trim(dl_format(
        arena, "%s%s%s",
        story->members.count < deadlock->transactions.count
            ? "Only the transactions in the graph are shown. "
            : "",
        inferred ? "A step is inferred where a lock must have been taken, but the report does not "
                   "say by which statement: an earlier one, or the one that waits. "
                 : "",
        certain ? "" : "The order of the waits is inferred."));
}

dl_story dl_story_of(dl_arena *arena, const dl_deadlock *deadlock)
{
    dl_story story = {0};
    dl_ring ring = dl_ring_of(arena, deadlock, true);
    DL_EACH (node, ring)
        if (node->member != NULL)
            *DL_PUSH(arena, story.members) = node->member;
    for (size_t lane = 0; lane < story.members.count; lane++)
        add_steps_before(arena, &story, deadlock, lane);
    add_waits(arena, &story, deadlock);
    for (size_t lane = 0; lane < story.members.count; lane++)
        if (story.members.items[lane]->number == deadlock->victim)
            *DL_PUSH(arena, story.steps) =
                (dl_step){DL_STEP_ROLLED_BACK, story.members.items[lane], lane,
                          .prose = dl_format(arena, "Is rolled back%s%.*s.",
                                             deadlock->victim_reason.size > 0 ? ": " : "",
                                             DL_F(deadlock->victim_reason))};
    story.caption = caption_of(arena, &story, deadlock);
    return story;
}

static void add_detail(dl_buf *out, const char *before, dl_str text)
{
    if (text.size > 0)
        dl_add_format(out, "%s%s%.*s", out->size > 0 ? ", " : "", before, DL_F(text));
}

dl_str dl_member_details(dl_arena *arena, const dl_transaction *member)
{
    dl_buf out = {arena};
    dl_str host = member->host.size > 0 ? member->host : member->ip;
    dl_str account = dl_format(arena, "%.*s%s%.*s", DL_F(member->user),
                               member->user.size > 0 && host.size > 0 ? "@" : "", DL_F(host));
    if (member->thread_id != DL_UNKNOWN)
        dl_add_format(&out, "thread %lld", (long long)member->thread_id);
    add_detail(&out, "", dl_code(arena, account));
    if (member->active_seconds > 0)
        add_detail(&out, "active ", dl_counted(arena, member->active_seconds, "second"));
    if (member->undo_entries > 0)
        add_detail(&out, "", dl_counted(arena, member->undo_entries, "row change"));
    add_detail(&out, "", member->isolation);
    return dl_text(&out);
}

dl_strs dl_provenance(dl_arena *arena, const dl_deadlock *deadlock)
{
    const dl_str all[] = {
        dl_moment(arena, deadlock->time),
        deadlock->server.size > 0 ? dl_format(arena, "server `%.*s`", DL_F(deadlock->server))
                                  : DL_NULL,
        dl_code(arena, dl_location(arena, deadlock->source.name, deadlock->source.line)),
        dl_format(arena, "fingerprint `%.*s`", DL_F(deadlock->fingerprint)),
    };
    dl_strs known = {0};
    for (size_t i = 0; i < DL_COUNT(all); i++)
        if (all[i].size > 0)
            *DL_PUSH(arena, known) = all[i];
    return known;
}

dl_strs dl_reservations(dl_arena *arena, const dl_deadlock *deadlock)
{
    dl_strs all = dl_notes_of(arena, deadlock);
    if (deadlock->redacted)
        *DL_PUSH(arena, all) = DL_S("Literals, keys, users and hosts are hidden.");
    return all;
}

dl_strs dl_other_causes(dl_arena *arena, const dl_deadlock *deadlock)
{
    dl_strs causes = {0};
    DL_EACH (other, deadlock->diagnosis.alternatives)
        *DL_PUSH(arena, causes) = dl_format(arena, "`%.*s`%s%.*s", DL_F(other->pattern),
                                            other->tell.size > 0 ? ": " : "", DL_F(other->tell));
    return causes;
}

dl_str dl_cause_title(const dl_deadlock *deadlock)
{
    dl_str title = dl_cstr(dl_pattern_summary(deadlock->diagnosis.pattern));
    return title.size > 0 ? dl_slice(title, 0, title.size - dl_ends(title, DL_S(".")))
                          : DL_S("A deadlock whose cause is not known");
}
