/* gate.h: whether a build may pass, given its deadlocks. Nothing here holds a literal or a key. */
#ifndef DL_GATE_H
#define DL_GATE_H
#include "base/map.h"
#include "pipeline/analyse.h"

/* In the order of a report. */
typedef enum {
    DL_FAILING,
    DL_TOLERATED, /* by `max` or `fail_on` */
    DL_ACCEPTED,  /* by the baseline */
    DL_UNSEEN,    /* in the baseline, but not in the input */
} dl_standing;

/* The deadlocks with one fingerprint. */
typedef struct {
    dl_str fingerprint, pattern;
    dl_strs tables, statements;    /* sorted; the statements are normalised */
    dl_str note;                   /* what someone wrote beside it in a baseline */
    dl_str file, headline, remedy; /* of its first deadlock, redacted */
    int64_t line, count;
    bool accepted, forbidden;
    dl_standing standing;
} dl_gate_finding;

typedef DL_LIST(dl_gate_finding) dl_gate_findings;

typedef struct {
    dl_str name, kind;
    int64_t lines, deadlocks;
    bool unreadable;
} dl_gate_input;

typedef enum { DL_PASS, DL_FAIL, DL_CANNOT_TELL } dl_outcome;

/* Start with `dl_gate gate = dl_new_gate(arena);`, and set its rules. */
typedef struct {
    dl_arena *arena;
    int64_t max;     /* DL_UNKNOWN means 0, unless `fail_on` is given: then it means no limit */
    dl_strs fail_on; /* patterns of which even one deadlock fails */
    bool has_baseline;

    DL_LIST(dl_gate_input) inputs;
    dl_str trouble; /* why no verdict can be given; DL_NULL if one can */
    dl_gate_findings findings;
    dl_map positions; /* in `findings`, by fingerprint */
    size_t explained;

    /* Set by dl_gate_judge. */
    dl_outcome outcome;
    int64_t deadlocks[DL_UNSEEN + 1], kinds[DL_UNSEEN + 1]; /* by standing */
} dl_gate;

dl_gate dl_new_gate(dl_arena *arena);
void dl_gate_free(dl_gate *gate);
/* NULL if the gate has no such kind. Not for a gate that is judged or written. */
const dl_gate_finding *dl_gate_find(const dl_gate *gate, dl_str fingerprint);
/* Adds an entry of a baseline, which must outlive the gate. */
void dl_gate_accept(dl_gate *gate, const dl_gate_finding *entry);
/* Counts an analysed deadlock, and may redact it. `scratch` is the arena that it was read in. */
void dl_gate_add(dl_gate *gate, dl_arena *scratch, dl_deadlock *deadlock, const dl_schema *schema);
/* Sets the outcome, and sorts the findings: by standing, then largest first. Nothing is added
 * afterwards. */
void dl_gate_judge(dl_gate *gate);
#endif
