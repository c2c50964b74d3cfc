/* story.h: a deadlock told as steps, in an order that leads to it, and the other words that the
 * HTML and Markdown reports share. The results live in `arena`. */
#ifndef DL_STORY_H
#define DL_STORY_H
#include "render/page/ring.h"

typedef enum { DL_STEP_BEFORE, DL_STEP_WAITS, DL_STEP_ROLLED_BACK } dl_step_kind;

typedef struct {
    dl_step_kind kind;
    const dl_transaction *member;
    size_t lane;       /* the member's position among those of the story */
    dl_str sql, prose; /* either may be DL_NULL */
    bool inferred;     /* no statement is known to have done it */
} dl_step;

typedef struct {
    DL_LIST(const dl_transaction *) members; /* those that a folded ring shows */
    DL_LIST(dl_step) steps; /* of the steps before any wait, only a member's own are in order */
    dl_str caption;         /* how much of the order is known */
} dl_story;

dl_story dl_story_of(dl_arena *arena, const dl_deadlock *deadlock);

/* "thread 9665, `app@localhost`, active 2 seconds, 1 row change" */
dl_str dl_member_details(dl_arena *arena, const dl_transaction *member);
/* When, on which server and where in the input, as prose. */
dl_strs dl_provenance(dl_arena *arena, const dl_deadlock *deadlock);
/* What the report lacks and what could not be found out, as prose. */
dl_strs dl_reservations(dl_arena *arena, const dl_deadlock *deadlock);
/* Each pattern that could also fit, and what would tell it apart, as prose. */
dl_strs dl_other_causes(dl_arena *arena, const dl_deadlock *deadlock);
/* The pattern in one line. */
dl_str dl_cause_title(const dl_deadlock *deadlock);
#endif
