#include "render/page/ring.h"

#include "model/conflict.h"
#include "model/wording.h"
#include "render/page/prose.h"

enum { LONGEST_UNFOLDED = 8 };

dl_str dl_member_name(dl_arena *arena, const dl_transaction *member)
{
    return dl_format(arena, "(%lld)", (long long)member->number);
}

dl_str dl_place_of(dl_arena *arena, const dl_lock *lock, const dl_lock *request)
{
    dl_buf out = {arena};
    dl_add_place(&out, lock, request->records.count > 0 ? request->records.items : NULL);
    return dl_text(&out);
}

static dl_node member_node(dl_arena *arena, const dl_deadlock *deadlock,
                           const dl_transaction *member)
{
    bool victim = member->number == deadlock->victim;
    dl_node node = {
        victim ? DL_NODE_VICTIM : DL_NODE_MEMBER,
        dl_format(arena, "Transaction %s%s", dl_member_name(arena, member).data,
                  victim ? ", rolled back" : ""),
        .member = member,
    };
    if (member->statement.size > 0)
        node.sql = dl_one_line(arena, member->statement);
    else
        node.prose = DL_S("The report shows no statement.");
    return node;
}

static dl_node fold_node(dl_arena *arena, const dl_transaction *first, const dl_transaction *last)
{
    return (dl_node){DL_NODE_FOLD, dl_format(arena, "%td more transactions", last - first + 1),
                     .prose = dl_format(arena, "%s to %s, one behind another",
                                        dl_member_name(arena, first).data,
                                        dl_member_name(arena, last).data)};
}

static void add_wait(dl_arena *arena, dl_node *node, const dl_transaction *member)
{
    node->arrow.kind = DL_ARROW_WAITS;
    node->arrow.words = dl_format(arena, "%s waits for %s", dl_member_name(arena, member).data,
                                  member->waits ? dl_lock_words(member->waits) : "a lock");
}

static dl_node_kind place_kind(const dl_lock *lock)
{
    if (lock->scope == DL_SCOPE_TABLE)
        return DL_NODE_TABLE;
    bool gap = dl_names_gap(lock) || (lock->records.count > 0 && lock->records.items[0].supremum);
    return gap ? DL_NODE_GAP : DL_NODE_ROW;
}

/* `before` is what the member before this one waits for, or NULL. */
static dl_node place_node(dl_arena *arena, const dl_lock *lock, const dl_lock *before)
{
    static const char *const titles[][2] = {
        [DL_NODE_ROW] = {"Row", "The same row"},
        [DL_NODE_GAP] = {"Gap", "The same gap"},
        [DL_NODE_TABLE] = {"Table", "The same table"},
    };
    if (lock == NULL)
        return (dl_node){DL_NODE_UNPRINTED, DL_S("Lock"),
                         .prose = DL_S("The report does not show it.")};
    dl_node_kind kind = place_kind(lock);
    bool same = before != NULL && place_kind(before) == kind && dl_lock_covers(before, lock) &&
                (kind == DL_NODE_TABLE || (before->records.count > 0 && lock->records.count > 0));
    return (dl_node){kind, dl_cstr(titles[kind][same]), .prose = dl_place_of(arena, lock, lock)};
}

static void add_hold(dl_arena *arena, dl_node *place, const dl_transaction *blocker,
                     const dl_edge *edge)
{
    const char *name = dl_member_name(arena, blocker).data;
    const char *mark = edge->inferred ? " (inferred)" : "";
    place->arrow.kind = edge->queued ? DL_ARROW_QUEUED : DL_ARROW_HOLDS;
    place->arrow.inferred = edge->inferred;
    if (edge->blocking == NULL)
        place->arrow.words = dl_format(arena, "blocked by %s%s", name, mark);
    else if (edge->queued)
        place->arrow.words = dl_format(arena, "%s is ahead in the queue%s", name, mark);
    else
        place->arrow.words =
            dl_format(arena, "%s holds %s%s", name, dl_lock_words(edge->blocking), mark);
}

/* For each member, its wait for the member after it. */
static const dl_edge **onward_edges(dl_arena *arena, const dl_deadlock *deadlock)
{
    size_t count = deadlock->transactions.count;
    const dl_edge **edges = dl_alloc(arena, count * sizeof *edges);
    DL_EACH (edge, deadlock->edges)
        if (edge->waiter < count && edge->blocker == (edge->waiter + 1) % count)
            edges[edge->waiter] = edge;
    return edges;
}

static bool is_featured(const dl_deadlock *deadlock, size_t position)
{
    size_t count = deadlock->transactions.count;
    if (count <= LONGEST_UNFOLDED || position < 2 || position + 1 >= count)
        return true;
    const dl_transaction *member = &deadlock->transactions.items[position];
    return member[-1].number == deadlock->victim || member->number == deadlock->victim ||
           member[1].number == deadlock->victim;
}

dl_ring dl_ring_of(dl_arena *arena, const dl_deadlock *deadlock, bool fold)
{
    const dl_transaction *members = deadlock->transactions.items;
    const dl_edge **edges = onward_edges(arena, deadlock);
    dl_ring ring = {0};
    for (size_t first = 0, last = 0; first < deadlock->transactions.count; first = ++last) {
        while (fold && !is_featured(deadlock, last) && !is_featured(deadlock, last + 1))
            last++;
        dl_node from = first == last ? member_node(arena, deadlock, &members[first])
                                     : fold_node(arena, &members[first], &members[last]);
        dl_node place =
            place_node(arena, members[last].waits, first > 0 ? members[first - 1].waits : NULL);
        add_wait(arena, &from, &members[last]);
        if (edges[last] != NULL)
            add_hold(arena, &place, &members[edges[last]->blocker], edges[last]);
        *DL_PUSH(arena, ring) = from;
        *DL_PUSH(arena, ring) = place;
    }
    return ring;
}
