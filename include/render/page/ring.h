/* ring.h: a deadlock as a ring of transactions and the places that they wait for, in the words
 * that SVG, Mermaid and DOT all draw. In prose, names and values stand in backticks. */
#ifndef DL_RING_H
#define DL_RING_H
#include "base/buf.h"
#include "model/deadlock.h"

typedef enum {
    DL_NODE_MEMBER,
    DL_NODE_VICTIM,
    DL_NODE_FOLD, /* several members of a long cycle */
    DL_NODE_ROW,
    DL_NODE_GAP,
    DL_NODE_TABLE,
    DL_NODE_UNPRINTED,
} dl_node_kind;

typedef enum { DL_ARROW_NONE, DL_ARROW_WAITS, DL_ARROW_HOLDS, DL_ARROW_QUEUED } dl_arrow_kind;

typedef struct {
    dl_node_kind kind;
    dl_str title;
    dl_str sql, prose;            /* one of them, on one line */
    const dl_transaction *member; /* for a member or the victim */
    struct {
        dl_arrow_kind kind;
        dl_str words;
        bool inferred;
    } arrow; /* to the next node, or from the last to the first */
} dl_node;

/* Members and places alternate, starting with a member. */
typedef DL_LIST(dl_node) dl_ring;

/* With `fold`, a long cycle keeps its ends and the victim's neighbours, and folds the rest. */
dl_ring dl_ring_of(dl_arena *arena, const dl_deadlock *deadlock, bool fold);

/* "(2)" */
dl_str dl_member_name(dl_arena *arena, const dl_transaction *member);
/* What `lock` covers where `request` waits for it. The two may be one. */
dl_str dl_place_of(dl_arena *arena, const dl_lock *lock, const dl_lock *request);
#endif
