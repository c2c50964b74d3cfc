/* signs.h: what a text is, when it holds no deadlock. */
#ifndef DL_INPUT_SIGNS_H
#define DL_INPUT_SIGNS_H
#include "base/str.h"

/* A quick look for words that every report has, however it is wrapped. */
bool dl_may_hold_report(dl_str text);

/* Of dl_sign. */
unsigned dl_signs_in(dl_str text, bool may_hold_report);

#endif
