/* utf8.h: looking at text before it is cut. */
#ifndef DL_UTF8_H
#define DL_UTF8_H
#include "base/str.h"

/* The index at which the character that holds byte `at` starts. */
static inline size_t dl_character_start(dl_str text, size_t at)
{
    while (at > 0 && (text.data[at] & 0xC0) == 0x80)
        at--;
    return at;
}
#endif
