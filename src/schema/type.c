#include "ddl.h"

#define INTEGER(size)                                                                              \
    {                                                                                              \
        DL_TYPE_INTEGER, size                                                                      \
    }
#define CHARS(kind)                                                                                \
    {                                                                                              \
        kind, .length = 1, .padded = true                                                          \
    }

/* Of names that start alike, the longer comes first. */
static const struct {
    const char *name;
    dl_type type;
} types[] = {
    {"int", INTEGER(4)},
    {"bigint", INTEGER(8)},
    {"varchar", {DL_TYPE_TEXT}},
    {"datetime", {DL_TYPE_DATETIME, 5}},
    {"timestamp", {DL_TYPE_TIMESTAMP, 4}},
    {"tinyint", INTEGER(1)},
    {"smallint", INTEGER(2)},
    {"mediumint", INTEGER(3)},
    {"integer", INTEGER(4)},
    {"int1", INTEGER(1)},
    {"int2", INTEGER(2)},
    {"int3", INTEGER(3)},
    {"int4", INTEGER(4)},
    {"int8", INTEGER(8)},
    {"bool", INTEGER(1)},
    {"boolean", INTEGER(1)},
    {"serial", {DL_TYPE_INTEGER, 8, .is_unsigned = true}},
    {"bit", {DL_TYPE_BIT, .length = 1}},
    {"decimal", {DL_TYPE_DECIMAL, .length = 10}},
    {"numeric", {DL_TYPE_DECIMAL, .length = 10}},
    {"dec", {DL_TYPE_DECIMAL, .length = 10}},
    {"fixed", {DL_TYPE_DECIMAL, .length = 10}},
    {"float", {DL_TYPE_FLOAT, 4}},
    {"float4", {DL_TYPE_FLOAT, 4}},
    {"float8", {DL_TYPE_FLOAT, 8}},
    {"double precision", {DL_TYPE_FLOAT, 8}},
    {"double", {DL_TYPE_FLOAT, 8}},
    {"real", {DL_TYPE_FLOAT, 8}},
    {"date", {DL_TYPE_DATE, 3}},
    {"time", {DL_TYPE_TIME, 3}},
    {"year", {DL_TYPE_YEAR, 1}},
    {"enum", {DL_TYPE_ENUM}},
    {"set", {DL_TYPE_SET}},
    {"char varying", {DL_TYPE_TEXT}},
    {"character varying", {DL_TYPE_TEXT}},
    {"nchar varying", {DL_TYPE_TEXT}},
    {"nvarchar", {DL_TYPE_TEXT}},
    {"char", CHARS(DL_TYPE_TEXT)},
    {"character", CHARS(DL_TYPE_TEXT)},
    {"nchar", CHARS(DL_TYPE_TEXT)},
    {"tinytext", {DL_TYPE_TEXT}},
    {"text", {DL_TYPE_TEXT}},
    {"mediumtext", {DL_TYPE_TEXT}},
    {"longtext", {DL_TYPE_TEXT}},
    {"binary", CHARS(DL_TYPE_BINARY)},
    {"varbinary", {DL_TYPE_BINARY}},
    {"tinyblob", {DL_TYPE_BINARY}},
    {"blob", {DL_TYPE_BINARY}},
    {"mediumblob", {DL_TYPE_BINARY}},
    {"longblob", {DL_TYPE_BINARY}},
    {"uuid", {DL_TYPE_UUID, 16}},
    {"inet4", {DL_TYPE_INET, 4}},
    {"inet6", {DL_TYPE_INET, 16}},
};

enum { MAX_DECIMAL_DIGITS = 65, MAX_FLOAT_SCALE = 30, MAX_TIME_SCALE = 6, MAX_WIDTH = 255 };

size_t dl_decimal_bytes(size_t digits)
{
    return digits / 9 * 4 + (digits % 9 + 1) / 2;
}

static void read_members(dl_cursor *cursor, dl_type *type)
{
    do {
        dl_str member = dl_cursor_name(cursor);
        while (dl_ends(member, DL_S(" ")))
            member.size--;
        *DL_PUSH(cursor->arena, type->members) = member;
    } while (dl_cursor_next_item(cursor));
}

