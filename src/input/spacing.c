/* Damage to line ends and spaces. */
#include "input/repairs.h"

/* Database GUIs show a newline in a cell as a symbol. */
DL_REGEX(odd_line_end, "(?:TRANSACTION:|GRANTED:|DEADLOCK|waiting|;;) *+(?:(\\r++\\n)|\\r|¶|↵)");
DL_REGEX(windows_line_end, "\\r\\n");
DL_REGEX(other_line_end, "\\r|¶|↵");

static void add_newline(dl_buf *out, const dl_match *match)
{
    (void)match;
    dl_add_char(out, '\n');
}

bool dl_mend_line_ends(dl_rewrite *rewrite)
{
    dl_str text = rewrite->from;
    dl_match found;
    bool possible = memchr(text.data, '\r', text.size) || memchr(text.data, '\xB6', text.size) ||
                    memchr(text.data, '\xB5', text.size);
    if (!possible || !dl_find(&odd_line_end, text, 0, &found))
        return false;
    dl_replace(rewrite, 0, text.size,
               dl_group(&found, 1).data ? &windows_line_end : &other_line_end, add_newline);
    return true;
}

#define WIDE_SPACE "\\xC2\\xA0|\\xE2\\x80[\\x80-\\x8A\\xAF]|\\xE3\\x80\\x80"
#define INVISIBLE                                                                                  \
    "\\xE2\\x80[\\x8B-\\x8F]|\\xE2\\x81\\xA0|\\xEF\\xBB\\xBF|\\xC2\\xAD|\\x1B\\[[\\d;]*+[mK]|"     \
    "\\x00++"
#define ODD_SPACE "(?:" WIDE_SPACE "|(?<![\\x80-\\xFF])\\xA0|" INVISIBLE ")"
DL_REGEX(
    odd_space_at_words, ODD_SPACE
    " {0,16}+(?:\\d++:|\\d{4}-\\d\\d-\\d\\dT|LOCK|TRANSACTION|ACTIVE|RECORD|Record lock|LATEST|"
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
