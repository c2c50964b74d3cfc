/* Damage to line ends and spaces. */
#include "input/repairs.h"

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
