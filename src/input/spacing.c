/* Damage to line ends and spaces. */
#include "input/repairs.h"
#include "parse/grammar.h"

/* A statement can hold a CR of its own, which then stands before the one that was added. */
DL_REGEX(carriage_return_after_words, "(?:[:;)]|\\d|waiting|gap) ?\\r\\n?(?:TRANSACTION |RECORD "
                                      "LOCKS|Record lock|\\r|MySQL th|MariaDB th|(?<=;;\\r\\n))");
DL_REGEX(carriage_return, "\\r\\n?");
DL_REGEX(returned_line, "\\r(\\n)");

static void add_newline(dl_buf *out, const dl_match *match)
{
    (void)match;
    dl_add_char(out, '\n');
}

bool dl_mend_line_ends(dl_rewrite *rewrite)
{
    dl_str text = rewrite->from;
    if (memchr(text.data, '\r', text.size) == NULL)
        return false;
    size_t first_end = dl_line_end(text, 0);
    bool only_returns = first_end + 1 >= text.size && !dl_ends(text, DL_S("\r\n"));
    bool from_windows = first_end > 0 && first_end < text.size && text.data[first_end - 1] == '\r';
    if (!from_windows && !dl_find(&carriage_return_after_words, text, 0, NULL))
        return false;
    dl_replace(rewrite, 0, text.size, only_returns ? &carriage_return : &returned_line,
               add_newline);
    return true;
}

#define WIDE_SPACE "\\xC2\\xA0|\\xE2\\x80[\\x80-\\x8A\\xAF]|\\xE3\\x80\\x80"
#define INVISIBLE                                                                                  \
    "\\xE2\\x80[\\x8B-\\x8F]|\\xE2\\x81\\xA0|\\xEF\\xBB\\xBF|\\xC2\\xAD|\\x1B\\[[\\d;]*+[mK]|"     \
    "\\x00++"
#define ODD_SPACE "(?:" WIDE_SPACE "|(?<![\\x80-\\xFF])\\xA0|" INVISIBLE ")"
DL_REGEX(odd_space_at_words, ODD_SPACE
         "++ *+(?:\\d++:|\\d{4}-\\d\\d-\\d\\dT|LOCK|TRANSACTION|ACTIVE|RECORD|Record lock|LATEST|"
         "My[Ss][Qq][Ll]|mysql|lock[ _s]|thread|table|trx|hex|waiting|\\*\\*\\*|\\(\\d++\\))");
DL_REGEX(odd_space, "(" WIDE_SPACE "|(?<![\\x80-\\xFF])\\xA0)|" INVISIBLE);

static void add_plain_space(dl_buf *out, const dl_match *match)
{
    if (dl_group(match, 1).data != NULL)
        dl_add_char(out, ' ');
}

bool dl_mend_spaces(dl_rewrite *rewrite)
{
    if (!dl_find(&odd_space_at_words, rewrite->from, 0, NULL))
        return false;
    dl_replace(rewrite, 0, rewrite->from.size, &odd_space, add_plain_space);
    return true;
}

DL_REGEX(log_time, "\\d{4}-\\d\\d-\\d\\d[T ][ \\d]\\d:\\d\\d:\\d\\d\\S*+ \\w++ \\[");

/* The server writes a line in pieces, and another thread's message can land between them. */
bool dl_remove_interruptions(dl_rewrite *rewrite)
{
    dl_str text = rewrite->from;
    size_t done = 0;
    dl_token token;
    for (dl_match time = {0}; dl_find(&log_time, text, time.end, &time);) {
        if (!dl_token_at(text, time.start, &token) || token.kind != DL_TOKEN_MESSAGE)
            continue;
        dl_keep(rewrite, done, time.start);
        done = time.end = token.match.end;
    }
    if (done > 0)
        dl_keep(rewrite, done, text.size);
    return done > 0;
}

DL_REGEX(lock_line, "(?m)^RECORD LOCKS.*+");
DL_REGEX(report_line,
         "(?m)^(?:TRANSACTION |LOCK WAIT |M\\w++ thread id |Record lock, | ?\\d++: len ).*+");

static size_t characters(dl_str line)
{
    size_t count = 0;
    for (size_t i = 0; i < line.size; i++)
        count += (line.data[i] & 0xC0) != 0x80;
    return count;
}

/* A terminal folds at one column, even inside a word. Lock lines are the longest, so all of them
 * reach that column and go on, and no other line passes it. Gives the column, or 0. */
static size_t folding_column(dl_str text)
{
    size_t column = 0, folded = 0;
    dl_token next;
    for (dl_match line = {0}; dl_find(&lock_line, text, line.end, &line);) {
        if (line.end + 1 >= text.size || text.data[line.end + 1] == '\n' ||
            dl_token_at(text, line.end + 1, &next))
            continue;
        size_t width = characters(dl_group(&line, 0));
        if (folded++ > 0 && width + 1 != column && width != column && width != column + 1)
            return 0;
        column = dl_max(column, width);
    }
    for (dl_match line = {0}; folded > 0 && dl_find(&report_line, text, line.end, &line);)
        if (characters(dl_group(&line, 0)) > column)
            return 0;
    return folded >= 2 ? column : 0;
}

bool dl_join_folded_lines(dl_rewrite *rewrite)
{
    dl_str text = rewrite->from;
    size_t column = folding_column(text);
    dl_token next;
    for (size_t at = 0, end; column > 0 && at < text.size; at = end + 1) {
        end = dl_line_end(text, at);
        bool folded = characters(dl_slice(text, at, end)) == column &&
                      !(dl_token_at(text, end + 1, &next) && next.kind != DL_TOKEN_COUNTS);
        dl_keep(rewrite, at, folded ? end : dl_min(end + 1, text.size));
    }
    return column > 0;
}
