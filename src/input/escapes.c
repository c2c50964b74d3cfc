/* Newlines written as escapes: the client's batch mode, a JSON or Python string, syslog's #012. */
#include "input/repairs.h"

#include <stdlib.h>

#define LINE_END "(?:TRANSACTION:|GRANTED:|LOCK\\(S\\):|WITH:|DEADLOCK|OUTPUT|waiting|;;)"
DL_REGEX(escaped_line_end, LINE_END " *+(?:(?:\\\\++r)?\\\\++(?:n|u000[aA]|x0[aA])|(#01[25]))");
DL_REGEX(octal, "#(0[0-3][0-7])");
DL_REGEX(backslash,
         "\\\\(?:([nrt0])|x([[:xdigit:]]{2})|u([dD][89abAB][[:xdigit:]]{2})\\\\u([[:xdigit:]]{4})|"
         "(?|u([[:xdigit:]]{4})|U([[:xdigit:]]{8}))|([\\\\\"'/]))");
enum { CONTROL = 1, BYTE, HIGH_SURROGATE, LOW_SURROGATE, CODE_POINT, ITSELF };

static uint32_t value_of(const dl_match *match, size_t group, int base)
{
    char digits[9] = {0};
    dl_str text = dl_captured(match, group);
    memcpy(digits, text.data, text.size);
    return (uint32_t)strtoul(digits, NULL, base);
}

static void add_octal(dl_buf *out, const dl_match *match)
{
    dl_add_char(out, (char)value_of(match, 1, 8));
}

static void add_escaped(dl_buf *out, const dl_match *match)
{
    size_t group = match->groups - 1;
    char first = dl_captured(match, group).data[0];
    if (group == CONTROL)
        dl_add_char(out, (char)(first == 'n'   ? '\n'
                                : first == 'r' ? '\r'
                                : first == 't' ? '\t'
                                               : ' '));
    else if (group == ITSELF)
        dl_add_char(out, first);
    else if (group == BYTE)
        dl_add_char(out, (char)value_of(match, group, 16));
    else if (group == CODE_POINT)
        dl_add_code_point(out, value_of(match, group, 16));
    else
        dl_add_code_point(out, 0x10000 + ((value_of(match, HIGH_SURROGATE, 16) & 0x3FF) << 10) +
                                   (value_of(match, LOW_SURROGATE, 16) & 0x3FF));
}

void dl_keep_unescaped(dl_rewrite *rewrite, size_t start, size_t end)
{
    if (memchr(rewrite->from.data + start, '\\', end - start) == NULL)
        dl_keep(rewrite, start, end);
    else
        dl_replace(rewrite, start, end, &backslash, add_escaped);
}

bool dl_undo_escapes(dl_rewrite *rewrite)
{
    dl_str text = rewrite->from;
    size_t done = 0;
    for (dl_match found; dl_find(&escaped_line_end, text, done, &found);) {
        size_t start = dl_line_start(text, found.start), end = dl_line_end(text, found.start);
        dl_keep(rewrite, done, start);
        if (dl_group(&found, 1).data != NULL)
            dl_replace(rewrite, start, end, &octal, add_octal);
        else
            dl_keep_unescaped(rewrite, start, end);
        done = end;
    }
    if (done > 0)
        dl_keep(rewrite, done, text.size);
    return done > 0;
}
