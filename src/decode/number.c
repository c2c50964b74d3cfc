#include "value.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

void dl_add_digits(dl_buf *out, uint64_t number, size_t width)
{
    char digits[20];
    size_t count = 0;
    do {
        digits[sizeof digits - ++count] = (char)('0' + number % 10);
        number /= 10;
    } while (number > 0);
    if (width > count)
        dl_add_repeat(out, '0', width - count);
    dl_add(out, (dl_str){digits + sizeof digits - count, count});
}

bool dl_print_integer(dl_buf *out, const dl_type *type, const dl_field *field)
{
    static const uint8_t default_widths[] = {[1] = 3, [2] = 5, [3] = 8, [4] = 10, [8] = 20};
    size_t width = !type->zerofill ? 0 : type->length ? type->length : default_widths[field->size];
    if (type->is_unsigned)
        dl_add_digits(out, dl_big_endian(field->bytes, field->size), width);
    else
        dl_add_int(out, dl_biased(field->bytes, field->size));
    return true;
}

bool dl_print_bit(dl_buf *out, const dl_type *type, const dl_field *field)
{
    uint64_t bits = dl_big_endian(field->bytes, field->size);
    dl_add_digits(out, bits, 0);
    return bits >> (type->length - 1) <= 1;
}

enum { GROUP = 9 };

/* Appends the next group of a DECIMAL's digits. */
static bool add_group(dl_buf *out, const uint8_t **bytes, size_t digits)
{
    size_t size = dl_decimal_bytes(digits), expected = out->size + digits;
    if (digits > 0)
        dl_add_digits(out, dl_big_endian(*bytes, size), digits);
    *bytes += size;
    return out->size == expected;
}

static bool add_whole_part(dl_buf *out, const uint8_t **bytes, size_t digits, bool zerofill)
{
    size_t start = out->size, zeros = 0;
    bool valid = add_group(out, bytes, digits % GROUP);
    for (size_t i = 0; i < digits / GROUP; i++)
        valid &= add_group(out, bytes, GROUP);
    if (digits == 0)
        dl_add_char(out, '0');
    while (!zerofill && start + zeros + 1 < out->size && out->data[start + zeros] == '0')
        zeros++;
    out->size -= zeros;
    memmove(out->data + start, out->data + start + zeros, out->size - start);
    return valid;
}

bool dl_print_decimal(dl_buf *out, const dl_type *type, const dl_field *field)
{
    bool negative = field->bytes[0] < 0x80;
    uint8_t plain[DL_FIELD_BYTES] = {0};
    for (size_t i = 0; i < field->size; i++)
        plain[i] = field->bytes[i] ^ (negative ? 0xFF : 0) ^ (i == 0 ? 0x80 : 0);
    const uint8_t *bytes = plain;
    dl_add_repeat(out, '-', negative);
    bool valid = add_whole_part(out, &bytes, type->length - type->scale, type->zerofill);
    dl_add_repeat(out, '.', type->scale > 0);
    for (size_t left = type->scale; left > 0; left -= dl_min(left, GROUP))
        valid &= add_group(out, &bytes, dl_min(left, GROUP));
    return valid && !(negative && type->is_unsigned);
}

static double little_endian_real(const dl_field *field)
{
    uint64_t bits = 0;
    for (size_t i = field->size; i-- > 0;)
        bits = bits << 8 | field->bytes[i];
    union {
        uint32_t bits;
        float value;
    } narrow = {(uint32_t)bits};
    union {
        uint64_t bits;
        double value;
    } wide = {bits};
    return field->size == sizeof(float) ? narrow.value : wide.value;
}

typedef struct {
    char digits[32];
    int count;
    int point; /* how many digits stand before it; may be negative */
} scientific;

/* As few digits as read back the same, or else `most`. */
static scientific shortest(double value, int most)
{
    scientific number;
    char text[sizeof number.digits];
    for (number.count = 1;; number.count++) {
        snprintf(text, sizeof text, "%#.*e", number.count - 1, value);
        if (number.count == most || strtod(text, NULL) == value)
            break;
    }
    number.point = (int)strtol(text + number.count + 2, NULL, 10) + 1;
    text[1] = text[0];
    memcpy(number.digits, text + 1, (size_t)number.count);
    while (number.count > 1 && number.digits[number.count - 1] == '0')
        number.count--;
    return number;
}

static void add_positional(dl_buf *out, const scientific *number, int decimals)
{
    for (int at = number->point > 0 ? 0 : number->point - 1; at < number->point + decimals; at++) {
        dl_add_repeat(out, '.', at == number->point);
        dl_add_char(out, (char)(at >= 0 && at < number->count ? number->digits[at] : '0'));
    }
}

bool dl_print_float(dl_buf *out, const dl_type *type, const dl_field *field)
{
    double value = little_endian_real(field);
    if (!isfinite(value))
        return false;
    bool fixed = type->length > 0, narrow = field->size == sizeof(float);
    scientific number = shortest(fabs(value), narrow && !fixed ? FLT_DIG : DBL_DECIMAL_DIG);
    int decimals = number.count > number.point ? number.count - number.point : 0;
    dl_add_repeat(out, '-', value < 0);
    if (fixed && decimals > (int)type->scale) {
        dl_add_format(out, "%.*f", (int)type->scale, fabs(value));
    } else if (fixed || (number.point > -DBL_DIG && (number.point <= DBL_DIG || decimals > 0))) {
        add_positional(out, &number, fixed ? (int)type->scale : decimals);
    } else {
        int exponent = number.point - 1;
        number.point = 1;
        add_positional(out, &number, number.count - 1);
        dl_add_char(out, 'e');
        dl_add_int(out, exponent);
    }
    return true;
}
