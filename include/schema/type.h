/* type.h: a column's type, as far as it decides the stored bytes. */
#ifndef DL_TYPE_H
#define DL_TYPE_H
#include "base/str.h"

typedef enum {
    DL_TYPE_OPAQUE, /* JSON, geometry, and whatever is not known here */
    DL_TYPE_INTEGER,
    DL_TYPE_BIT,
    DL_TYPE_DECIMAL,
    DL_TYPE_FLOAT,
    DL_TYPE_DATE,
    DL_TYPE_DATETIME,
    DL_TYPE_TIMESTAMP,
    DL_TYPE_TIME,
    DL_TYPE_YEAR,
    DL_TYPE_ENUM,
    DL_TYPE_SET,
    DL_TYPE_TEXT,   /* CHAR, VARCHAR and the TEXT types */
    DL_TYPE_BINARY, /* BINARY, VARBINARY and the BLOB types */
    DL_TYPE_UUID,
    DL_TYPE_INET,
} dl_type_kind;

typedef struct {
    dl_type_kind kind;
    size_t bytes;  /* the stored size, of a time without its fraction; 0 where it varies */
    size_t length; /* the declared characters, digits or bits; 0 for none */
    size_t scale;  /* the digits after the point */
    bool is_unsigned, zerofill;
    bool padded;       /* CHAR and BINARY */
    bool old_temporal; /* the format before MySQL 5.6.4 and MariaDB 10.1.2 */
    dl_str charset;    /* DL_NULL where the DDL names none */
    dl_strs members;   /* of an ENUM or SET */
} dl_type;

/* How many bytes hold so many digits, on one side of a DECIMAL's point. */
size_t dl_decimal_bytes(size_t digits);
#endif
