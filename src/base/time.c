#include "base/time.h"

#include <stdlib.h>

enum { DAY_SECONDS = 24 * 60 * 60, LAST_YEAR = 9999 };

/* Takes exactly `count` digits, or gives -1. */
DL_INLINE int take_digits(dl_str *rest, size_t count)
{
    int64_t value = rest->size >= count ? dl_number(dl_slice(*rest, 0, count)) : DL_UNKNOWN;
    if (value != DL_UNKNOWN)
        *rest = dl_after(*rest, count);
    return (int)value;
}

/* Takes the mark and two digits, or nothing and gives -1. */
DL_INLINE int take_part(dl_str *rest, char mark)
{
    dl_str after = rest->size > 0 && rest->data[0] == mark ? dl_after(*rest, 1) : DL_NULL;
    int value = take_digits(&after, 2);
    if (value >= 0)
        *rest = after;
    return value;
}

/* timegm and gmtime_r take a process-wide lock, which would make the threads of a storm queue. */
static int64_t days_since_1970(int year, int month, int day)
{
    unsigned march_year = (unsigned)(year - (month <= 2));
    unsigned march_month = (unsigned)(month > 2 ? month - 3 : month + 9);
    unsigned days = march_year * 365 + march_year / 4 - march_year / 100 + march_year / 400 +
                    (153 * march_month + 2) / 5;
    return (int64_t)days + day - 719469;
}

static bool is_date(int year, int month, int day)
{
    return year >= 1 && month >= 1 && month <= 12 && day >= 1 &&
           (day <= 28 || days_since_1970(year, month, day) <
                             days_since_1970(year + month / 12, month % 12 + 1, 1));
}

static int take_micros(dl_str *rest)
{
    if (rest->size < 2 || rest->data[0] != '.' || !dl_is_digit(rest->data[1]))
        return DL_UNKNOWN;
    int micros = 0;
    size_t at = 1;
    for (int unit = 100000; at < rest->size && dl_is_digit(rest->data[at]); unit /= 10)
        micros += unit * (rest->data[at++] - '0');
    *rest = dl_after(*rest, at);
    return micros;
}

static void take_zone(dl_str *rest, dl_time *time)
{
    time->zoned = dl_starts(*rest, DL_S("Z"));
    if (time->zoned) {
        *rest = dl_after(*rest, 1);
        return;
    }
    dl_str after = *rest;
    bool west = dl_starts(after, DL_S("-"));
    int hours = take_part(&after, west ? '-' : '+');
    int minutes = dl_starts(after, DL_S(":")) ? take_part(&after, ':') : take_digits(&after, 2);
    time->zoned = hours >= 0 && minutes >= 0;
    if (time->zoned) {
        time->offset_minutes = (west ? -1 : 1) * (hours * 60 + minutes);
        *rest = after;
    }
}

/* Adds the time of day, if one follows. False for one that no clock shows. */
static bool take_clock(dl_str *rest, dl_time *time)
{
    dl_str after = dl_after(*rest, dl_starts(*rest, DL_S("T")) ? 1 : dl_skip_space(*rest, 0));
    bool apart = after.size < rest->size;
    int hour = take_digits(&after, after.size > 1 && after.data[1] == ':' ? 1 : 2);
    int minute = take_part(&after, ':');
    if (!apart || hour < 0 || minute < 0)
        return true;
    int second = take_part(&after, ':');
    time->micros = second >= 0 ? take_micros(&after) : DL_UNKNOWN;
    time->clock += (hour * 60 + minute) * 60 + (second >= 0 ? second : 0);
    take_zone(&after, time);
    *rest = after;
    return hour <= 23 && minute <= 59 && second <= 60;
}

dl_time dl_time_parse(dl_str text, size_t *used)
{
    dl_str rest = text;
    int year = take_digits(&rest, 4), month = take_part(&rest, '-'), day = take_part(&rest, '-');
    bool compact = year >= 0 && month < 0;
    if (compact) {
        month = year % 100;
        year = 2000 + year / 100;
        day = take_digits(&rest, 2);
    }
    if (!is_date(year, month, day))
        return (dl_time){0};
    dl_time time = {true, .clock = days_since_1970(year, month, day) * DAY_SECONDS,
                    .micros = DL_UNKNOWN};
    size_t after_date = rest.size;
    if (!take_clock(&rest, &time) || (compact && rest.size == after_date))
        return (dl_time){0};
    if (used != NULL)
        *used = text.size - rest.size;
    return time;
}

dl_time dl_time_at(int64_t unix_seconds)
{
    return (dl_time){.known = true, .zoned = true, .clock = unix_seconds, .micros = DL_UNKNOWN};
}

int64_t dl_time_seconds(dl_time time)
{
    return time.clock - (int64_t)time.offset_minutes * 60;
}

/* Writes the mark and exactly that many digits, and gives their end. */
DL_INLINE char *put_part(char *out, char mark, unsigned value, size_t digits)
{
    *out++ = mark;
    for (size_t at = digits; at > 0; value /= 10)
        out[--at] = (char)('0' + value % 10);
    return out + digits;
}

static char *put_date(char *out, int64_t days)
{
    int year = (int)(1970 + days * 400 / 146097) + 1;
    while (days_since_1970(year, 1, 1) > days)
        year--;
    int month = (int)dl_min((size_t)(days - days_since_1970(year, 1, 1)) / 29 + 1, 12);
    while (days_since_1970(year, month, 1) > days)
        month--;
    out = put_part(out, (char)('0' + year / 1000), (unsigned)year, 3);
    out = put_part(out, '-', (unsigned)month, 2);
    return put_part(out, '-', (unsigned)(days - days_since_1970(year, month, 0)), 2);
}

dl_str dl_time_text(dl_arena *arena, dl_time time)
{
    unsigned second = (unsigned)((time.clock % DAY_SECONDS + DAY_SECONDS) % DAY_SECONDS);
    int64_t days = (time.clock - second) / DAY_SECONDS;
    if (!time.known || days < days_since_1970(1, 1, 1) || days > days_since_1970(LAST_YEAR, 12, 31))
        return DL_NULL;
    char *start = dl_alloc_uninitialised(arena, sizeof "2027-01-02T16:39:02.469229+08:00");
    char *out = put_part(put_date(start, days), 'T', second / 3600, 2);
    out = put_part(out, ':', second / 60 % 60, 2);
    out = put_part(out, ':', second % 60, 2);
    if (time.micros != DL_UNKNOWN)
        out = put_part(out, '.', (unsigned)time.micros, 6);
    unsigned offset = (unsigned)abs(time.offset_minutes);
    if (time.zoned && offset == 0) {
        *out++ = 'Z';
    } else if (time.zoned) {
        out = put_part(out, time.offset_minutes < 0 ? '-' : '+', offset / 60, 2);
        out = put_part(out, ':', offset % 60, 2);
    }
    *out = '\0';
    return (dl_str){start, (size_t)(out - start)};
}
