#include "cli/filtering.h"

#include "classify/classify.h"
#include "cli/args.h"
#include "cli/console.h"
#include "render/lines.h"

#include <stdatomic.h>
#include <time.h>

const dl_option dl_filter_options[] = {
    {"since", 0, "TIME",
     "only deadlocks from TIME on: 2027-01-02, 2027-01-02T16:30Z, or an age such as 2h"},
    {"until", 0, "TIME", "only deadlocks up to TIME; a date includes the whole day"},
    {"database", 0, "NAME", "only deadlocks with a lock in this database"},
    {"table", 0, "NAME", "only deadlocks with a lock on this table, or database.table"},
    {"user", 0, "NAME", "only deadlocks in which this user took part"},
    {"pattern", 0, "PATTERN", "only deadlocks with this cause"},
    {"fingerprint", 0, "HEX", "only deadlocks whose fingerprint starts so"},
    {0},
};

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR };

/* An age counts back on this machine's clock, which is the best guess for a time with no zone. */
static dl_time time_ago(dl_str text)
{
    static const int seconds[] = {1, MINUTE, HOUR, DAY, 7 * DAY};
    const char *units = "smhdw",
               *unit = text.size > 1 ? strchr(units, text.data[text.size - 1]) : NULL;
    int64_t count = unit ? dl_number(dl_slice(text, 0, text.size - 1)) : DL_UNKNOWN;
    if (count == DL_UNKNOWN ||
        count > INT32_MAX / 7 / DAY * (int64_t)(7 * DAY / seconds[unit - units]))
        return (dl_time){0};
    time_t then = time(NULL) - count * seconds[unit - units];
    struct tm local = {0};
    localtime_r(&then, &local);
    dl_time result = dl_time_at(then + local.tm_gmtoff);
    result.offset_minutes = (int)(local.tm_gmtoff / MINUTE);
    return result;
}

/* The seconds that a time spans past its start, when it was given only to the day or minute. */
static int64_t span_of(dl_str text)
{
    const char *colon = memchr(text.data, ':', text.size);
    return colon == NULL ? DAY - 1 : colon[3] != ':' ? MINUTE - 1 : 0;
}

static bool time_from(const dl_args *args, const char *option, dl_time *limit, dl_error *err)
{
    dl_str text = dl_trim(dl_cstr(dl_args_get(args, option)));
    if (text.data == NULL)
        return true;
    size_t used = 0;
    *limit = dl_time_parse(text, &used);
    if (!limit->known || used < text.size)
        *limit = time_ago(text);
    else if (strcmp(option, "until") == 0)
        limit->clock += span_of(text);
    if (limit->known)
        return true;
    dl_fail(err, "--%s cannot be '%.*s'", option, DL_F(text));
    return dl_hint(err, "give a time such as 2027-01-02, '2027-01-02 16:30' or "
                        "2027-01-02T16:30:00Z, or an age such as 90s, 15m, 2h, 7d or 4w");
}

static dl_strs split_values(const dl_args *args, const char *option)
{
    dl_strs given = dl_args_all(args, option), values = {0};
    DL_EACH (list, given)
        for (size_t at = 0, size; at <= list->size; at += size + 1) {
            size = strcspn(list->data + at, ",");
            *DL_PUSH(args->arena, values) = dl_trim(dl_slice(*list, at, at + size));
        }
    return values;
}

bool dl_patterns_from(const dl_args *args, const char *option, dl_strs *patterns, dl_error *err)
{
    *patterns = split_values(args, option);
    DL_EACH (pattern, *patterns) {
        if (dl_pattern_summary(*pattern) != NULL || dl_equal(*pattern, DL_S("unknown")))
            continue;
        DL_LIST(const char *) ids = {0};
        do
            *DL_PUSH(args->arena, ids) = NULL;
        while ((*DL_LAST(ids) = dl_pattern_id(ids.count - 1)) != NULL);
        const char *nearest = dl_nearest(*pattern, ids.items);
        dl_fail(err, "--%s: there is no pattern '%.*s'", option, DL_F(*pattern));
        return nearest ? dl_hint(err, "did you mean %s?", nearest)
                       : dl_hint(err, "deadlens explain lists the patterns");
    }
    return true;
}

