/* members.h: the plain members of each JSON object, as tables that writing and reading share. */
#ifndef DL_MEMBERS_H
#define DL_MEMBERS_H
#include <stdbool.h>

typedef enum {
    DL_AS_TEXT,
    DL_AS_TEXTS,
    DL_AS_NUMBER,
    DL_AS_FLAG,
    DL_AS_TIME,
    DL_AS_MODE,
    DL_AS_SCOPE,
    DL_AS_LAYOUT,
    DL_AS_CONFIDENCE,
} dl_member_type;

typedef struct {
    const char *name; /* NULL ends a table */
    dl_member_type type;
    unsigned offset; /* in the model's struct */
    bool rare;       /* left out when it is null, false or empty */
} dl_member;

extern const dl_member dl_deadlock_members[], dl_source_members[], dl_transaction_members[],
    dl_earlier_members[], dl_lock_members[], dl_record_members[], dl_value_members[],
    dl_edge_members[], dl_diagnosis_members[], dl_remedy_members[];
#endif