static void read_arguments(dl_cursor *cursor, dl_type *type)
{
    if (type->kind == DL_TYPE_ENUM || type->kind == DL_TYPE_SET) {
        read_members(cursor, type);
        return;
    }
    type->length = dl_cursor_number(cursor);
    if (dl_cursor_next_item(cursor)) {
        type->scale = dl_cursor_number(cursor);
    } else if (type->kind == DL_TYPE_FLOAT) { /* FLOAT(p) counts bits, and only picks the size */
        type->bytes = type->length > 24 ? 8 : type->bytes;
        type->length = 0;
    }
    while (dl_cursor_next_item(cursor))
        ;
}

/* Sets what follows from the arguments. False for those that no server takes. */
static bool derive(dl_type *type)
{
    size_t members = type->members.count;
    switch (type->kind) {
    case DL_TYPE_BIT:
        type->bytes = (type->length + 7) / 8;
        return type->length >= 1 && type->length <= 64;
    case DL_TYPE_DECIMAL:
        type->bytes = dl_decimal_bytes(type->length - type->scale) + dl_decimal_bytes(type->scale);
        return type->length >= dl_max(type->scale, 1) && type->length <= MAX_DECIMAL_DIGITS;
    case DL_TYPE_DATETIME:
    case DL_TYPE_TIMESTAMP:
    case DL_TYPE_TIME:
        type->scale = type->length;
        /* MariaDB 5.3 had fractions in a format of its own. */
        return type->scale <= (type->old_temporal ? 0 : MAX_TIME_SCALE);
    case DL_TYPE_ENUM:
        type->bytes = members > 255 ? 2 : 1;
        return true;
    case DL_TYPE_SET:
        type->bytes = members > 32 ? 8 : (members + 7) / 8;
        return members >= 1 && members <= 64;
    case DL_TYPE_INTEGER:
    case DL_TYPE_FLOAT:
        return type->length <= MAX_WIDTH && type->scale <= MAX_FLOAT_SCALE;
    default:
        return true;
    }
}

void dl_ddl_type(dl_cursor *cursor, dl_type *type)
{
    bool national =
        dl_cursor_take(cursor, "national") || dl_cursor_sees_any(cursor, "nchar nvarchar");
    bool large = dl_cursor_sees_any(cursor, "text blob"); /* their length only picks a size class */
    for (size_t i = 0; i < DL_COUNT(types); i++)
        if (dl_cursor_take(cursor, types[i].name)) {
            *type = types[i].type;
            break;
        }
    if (!large && dl_cursor_take(cursor, "(")) {
        read_arguments(cursor, type);
        dl_cursor_take(cursor, ")");
    }
    type->old_temporal = dl_contains(cursor->skipped, DL_S("mariadb-5.3")) ||
                         dl_contains(cursor->skipped, DL_S("5.5 binary format"));
    if (national)
        type->charset = DL_S("utf8");
    if (!derive(type))
        *type = (dl_type){DL_TYPE_OPAQUE};
}

bool dl_ddl_charset(dl_cursor *cursor, dl_str *charset)
{
    if (!dl_cursor_take(cursor, "collate") && !dl_cursor_take(cursor, "charset") &&
        !dl_cursor_take(cursor, "character set"))
        return false;
    dl_cursor_take(cursor, "=");
    /* A collation's name starts with that of its character set, except in MariaDB's short form. */
    dl_str name = dl_cursor_name(cursor);
    if (name.data == NULL)
        return true;
    const char *underscore = memchr(name.data, '_', name.size);
    if (underscore != NULL)
        name.size = (size_t)(underscore - name.data);
    if (!dl_starts(name, DL_S("uca")) && !dl_equal_fold(name, DL_S("default")))
        *charset = name;
    return true;
}

void dl_type_set_charset(dl_type *type, dl_str charset)
{
    type->charset = charset;
    if (type->kind == DL_TYPE_TEXT && dl_equal_fold(charset, DL_S("binary")))
        type->kind = DL_TYPE_BINARY;
}
