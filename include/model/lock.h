/* lock.h: a lock, and the records that it covers. */
#ifndef DL_LOCK_H
#define DL_LOCK_H
#include "base/str.h"

typedef enum {
    DL_MODE_UNKNOWN,
    DL_MODE_S,
    DL_MODE_X,
    DL_MODE_IS,
    DL_MODE_IX,
    DL_MODE_AUTO_INC,
} dl_mode;

typedef enum {
    DL_SCOPE_UNKNOWN,
    DL_SCOPE_RECORD,
    DL_SCOPE_GAP,
    DL_SCOPE_NEXT_KEY,
    DL_SCOPE_INSERT_INTENTION,
    DL_SCOPE_TABLE,
} dl_scope;

typedef struct {
    dl_str column; /* DL_NULL with no schema */
    dl_str text;   /* as the mysql client prints it; DL_NULL is SQL NULL */
    bool guessed;  /* the type is a guess */
    bool cut;      /* the server printed only the start */
    bool quoted;   /* SQL writes it as a string literal */
} dl_value;

typedef DL_LIST(dl_value) dl_values;

enum { DL_INFO_DELETE_MARKED = 32 };

typedef struct {
    int64_t heap_no, field_count, info_bits;
    bool supremum;
    bool redundant; /* ROW_FORMAT=REDUNDANT */
    dl_str dump;    /* the field lines, unread until they are needed */

    /* Set by decoding. */
    bool decoded;
    bool hidden; /* by redaction: `key` holds placeholders */
    dl_values key, row;
    dl_str mismatch; /* why the schema was not applied to this record */
} dl_record;

typedef struct {
    dl_str schema, table, partition, subpartition, index;
    dl_str owner; /* the transaction id on the lock line */
    int64_t space, page;
    dl_mode mode;
    dl_scope scope;
    bool waiting;  /* a request in the queue, not yet granted */
    bool inferred; /* deduced; the report does not print it */
    DL_LIST(dl_record) records;
} dl_lock;

typedef DL_LIST(dl_lock) dl_locks;

/* The names in JSON. An unknown value has the name NULL, and an unknown name the unknown value. */
const char *dl_mode_name(dl_mode mode);
const char *dl_scope_name(dl_scope scope);
dl_mode dl_mode_named(dl_str name);
dl_scope dl_scope_named(dl_str name);

bool dl_record_delete_marked(const dl_record *record);
/* Whether it is on the gap before its record, and not on that record. */
bool dl_names_gap(const dl_lock *lock);
bool dl_same_table(const dl_lock *a, const dl_lock *b);
#endif
