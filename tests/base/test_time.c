#include "base/time.h"

#include <setjmp.h>
#include <time.h>

#include <cmocka.h>

static void times_are_read_and_written(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        /* input, as ISO 8601, what is left */
        {"2027-01-02T16:39:02.469229Z 7", "2027-01-02T16:39:02.469229Z", " 7"},
        {"2021-04-11T22:40:05.1+08:00", "2021-04-11T22:40:05.100000+08:00", ""},
        {"2021-04-11T22:40:05.123456789-0330", "2021-04-11T22:40:05.123456-03:30", ""},
        {"2027-01-03  1:39:13 6", "2027-01-03T01:39:13", " 6"},
        {"090521  9:08:44", "2009-05-21T09:08:44", ""},
        {"2024-02-29 10:20", "2024-02-29T10:20:00", ""},
        {"2024-02-29 noon", "2024-02-29T00:00:00", " noon"},
        {"2023-02-29"},
        {"2023-13-01"},
        {"2023-01-01 24:00"},
        {"090521"},
        {"2023-1-1"},
        {""},
    };
    dl_arena arena = {0};
    for (size_t i = 0; i < DL_COUNT(cases); i++) {
        size_t used = 0;
        dl_time time = dl_time_parse(dl_cstr(cases[i][0]), &used);
        assert_int_equal(time.known, cases[i][1] != NULL);
        if (time.known) {
            assert_string_equal(dl_time_text(&arena, time).data, cases[i][1]);
            assert_string_equal(cases[i][0] + used, cases[i][2]);
        }
    }
    dl_arena_free(&arena);
}

static void the_calendar_agrees_with_the_c_library(void **state)
{
    (void)state;
    dl_arena arena = {0};
    for (time_t moment = -2000000000; moment < 8000000000; moment += 86399 * 3 + 7) {
        char wanted[32];
        struct tm parts;
        strftime(wanted, sizeof wanted, "%FT%TZ", gmtime_r(&moment, &parts));
        assert_string_equal(dl_time_text(&arena, dl_time_at(moment)).data, wanted);
        assert_int_equal(dl_time_seconds(dl_time_parse(dl_cstr(wanted), NULL)), moment);
        dl_arena_reset(&arena);
    }
    dl_arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(times_are_read_and_written),
        cmocka_unit_test(the_calendar_agrees_with_the_c_library),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
