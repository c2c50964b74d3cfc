/* notes.h: what a report should add about its own limits, in every format for people. */
#ifndef DL_NOTES_H
#define DL_NOTES_H
#include "model/deadlock.h"

/* Sentences on what is missing, inferred or guessed, then the deadlock's own notes. */
dl_strs dl_notes_of(dl_arena *arena, const dl_deadlock *deadlock);
#endif