static bool check_fingerprints(dl_strs fingerprints, dl_error *err)
{
    DL_EACH (start, fingerprints)
        if (start->size == 0 || strspn(start->data, "0123456789abcdef") < start->size) {
            dl_fail(err, "--fingerprint cannot be '%.*s'", DL_F(*start));
            return dl_hint(err, "give a fingerprint as deadlens summary prints it, or its start");
        }
    return true;
}

/* An unset shell variable would otherwise filter everything out, and pass a gate. */
static bool check_not_empty(const dl_args *args, dl_error *err)
{
    DL_EACH (given, args->given)
        for (const dl_option *option = dl_filter_options; option->name != NULL; option++)
            if (given->option == option && given->value[0] == '\0')
                return dl_fail(err, "--%s needs a value", option->name);
    return true;
}

bool dl_filter_from(const dl_args *args, dl_filter *filter, dl_error *err)
{
    *filter = (dl_filter){
        .databases = dl_args_all(args, "database"),
        .tables = dl_args_all(args, "table"),
        .users = dl_args_all(args, "user"),
        .fingerprints = split_values(args, "fingerprint"),
    };
    if (!check_not_empty(args, err) || !time_from(args, "since", &filter->since, err) ||
        !time_from(args, "until", &filter->until, err))
        return false;
    if (dl_filter_is_backwards(filter))
        return dl_fail(err, "--since is later than --until, so nothing could match");
    return dl_patterns_from(args, "pattern", &filter->patterns, err) &&
           check_fingerprints(filter->fingerprints, err);
}

typedef struct {
    const dl_filter *filter;
    const dl_sink *sink;
    int64_t untimed;
    atomic_llong redacted; /* counted before the sink can redact any itself */
} filtered_sink;

static void *prepare(void *context, dl_arena *arena, dl_deadlock *deadlock)
{
    filtered_sink *self = context;
    if (!dl_filter_keeps(self->filter, deadlock))
        return NULL;
    if (deadlock->redacted)
        self->redacted++;
    return self->sink->prepare ? self->sink->prepare(self->sink->context, arena, deadlock)
                               : deadlock;
}

static bool take(void *context, dl_arena *arena, dl_deadlock *deadlock, void *prepared)
{
    filtered_sink *self = context;
    self->untimed += !deadlock->time.known;
    return self->sink->take(self->sink->context, arena, deadlock, prepared);
}

bool dl_read_filtered(const dl_args *args, const dl_filter *filter, const dl_analysis *how,
                      const dl_sink *sink, dl_reading *reading)
{
    filtered_sink self = {filter, sink};
    bool whole = dl_read_inputs(args, how, &(dl_sink){&self, prepare, take}, reading);
    if (self.untimed > 0 && (filter->since.known || filter->until.known))
        dl_say("kept %lld deadlock%s with no time, which --since and --until cannot judge; MySQL "
               "8.0 and later log the time with log_error_verbosity=3",
               (long long)self.untimed, self.untimed == 1 ? "" : "s");
    if (self.redacted > 0 && filter->users.count > 0)
        dl_say("kept %lld redacted deadlock%s, whose users --user cannot judge",
               (long long)self.redacted, self.redacted == 1 ? "" : "s");
    return whole;
}

int64_t dl_deadlocks_read(const dl_reading *reading)
{
    int64_t total = 0;
    DL_EACH (input, reading->inputs)
        total += input->deadlocks;
    return total;
}

dl_str dl_nothing_found(dl_arena *arena, const dl_reading *reading)
{
    int64_t total = dl_deadlocks_read(reading);
    const dl_input *first = reading->inputs.items;
    dl_buf out = {arena};
    if (total > 1) {
        dl_add_cstr(&out, "None of the ");
        dl_add_counted(&out, total, "deadlock");
    } else {
        dl_add_cstr(&out, total == 0 ? "No deadlock" : "The one deadlock");
    }
    dl_add_cstr(&out, " in ");
    if (reading->inputs.count == 1) {
        dl_add_format(&out, "%s (%s, ", first->name, dl_input_kind(first));
        dl_add_counted(&out, first->lines, "line");
        dl_add_char(&out, ')');
    } else {
        dl_add_counted(&out, (int64_t)reading->inputs.count, "input");
    }
    dl_add_cstr(&out, total == 0   ? "."
                      : total == 1 ? " does not match the filters."
                                   : " matches the filters.");
    return dl_text(&out);
}
