#include "base/time.h"

#include "base/regex.h"

#include <stdlib.h>

DL_REGEX(moment, "\\G(?|(\\d{4})-(\\d\\d)-(\\d\\d)|(\\d\\d)(\\d\\d)(\\d\\d)(?=\\s++\\d?\\d:))"
                 "(?:(?:T|\\s++)(\\d?\\d):(\\d\\d)(?::(\\d\\d)(?:\\.(\\d{1,6})\\d*+)?)?"
                 "(?:(Z)|([-+])(\\d\\d):?(\\d\\d))?)?");
enum { YEAR = 1, MONTH, DAY, HOUR, MINUTE, SECOND, FRACTION, UTC, SIGN, ZONE_HOUR, ZONE_MINUTE };

static int part(const dl_match *match, size_t group)
{
    dl_str digits = dl_group(match, group);
    return digits.data ? (int)dl_number(digits) : 0;
}

/* timegm and gmtime_r take a process-wide lock, which would make the threads of a storm queue. */
static int64_t days_since_1970(int year, int month, int day)
{
    int64_t march_year = year - (month <= 2);
    int march_month = (month + 9) % 12;
    return march_year * 365 + march_year / 4 - march_year / 100 + march_year / 400 +
           (153 * march_month + 2) / 5 + day - 719469;
}

static int micros(dl_str fraction)
{
    int value = (int)dl_number(fraction);
    for (size_t digits = fraction.size; value > 0 && digits < 6; digits++)
        value *= 10;
    return value;
}

dl_time dl_time_parse(dl_str text, size_t *used)
{
    dl_match m;
    if (!dl_find(&moment, text, 0, &m))
        return (dl_time){0};
    int year = part(&m, YEAR) + (dl_group(&m, YEAR).size == 2 ? 2000 : 0);
    int month = part(&m, MONTH), day = part(&m, DAY);
    int hour = part(&m, HOUR), minute = part(&m, MINUTE), second = part(&m, SECOND);
    int64_t days = days_since_1970(year, month, day);
    if (year < 1 || month < 1 || month > 12 || day < 1 || hour > 23 || minute > 59 || second > 60 ||
        days >= days_since_1970(year + month / 12, month % 12 + 1, 1))
        return (dl_time){0};
    if (used != NULL)
        *used = m.end;
    int offset = part(&m, ZONE_HOUR) * 60 + part(&m, ZONE_MINUTE);
    return (dl_time){
        .known = true,
        .zoned = dl_group(&m, UTC).data || dl_group(&m, SIGN).data,
        .offset_minutes = dl_equal(dl_group(&m, SIGN), DL_S("-")) ? -offset : offset,
        .clock = ((days * 24 + hour) * 60 + minute) * 60 + second,
        .micros = micros(dl_group(&m, FRACTION)),
    };
}

dl_time dl_time_at(int64_t unix_seconds)
{
    return (dl_time){.known = true, .zoned = true, .clock = unix_seconds, .micros = DL_UNKNOWN};
}

int64_t dl_time_seconds(dl_time time)
{
    return time.clock - (int64_t)time.offset_minutes * 60;
}

static void add_padded(dl_buf *out, char before, int64_t value, size_t digits)
{
    if (before != '\0')
        dl_add_char(out, before);
    char *start = dl_reserve(out, digits);
    out->size += digits;
    for (; digits > 0; value /= 10)
        start[--digits] = (char)('0' + value % 10);
}

dl_str dl_time_text(dl_arena *arena, dl_time time)
{
    enum { DAY_SECONDS = 24 * 60 * 60, LAST_YEAR = 9999 };
    int64_t second = (time.clock % DAY_SECONDS + DAY_SECONDS) % DAY_SECONDS;
    int64_t days = (time.clock - second) / DAY_SECONDS;
    if (!time.known || days < days_since_1970(1, 1, 1) || days > days_since_1970(LAST_YEAR, 12, 31))
        return DL_NULL;
    int year = (int)(1970 + days * 400 / 146097) + 1, month = 12;
    while (days_since_1970(year, 1, 1) > days)
        year--;
    while (days_since_1970(year, month, 1) > days)
        month--;
    dl_buf out = {arena};
    add_padded(&out, '\0', year, 4);
    add_padded(&out, '-', month, 2);
    add_padded(&out, '-', days - days_since_1970(year, month, 1) + 1, 2);
    add_padded(&out, 'T', second / 3600, 2);
    add_padded(&out, ':', second / 60 % 60, 2);
    add_padded(&out, ':', second % 60, 2);
    if (time.micros != DL_UNKNOWN)
        add_padded(&out, '.', time.micros, 6);
    if (time.zoned && time.offset_minutes == 0) {
        dl_add_char(&out, 'Z');
    } else if (time.zoned) {
        add_padded(&out, time.offset_minutes < 0 ? '-' : '+', abs(time.offset_minutes) / 60, 2);
        add_padded(&out, ':', abs(time.offset_minutes) % 60, 2);
    }
    return dl_text(&out);
}
