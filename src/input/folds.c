/* Lines that a terminal folded at one column. Lines wrapped between words need no repair. */
#include "input/repairs.h"
#include "parse/grammar.h"

DL_REGEX(long_line,
         "(?m)^(?:(RECORD LOCKS)|(M\\w++ thread id )|TRANSACTION |LOCK WAIT |Record lock, |"
         " ?\\d++: len )[^\\n[]*+$");
enum { LOCK_LINE = 1, THREAD_LINE };

static size_t characters(dl_str line)
{
    size_t count = 0;
    for (size_t i = 0; i < line.size; i++)
        count += (line.data[i] & 0xC0) != 0x80;
    return count;
}

static bool goes_on(dl_str text, size_t line_end)
{
    dl_token next;
    return line_end + 1 < text.size && text.data[line_end + 1] != '\n' &&
           (!dl_token_at(text, line_end + 1, &next) ||
            (dl_is_digit(text.data[line_end + 1]) && next.kind == DL_TOKEN_MEMBER));
}

static bool is_broken_lock(dl_str text, size_t start)
{
    dl_token lock;
    return !dl_token_at(text, start, &lock) || !dl_token_has(&lock, DL_LOCK_TABLE) ||
           !dl_token_has(&lock, DL_LOCK_OWNER) || !dl_token_has(&lock, DL_LOCK_MODE) ||
           dl_skip_space(text, lock.match.end) < dl_line_end(text, lock.match.end);
}

/* The width that no line passes, if lock lines stop there and some word is broken by it; or 0. */
static size_t folding_column(dl_str text)
{
    size_t column = 0, folded = 0;
    bool breaks_words = false, has_lock = false;
    for (dl_match line = {0}; dl_find(&long_line, text, line.end, &line);) {
        size_t width = characters(dl_group(&line, 0));
        if (width > column) {
            column = width;
            folded = 0;
            breaks_words = has_lock = false;
        }
        if (width < column || !goes_on(text, line.end))
            continue;
        bool is_lock = dl_group(&line, LOCK_LINE).data != NULL;
        folded++;
        breaks_words = breaks_words || (is_lock ? is_broken_lock(text, line.start)
                                                : dl_group(&line, THREAD_LINE).data != NULL);
        has_lock = has_lock || is_lock;
    }
    return folded >= 2 && has_lock && breaks_words ? column : 0;
}

bool dl_join_folded_lines(dl_rewrite *rewrite)
{
    dl_str text = rewrite->from;
    size_t column = folding_column(text);
    for (size_t at = 0, end; column > 0 && at < text.size; at = end + 1) {
        end = dl_line_end(text, at);
        bool folded = characters(dl_slice(text, at, end)) == column && goes_on(text, end);
        dl_keep(rewrite, at, folded ? end : dl_min(end + 1, text.size));
    }
    return column > 0;
}
