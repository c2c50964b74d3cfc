/* type.h: a column's type, as far as it decides the stored bytes. */
#ifndef DL_TYPE_H
#define DL_TYPE_H
#include "base/str.h"

typedef struct {
    dl_str name;
} dl_type;
#endif
