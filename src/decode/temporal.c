#include "value.h"

#include <time.h>

enum { DATETIME_BYTES = 5, OLD_DATETIME_BYTES = 8, LARGEST_TIME_HOUR = 838 };

/* Zero stands for a part that is not given, and the server can be set to take 31 February. */
static bool add_date(dl_buf *out, uint64_t year, uint64_t month, uint64_t day)
{
    dl_add_digits(out, year, 4);
    dl_add_char(out, '-');
    dl_add_digits(out, month, 2);
    dl_add_char(out, '-');
    dl_add_digits(out, day, 2);
    return year <= 9999 && month <= 12 && day <= 31;
}

typedef struct {
    uint64_t hour, minute, second;
} clock_time;

static clock_time from_bits(uint64_t bits)
{
    return (clock_time){bits >> 12, bits >> 6 & 63, bits & 63};
}

static clock_time from_digits(uint64_t hhmmss)
{
    return (clock_time){hhmmss / 10000, hhmmss / 100 % 100, hhmmss % 100};
}

static bool add_clock(dl_buf *out, clock_time time, uint64_t largest_hour)
{
    dl_add_digits(out, time.hour, 2);
    dl_add_char(out, ':');
    dl_add_digits(out, time.minute, 2);
    dl_add_char(out, ':');
    dl_add_digits(out, time.second, 2);
    return time.hour <= largest_hour && time.minute < 60 && time.second < 60;
}

static bool add_time_of_day(dl_buf *out, clock_time time)
{
    dl_add_char(out, ' ');
    return add_clock(out, time, 23);
}

/* A byte holds two digits, so with an odd scale the last one is zero. */
static bool add_fraction(dl_buf *out, uint64_t fraction, size_t scale)
{
    if (scale == 0)
        return true;
    size_t expected = out->size + 1 + scale;
    dl_add_char(out, '.');
    dl_add_digits(out, scale % 2 ? fraction / 10 : fraction, scale);
    return out->size == expected && (scale % 2 == 0 || fraction % 10 == 0);
}

static bool add_trailing_fraction(dl_buf *out, const dl_type *type, const dl_field *field)
{
    uint64_t fraction = dl_big_endian(field->bytes + type->bytes, field->size - type->bytes);
    return add_fraction(out, fraction, type->scale);
}

bool dl_print_date(dl_buf *out, const dl_type *type, const dl_field *field)
{
    uint64_t bits = (uint64_t)dl_biased(field->bytes, type->bytes);
    return add_date(out, bits >> 9, bits >> 5 & 15, bits & 31);
}

bool dl_print_datetime(dl_buf *out, const dl_type *type, const dl_field *field)
{
    if (type->scale == 0 && field->size == OLD_DATETIME_BYTES) {
        uint64_t digits = (uint64_t)dl_biased(field->bytes, field->size), date = digits / 1000000;
        return add_date(out, date / 10000, date / 100 % 100, date % 100) &&
               add_time_of_day(out, from_digits(digits % 1000000));
    }
    uint64_t bits = (uint64_t)dl_biased(field->bytes, DATETIME_BYTES), months = bits >> 22;
    return add_date(out, months / 13, months % 13, bits >> 17 & 31) &&
           add_time_of_day(out, from_bits(bits & 0x1FFFF)) &&
           add_trailing_fraction(out, type, field);
}

bool dl_print_timestamp(dl_buf *out, const dl_type *type, const dl_field *field)
{
    time_t seconds = (time_t)dl_big_endian(field->bytes, type->bytes);
    struct tm utc = {.tm_year = -1900, .tm_mon = -1};
    if (dl_big_endian(field->bytes, field->size) != 0)
        gmtime_r(&seconds, &utc);
    int year = utc.tm_year + 1900, month = utc.tm_mon + 1;
    add_date(out, (uint64_t)year, (uint64_t)month, (uint64_t)utc.tm_mday);
    uint64_t of_day = (uint64_t)seconds % 86400;
    add_time_of_day(out, (clock_time){of_day / 3600, of_day / 60 % 60, of_day % 60});
    return add_trailing_fraction(out, type, field);
}

bool dl_print_time(dl_buf *out, const dl_type *type, const dl_field *field)
{
    int64_t whole = dl_biased(field->bytes, field->size);
    uint64_t bits = dl_magnitude(whole);
    size_t fraction_bits = 8 * (field->size - type->bytes);
    clock_time time = type->old_temporal ? from_digits(bits) : from_bits(bits >> fraction_bits);
    dl_add_repeat(out, '-', whole < 0);
    return add_clock(out, time, LARGEST_TIME_HOUR) &&
           add_fraction(out, bits & ((UINT64_C(1) << fraction_bits) - 1), type->scale);
}

bool dl_print_year(dl_buf *out, const dl_type *type, const dl_field *field)
{
    uint64_t year = field->bytes[0] == 0 ? 0 : 1900 + field->bytes[0];
    dl_add_digits(out, type->length == 2 ? year % 100 : year, type->length == 2 ? 2 : 4);
    return true;
}
