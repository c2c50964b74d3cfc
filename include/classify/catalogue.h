/* catalogue.h: the patterns, as reports and `deadlens explain` both describe them. */
#ifndef DL_CATALOGUE_H
#define DL_CATALOGUE_H
#include "model/diagnosis.h"

/* A scenario: setup statements, then steps such as "A: UPDATE ...;" on named connections. */
typedef struct {
    const char *needs; /* what a server must be or have for it to deadlock; or NULL */
    const char *setup, *steps;
    const char *cured; /* the steps with the first remedy applied; NULL if it is a server setting */
} dl_reproduction;

typedef struct {
    const char *id, *summary, *mechanism;
    dl_reproduction reproduction;
    dl_remedies remedies; /* written for the reproduction, best first */
} dl_entry;

/* False for no such pattern. */
bool dl_look_up_pattern(dl_arena *arena, dl_str id, dl_entry *entry);
#endif
