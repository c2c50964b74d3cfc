#include "value.h"

#include "sql/lexer.h"

#include <arpa/inet.h>
#include <unistr.h>

bool dl_print_binary(dl_buf *out, const dl_type *type __attribute__((unused)),
                     const dl_field *field)
{
    dl_add(out, DL_S("0x"));
    dl_sql_add_hex(out, dl_field_bytes(field));
    return true;
}

/* 0 is the empty text that stands for a value that was refused. */
static bool print_enum(dl_buf *out, const dl_type *type, const dl_field *field)
{
    uint64_t position = dl_big_endian(field->bytes, field->size);
    if (position > 0 && position <= type->members.count)
        dl_add(out, type->members.items[position - 1]);
    return position <= type->members.count;
}

static bool print_set(dl_buf *out, const dl_type *type, const dl_field *field)
{
    uint64_t bits = dl_big_endian(field->bytes, field->size);
    DL_EACH (member, type->members) {
        if (bits & 1) {
            dl_add_repeat(out, ',', out->size > 0);
            dl_add(out, *member);
        }
        bits >>= 1;
    }
    return bits == 0;
}

/* MariaDB stores the groups in reverse order, except from version 6 on, where they sort by time
 * already. Its test for that looks at the stored bytes, as here. */
static bool print_uuid(dl_buf *out, const dl_type *type __attribute__((unused)),
                       const dl_field *field)
{
    static const uint8_t sizes[] = {4, 2, 2, 2, 6};
    const uint8_t *bytes = field->bytes;
    bool reversed = bytes[6] >= 0x80 && bytes[8] > 0 && bytes[8] <= 0x80;
    for (size_t i = 0, at = 0; i < DL_COUNT(sizes); at += sizes[i++]) {
        size_t start = reversed ? field->size - at - sizes[i] : at;
        dl_add_repeat(out, '-', i > 0);
        dl_sql_add_hex(out, dl_slice(dl_field_bytes(field), start, start + sizes[i]));
    }
    for (size_t i = 0; i < out->size; i++)
        out->data[i] = dl_lower(out->data[i]);
    return true;
}

static bool print_inet(dl_buf *out, const dl_type *type, const dl_field *field)
{
    char text[INET6_ADDRSTRLEN];
    dl_add_cstr(out,
                inet_ntop(type->bytes == 4 ? AF_INET : AF_INET6, field->bytes, text, sizeof text));
    return true;
}

static const struct {
    dl_printer *print;
    bool quoted, has_fraction;
} kinds[] = {
    [DL_TYPE_INTEGER] = {dl_print_integer},
    [DL_TYPE_BIT] = {dl_print_bit},
    [DL_TYPE_DECIMAL] = {dl_print_decimal},
    [DL_TYPE_FLOAT] = {dl_print_float},
    [DL_TYPE_DATE] = {dl_print_date, true},
    [DL_TYPE_DATETIME] = {dl_print_datetime, true, true},
    [DL_TYPE_TIMESTAMP] = {dl_print_timestamp, true, true},
    [DL_TYPE_TIME] = {dl_print_time, true, true},
    [DL_TYPE_YEAR] = {dl_print_year},
    [DL_TYPE_ENUM] = {print_enum, true},
    [DL_TYPE_SET] = {print_set, true},
    [DL_TYPE_TEXT] = {dl_print_text, true},
    [DL_TYPE_BINARY] = {dl_print_binary},
    [DL_TYPE_UUID] = {print_uuid, true},
    [DL_TYPE_INET] = {print_inet, true},
};

static bool size_fits(const dl_type *type, size_t length, const dl_field *field)
{
    enum { OLD_DATETIME_BYTES = 8, WIDEST_CHARACTER = 4 };
    size_t total = (size_t)field->total;
    if (type->bytes == 0) {
        size_t most = length * (type->kind == DL_TYPE_TEXT ? WIDEST_CHARACTER : 1);
        return length == 0 || (total <= most && (!type->padded || total >= length));
    }
    size_t fraction = kinds[type->kind].has_fraction ? (type->scale + 1) / 2 : 0;
    bool old = type->kind == DL_TYPE_DATETIME && fraction == 0 && total == OLD_DATETIME_BYTES;
    return !dl_field_cut(field) && (old || total == type->bytes + fraction);
}

/* Many character sets take any bytes, but text does not start the way that a small integer does. */
static bool text_fits(dl_buf *text, const dl_type *type, size_t length, const dl_field *field)
{
    while (type->padded && text->size > 0 && text->data[text->size - 1] == ' ')
        text->size--;
    bool integer = field->size <= 8 && field->size >= 2 && (field->bytes[0] & 0x7F) == 0 &&
                   field->bytes[1] == 0 && dl_contains(dl_text(text), DL_S("\0"));
    return !integer && (length == 0 || text->size <= length ||
                        u8_mbsnlen((const uint8_t *)text->data, text->size) <= length);
}

static bool decode_value(dl_arena *arena, const dl_type *type, size_t prefix, const dl_field *field,
                         dl_value *value)
{
    size_t length = prefix > 0 ? prefix : type->length;
    if (type->kind == DL_TYPE_OPAQUE) {
        *value = dl_guess_value(arena, field);
        return true;
    }
    if (!size_fits(type, length, field))
        return false;
    dl_buf out = {arena};
    bool text = type->kind == DL_TYPE_TEXT;
    if (kinds[type->kind].print(&out, type, field) &&
        (!text || text_fits(&out, type, length, field))) {
        *value = (dl_value){
            .text = dl_text(&out), .cut = dl_field_cut(field), .quoted = kinds[type->kind].quoted};
        return true;
    }
    /* Where the DDL names no character set, bytes that are not UTF-8 prove nothing. */
    bool unknown_charset = text && type->charset.data == NULL && field->bytes[0] != 0 &&
                           field->bytes[0] != 0x80 && u8_check(field->bytes, field->size) != NULL;
    if (unknown_charset) {
        out.size = 0;
        dl_print_binary(&out, type, field);
        *value = (dl_value){.text = dl_text(&out), .guessed = true, .cut = dl_field_cut(field)};
    }
    return unknown_charset;
}

/* Any bytes are an integer, signed or not. But a counter starts at 1, so one that reads as almost
 * the lowest number, or as just past 2^63, is of the other signedness. */
static bool counter_fits(const dl_column *column, const dl_field *field)
{
    if (!column->auto_increment || column->type.kind != DL_TYPE_INTEGER)
        return true;
    if (!column->type.is_unsigned)
        return field->bytes[0] >= 0x40;
    return field->size < 8 || dl_big_endian(field->bytes, 2) != 0x8000;
}

bool dl_decode_part(dl_arena *arena, const dl_key_part *part, const dl_field *field,
                    dl_value *value)
{
    const dl_column *column = part->column;
    bool fits = true;
    *value = (dl_value){0};
    if (column == NULL)
        *value = dl_guess_value(arena, field);
    else if (field->kind == DL_FIELD_VALUE)
        fits = decode_value(arena, &column->type, (size_t)part->prefix, field, value) &&
               counter_fits(column, field);
    else
        fits = field->kind == DL_FIELD_NULL && column->nullable;
    value->column = part->name;
    return fits;
}
