/* HTML and Markdown, as a ticket or a forum stores a paste. */
#include "input/repairs.h"

#include <stdlib.h>

#define ATTRIBUTES "(?:\\s[^<>]{0,1000}+)?/?>"
#define BLOCK "(?:br|p|div|li|tr|pre|h[1-6]|blockquote|textarea)"
#define INLINE                                                                                     \
    "(?:span|code|b|i|u|a|em|strong|font|mark|tt|samp|td|th|ol|ul|table|tbody|html|head|body|"     \
    "meta|"                                                                                        \
    "title|!doctype|wbr|hr|img)"

DL_REGEX(verbatim_element, "(?i)<(?:pre|code|textarea)" ATTRIBUTES);
#define TAG "</?(?i:" BLOCK "|" INLINE ")" ATTRIBUTES
DL_REGEX(marked_up, "(?:TRANSACTION|GRANTED|LOCKS?|\\(s\\)|\\(\\d\\)|bits \\d++|table |;;)[: ]{0,2}"
                    "(?:" TAG "|&#?\\w{2,8};)|" TAG "[-* ]*+(?:LATEST|TRANSACTION|RECORD|\\(1\\))");
/* A run of tags that ends a line makes one newline, with or without one in the source. */
DL_REGEX(html, "(?i)(?:</?(" BLOCK ")" ATTRIBUTES ")(?:</?(?:p|div|li|tr|" INLINE ")" ATTRIBUTES
               ")*+(?:\\n(?:[ \\t]*+</?(?:p|div|li|tr)" ATTRIBUTES ")?)?|</?" INLINE ATTRIBUTES
               "|&(?:#(\\d{1,7})|#x([[:xdigit:]]{1,6})|([a-z]{2,8}));");
enum { LINE_BREAK = 1, DECIMAL, HEX, NAMED };

static dl_str named_entity(dl_str name)
{
    static const char *const entities[][2] = {
        {"lt", "<"},    {"gt", ">"},    {"amp", "&"},    {"quot", "\""}, {"apos", "'"},
        {"nbsp", " "},  {"grave", "`"}, {"ast", "*"},    {"lpar", "("},  {"rpar", ")"},
        {"lsquo", "‘"}, {"rsquo", "’"}, {"ldquo", "“"},  {"rdquo", "”"}, {"hellip", "…"},
        {"ndash", "–"}, {"mdash", "—"}, {"lowbar", "_"}, {"ensp", " "},  {"emsp", " "},
    };
    for (size_t i = 0; i < DL_COUNT(entities); i++)
        if (dl_equal(name, dl_cstr(entities[i][0])))
            return dl_cstr(entities[i][1]);
    return DL_NULL;
}

static void add_html_text(dl_buf *out, const dl_match *match)
{
    size_t group = match->groups - 1;
    dl_str text = dl_captured(match, group);
    if (group == LINE_BREAK)
        dl_add_char(out, '\n');
    else if (group == DECIMAL || group == HEX)
        dl_add_code_point(out, (uint32_t)strtoul(text.data, NULL, group == HEX ? 16 : 10));
    else if (group == NAMED)
        dl_add(out, named_entity(text).data ? named_entity(text) : dl_group(match, 0));
}

bool dl_opens_html(dl_str text)
{
    return text.size > 0 && memchr(text.data, '<', text.size) != NULL &&
           dl_find(&verbatim_element, text, 0, NULL);
}

bool dl_undo_html(dl_rewrite *rewrite)
{
    if (!dl_opens_html(rewrite->from) && !dl_find(&marked_up, rewrite->from, 0, NULL))
        return false;
    dl_replace(rewrite, 0, rewrite->from.size, &html, add_html_text);
    return true;
}

DL_REGEX(escaped_words,
         "\\\\(?:\\*\\\\\\*\\\\\\*|(?<=lock\\\\)_mode|_fields|\\(s\\\\\\)|(?<=of table \\\\)`)");
DL_REGEX(markdown_escape, "\\\\(?:([!-/:-@[-`{-~])|(?=\\n))");
#define STRONG "(?<![*/])\\*\\*(?![*/])"
DL_REGEX(
    stressed_words, STRONG
    "(?:RECORD LOCKS|TRANSACTION|lock[_ ]mode|MySQL thread|LOCK WAIT|"
    "locks |waiting|index |\\(\\d|HOLDS|WAITING|(?<=\\n\\*\\*)(?i:update|insert|delete|select) )");
DL_REGEX(strong, STRONG);

bool dl_undo_markdown(dl_rewrite *rewrite)
{
    dl_regex *markup = dl_find(&escaped_words, rewrite->from, 0, NULL)    ? &markdown_escape
                       : dl_find(&stressed_words, rewrite->from, 0, NULL) ? &strong
                                                                          : NULL;
    if (markup != NULL)
        dl_replace(rewrite, 0, rewrite->from.size, markup, NULL);
    return markup != NULL;
}
