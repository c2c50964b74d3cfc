/* fields.h: the fields of a record, read from its dump when they are needed. */
#ifndef DL_FIELDS_H
#define DL_FIELDS_H
#include "model/lock.h"

enum { DL_FIELD_BYTES = 64, DL_LONGEST_NOTE = 1024 /* between two fields */ };

typedef struct {
    enum { DL_FIELD_VALUE, DL_FIELD_NULL, DL_FIELD_DEFAULT } kind;
    uint8_t bytes[DL_FIELD_BYTES]; /* servers print at most 30 */
    size_t size;
    int64_t total; /* the size of the whole value: more than `size` where it was cut */
    bool external; /* the rest is stored off the page */
} dl_field;

/* Start with `dl_fields fields = {record->dump};`. */
typedef struct {
    dl_str rest;
    int64_t position;
} dl_fields;

/* False after the last field, and at the first that a paste left out or damaged. */
bool dl_next_field(dl_fields *fields, dl_field *field);
#endif
