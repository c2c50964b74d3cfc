/* value.h: the bytes of one field, as the mysql client would print them. */
#ifndef DL_VALUE_H
#define DL_VALUE_H
#include "base/buf.h"
#include "parse/fields.h"
#include "schema/schema.h"

/* False if that column cannot hold the field. */
bool dl_decode_part(dl_arena *arena, const dl_key_part *part, const dl_field *field,
                    dl_value *value);
dl_value dl_guess_value(dl_arena *arena, const dl_field *field);

/* Appends the value, or gives false if the bytes are none of that type. For a type of fixed size,
 * the caller has checked the size. */
typedef bool dl_printer(dl_buf *out, const dl_type *type, const dl_field *field);
dl_printer dl_print_integer, dl_print_bit, dl_print_decimal, dl_print_float;
dl_printer dl_print_date, dl_print_datetime, dl_print_timestamp, dl_print_time, dl_print_year;
dl_printer dl_print_text, dl_print_binary;

/* With zeros before it, up to `width` digits. */
void dl_add_digits(dl_buf *out, uint64_t number, size_t width);

static inline uint64_t dl_big_endian(const uint8_t *bytes, size_t size)
{
    uint64_t number = 0;
    for (size_t i = 0; i < size; i++)
        number = number << 8 | bytes[i];
    return number;
}

/* InnoDB adds half the range to a signed number, so that its bytes sort. `size` is 1 to 8. */
static inline int64_t dl_biased(const uint8_t *bytes, size_t size)
{
    return (int64_t)(dl_big_endian(bytes, size) - (UINT64_C(1) << ((8 * size - 1) & 63)));
}

static inline uint64_t dl_magnitude(int64_t number)
{
    return number < 0 ? 0 - (uint64_t)number : (uint64_t)number;
}

static inline dl_str dl_field_bytes(const dl_field *field)
{
    return (dl_str){(const char *)field->bytes, field->size};
}

static inline bool dl_field_has_size(const dl_field *field, size_t size)
{
    return field->kind == DL_FIELD_VALUE && field->total == (int64_t)size;
}

static inline bool dl_field_cut(const dl_field *field)
{
    return field->external || field->total > (int64_t)field->size;
}
#endif
