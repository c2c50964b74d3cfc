#include "input/signs.h"

#include "base/regex.h"
#include "model/batch.h"

/* One literal word leads, so that PCRE2 passes over gigabytes of other messages at memory speed. */
DL_REGEX(lock_words, "(?i)lock(?:(?<=deadlock)|s?[^a-z].{0,16}?(?:struct|wait|mode|space|heap|"
                     "conflict|\\(s\\)|s\\)|to be|index))");
DL_REGEX(report_start, "TRANSACTION(?!S)|ROLL BACK");

/* clang-format off */
#define AFTER_TIME "\\d:\\d\\d:\\d\\d[^\\s\"]*+[\\s|\",]++"
#define LEVEL "\\[(?:Note|Warning|System)\\] |\\[ERROR\\] (?:\\[MY-|InnoDB|mysqld|mariadbd|WSREP|Slave|Aborting)"
DL_REGEX(log_line,
    AFTER_TIME "(?:\\d++[\\s|\",]++(?:" LEVEL "|\\w++[\\s|\",]++MY-0)|(?:\\w++ )?InnoDB: |mysqld_safe )"
    "|\\d{6} [ \\d]\\d:\\d\\d:\\d\\d (?:" LEVEL ")" /* before 5.6 */
    "|\"err_code\"\\s*+:\\s*+\\d{5},\\s*+\"s");
/* clang-format on */
DL_REGEX(status_start, "INNODB MONITOR OUTPUT|SEMAPHORES");
DL_REGEX(status_past_deadlock, "Trx id counter|TRANSACTIONS\\W{1,8}n?-");
DL_REGEX(error_1213, "Deadlock found when trying to get lock|ER_LOCK_DEADLOCK");
DL_REGEX(lock_timeout, "Lock wait timeout exceeded|ER_LOCK_WAIT_TIMEOUT");
DL_REGEX(galera, "BF-BF|Priority TRANSACTION|cluster conflict|BF abort|WSREP:? .{0,40}conflict");
DL_REGEX(postgresql, "waits for \\w+Lock on|ERROR: ++deadlock detected|40P01");
DL_REGEX(client_error, "ERROR \\d{4} \\(\\w{5}\\)|(?:mysql|mariadb): (?:command not found|not "
                       "found|\\[ERROR\\]|unknown)");

enum { GLANCE = 4096 };

bool dl_may_hold_report(dl_str text)
{
    /* A report that the text's end cuts short may not have come to its first lock yet. */
    return dl_find(&lock_words, text, 0, NULL) ||
           dl_find(&report_start, text, text.size - dl_min(text.size, GLANCE), NULL);
}

unsigned dl_signs_in(dl_str text, bool may_hold_report)
{
    const struct {
        dl_sign sign;
        dl_regex *regex;
    } near_misses[] = {
        {DL_SIGN_ERROR_1213, &error_1213},
        {DL_SIGN_LOCK_TIMEOUT, &lock_timeout},
        {DL_SIGN_GALERA, &galera},
        {DL_SIGN_POSTGRESQL, &postgresql},
        {DL_SIGN_CLIENT_ERROR, &client_error},
    };
    unsigned signs = dl_skip_space(text, 0) < text.size ? DL_SIGN_TEXT : 0;
    dl_match start;
    if (dl_find(&log_line, text, 0, NULL))
        signs |= DL_SIGN_ERROR_LOG;
    else if (dl_find(&status_start, text, 0, &start) &&
             dl_find(&status_past_deadlock, text, start.end, NULL))
        signs |= DL_SIGN_STATUS;
    if (!may_hold_report)
        text.size = dl_min(text.size, GLANCE);
    for (size_t i = 0; i < DL_COUNT(near_misses); i++)
        if (dl_find(near_misses[i].regex, text, 0, NULL))
            signs |= near_misses[i].sign;
    return signs;
}
