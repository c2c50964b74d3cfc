#include "render/phrases.h"

#include "render/lines.h"

enum { DATE_SIZE = sizeof "2027-01-02" - 1, CLOCK_END = sizeof "2027-01-02T16:57:55" - 1 };

dl_str dl_count_text(dl_arena *arena, int64_t count)
{
    dl_buf out = {arena};
    dl_add_count(&out, count);
    return dl_text(&out);
}

dl_str dl_counted(dl_arena *arena, int64_t count, const char *noun)
{
    dl_buf out = {arena};
    dl_add_counted(&out, count, noun);
    return dl_text(&out);
}

dl_str dl_share(dl_arena *arena, int64_t part, int64_t whole)
{
    double percent = 100.0 * (double)part / (double)whole;
    if (part == 0 || part == whole)
        return part == 0 ? DL_S("0%") : DL_S("100%");
    if (percent < 0.1 || percent > 99.9)
        return percent < 0.1 ? DL_S("<0.1%") : DL_S(">99.9%");
    return dl_format(arena, "%.1f%%", percent);
}

dl_str dl_duration(dl_arena *arena, int64_t seconds)
{
    static const struct {
        int64_t seconds;
        const char *name;
    } units[] = {{86400, "day"}, {3600, "hour"}, {60, "minute"}};
    for (size_t i = 0; i < DL_COUNT(units); i++)
        if (seconds > 0 && seconds % units[i].seconds == 0)
            return dl_counted(arena, seconds / units[i].seconds, units[i].name);
    return dl_counted(arena, seconds, "second");
}

dl_str dl_moment(dl_arena *arena, dl_time time)
{
    time.micros = DL_UNKNOWN;
    dl_str iso = dl_time_text(arena, time);
    if (iso.size < CLOCK_END)
        return iso;
    dl_str zone = dl_ends(iso, DL_S("Z")) ? DL_S("UTC") : dl_after(iso, CLOCK_END);
    dl_buf out = {arena};
    dl_add(&out, dl_slice(iso, 0, CLOCK_END));
    out.data[DATE_SIZE] = ' ';
    dl_add_repeat(&out, ' ', zone.size > 0);
    dl_add(&out, zone);
    return dl_text(&out);
}

dl_str dl_period(dl_arena *arena, dl_time first, dl_time last)
{
    dl_str from = dl_moment(arena, first), to = dl_moment(arena, last);
    if (dl_equal(from, to) || from.size < CLOCK_END || to.size < CLOCK_END)
        return from;
    if (dl_equal(dl_after(from, CLOCK_END), dl_after(to, CLOCK_END))) {
        from.size = CLOCK_END;
        if (dl_starts(to, dl_slice(from, 0, DATE_SIZE)))
            to = dl_after(to, DATE_SIZE + 1);
    }
    return dl_format(arena, "%.*s to %.*s", DL_F(from), DL_F(to));
}

dl_str dl_location(dl_arena *arena, dl_str name, int64_t line)
{
    if (name.data == NULL || line == DL_UNKNOWN)
        return name;
    return dl_format(arena, "%.*s:%lld", DL_F(name), (long long)line);
}

dl_str dl_code(dl_arena *arena, dl_str text)
{
    return text.size > 0 ? dl_format(arena, "`%.*s`", DL_F(text)) : DL_NULL;
}

dl_str dl_verdict_text(dl_arena *arena, dl_str pattern, dl_confidence confidence)
{
    if (dl_equal(pattern, DL_S("unknown")))
        return pattern;
    return dl_format(arena, "%.*s (%s)", DL_F(pattern), dl_confidence_name(confidence));
}
