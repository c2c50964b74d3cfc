/* summary.h: deadlocks counted by kind, pattern and time. Memory grows with the number of kinds,
 * and with nothing else. */
#ifndef DL_SUMMARY_H
#define DL_SUMMARY_H
#include "base/map.h"
#include "group/sighting.h"
#include "group/timeline.h"

typedef struct {
    dl_str pattern;
    int64_t count;
    dl_timeline timeline;
    uint64_t hash; /* of the pattern */
} dl_pattern_total;

/* The deadlocks of one kind that were given one pattern, and the clearest of them. */
typedef struct dl_verdict {
    struct dl_kind *kind;
    dl_pattern_total *total;
    struct dl_verdict *next;
    int64_t count;
    int clarity;
    dl_confidence confidence;
    dl_str id, source;
    int64_t line;
    const dl_remedy *remedy; /* the first, or NULL */
    dl_str json;             /* the whole example; kept for a leader only */
} dl_verdict;

typedef struct dl_kind {
    dl_str fingerprint;
    int64_t count;
    uint32_t latest; /* the number of its last deadlock */
    uint32_t fewest_members, most_members;
    bool leader;
    dl_verdict *verdicts; /* once ranked, the usual one is first */
    dl_timeline timeline;
    /* The `sum` of a statement is how often it was the victim's. */
    dl_counts counts[DL_TABLES];
} dl_kind;

typedef struct {
    dl_arena arena;
    int64_t total, incomplete;
    int64_t missed; /* by collectors; DL_UNKNOWN unless a record says */
    bool guessed_keys;
    dl_timeline timeline;
    DL_LIST(dl_kind *) kinds;
    DL_LIST(dl_pattern_total *) patterns;
    /* All but statements and indexes. The `sum` of a server is what its collector missed. */
    dl_counts counts[DL_ASPECTS];

    size_t leaders;
    DL_LIST(uint32_t) reached; /* for each count, how many kinds have reached it */
    dl_map kind_index, pattern_index, remedy_index;
    dl_str source;
} dl_summary;

/* At least the `leaders` largest kinds will have a whole example. */
dl_summary dl_summary_new(size_t leaders);
void dl_summary_free(dl_summary *summary);

/* Counts an analysed deadlock. If it makes a better example than the one at hand, the result is not
 * NULL: describe the deadlock, and pass both to dl_summary_keep. */
dl_verdict *dl_summary_count(dl_summary *summary, dl_arena *scratch, const dl_deadlock *deadlock,
                             const dl_sighting *sighting);
void dl_summary_keep(dl_summary *summary, dl_verdict *verdict, dl_arena *scratch,
                     const dl_deadlock *deadlock);

/* Sorts kinds and patterns, largest first. Nothing is counted after this. */
void dl_summary_rank(dl_summary *summary);

/* The whole example, described, or NULL where none was kept. */
const dl_deadlock *dl_kind_example(dl_arena *arena, const dl_kind *kind);
/* The statement that was most often the victim's, or DL_NULL where no victim is known. */
dl_str dl_kind_loser(dl_arena *arena, const dl_kind *kind);
#endif
