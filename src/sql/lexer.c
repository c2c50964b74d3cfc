#include "sql/lexer.h"

/* What a byte can start. The classes from LETTER on also continue a word. */
typedef enum { MARK, SPACE, OPERATOR, SIGIL, QUOTE, LEAD, LETTER, DIGIT } byte_class;

/* A MARK is a token by itself. A LEAD may start a no-break space or a typographic quote. */
// clang-format off
static const uint8_t classes[256] = {
    ['\t' ... '\r'] = SPACE, [' '] = SPACE,
    ['#'] = OPERATOR, ['/'] = OPERATOR, ['.'] = OPERATOR, ['-'] = OPERATOR, ['<'] = OPERATOR,
    ['>'] = OPERATOR, ['!'] = OPERATOR, [':'] = OPERATOR, ['|'] = OPERATOR, ['&'] = OPERATOR,
    ['@'] = SIGIL, ['?'] = SIGIL,
    ['\''] = QUOTE, ['"'] = QUOTE, ['`'] = QUOTE,
    [0xC2] = LEAD, [0xE2] = LEAD,
    ['A' ... 'Z'] = LETTER, ['a' ... 'z'] = LETTER, ['_'] = LETTER, ['$'] = LETTER,
    [0x80 ... 0xC1] = LETTER, [0xC3 ... 0xE1] = LETTER, [0xE3 ... 0xFF] = LETTER,
    ['0' ... '9'] = DIGIT,
};
// clang-format on

static byte_class class_of(char c)
{
    return classes[(uint8_t)c];
}

static char peek(dl_str text, size_t at)
{
    return (char)(at < text.size ? text.data[at] : '\0');
}

/* Editors and web pages put these two into pasted SQL. */
static bool is_no_break_space(dl_str text, size_t at)
{
    return dl_starts(dl_after(text, at), DL_S("\xC2\xA0"));
}

/* 1 for a single typographic quote, 2 for a double one, otherwise 0. */
static int typographic_quote(dl_str text, size_t at)
{
    if (!dl_starts(dl_after(text, at), DL_S("\xE2\x80")))
        return 0;
    int pair = (uint8_t)peek(text, at + 2) & ~1;
    return pair == 0x98 ? 1 : pair == 0x9C ? 2 : 0;
}

static inline size_t word_end(dl_str text, size_t at)
{
    for (;; at++) {
        while (at < text.size && class_of(text.data[at]) >= LETTER)
            at++;
        if (class_of(peek(text, at)) != LEAD || is_no_break_space(text, at) ||
            typographic_quote(text, at))
            return at;
    }
}

static size_t digits_end(dl_str text, size_t at)
{
    while (dl_is_digit(peek(text, at)))
        at++;
    return at;
}

static dl_sql_token token_to(dl_sql_kind kind, dl_str text, size_t end)
{
    return (dl_sql_token){kind, {text.data, end}};
}

static dl_sql_token unclosed(dl_sql_kind kind, dl_str text)
{
    return (dl_sql_token){kind, text, true};
}

static bool can_follow_string(char c)
{
    return c == '\0' || c == ',' || c == ')' || c == ';' || dl_is_space(c);
}

/* A report does not say whether NO_BACKSLASH_ESCAPES was on. Where reading \' as an escape makes a
 * string run up to the start of another, it was; otherwise that one's text would pass for code. */
static dl_sql_token quoted(dl_str text, size_t opening)
{
    enum { FARTHEST_STRING = 512 }; /* bounds what is read twice */
    char quote = text.data[opening];
    dl_sql_kind kind = quote == '`' ? DL_SQL_NAME : DL_SQL_STRING;
    size_t plain_end = 0;
    for (size_t at = opening + 1; at < text.size; at++) {
        if (text.data[at] == '\\' && kind == DL_SQL_STRING) {
            if (peek(text, ++at) == quote && plain_end == 0 &&
                can_follow_string(peek(text, at + 1)))
                plain_end = at + 1;
        } else if (text.data[at] == quote && peek(text, ++at) != quote) {
            bool runs_on = plain_end > 0 && at - plain_end < FARTHEST_STRING &&
                           !can_follow_string(peek(text, at));
            return token_to(kind, text, runs_on ? plain_end : at);
        }
    }
    return unclosed(kind, text);
}

/* A closing quote with a letter after it is an apostrophe. */
static dl_sql_token typographic(dl_str text)
{
    int quote = typographic_quote(text, 0);
    for (size_t at = 3; at < text.size; at++)
        if (typographic_quote(text, at) == quote && class_of(peek(text, at + 3)) < LETTER)
            return token_to(DL_SQL_STRING, text, at + 3);
    return unclosed(DL_SQL_STRING, text);
}

static dl_sql_token word(dl_str text)
{
    size_t end = word_end(text, 1);
    if (end == 1 && peek(text, 1) == '\'' && strchr("xXbBnN", text.data[0]) != NULL)
        return quoted(text, 1);
    return token_to(DL_SQL_WORD, text, end);
}

static size_t decimal_end(dl_str text)
{
    size_t end = digits_end(text, 0);
    if (peek(text, end) == '.')
        end = digits_end(text, end + 1);
    if ((peek(text, end) | ' ') != 'e')
        return end;
    size_t exponent = end + 1 + (peek(text, end + 1) == '-' || peek(text, end + 1) == '+');
    return dl_is_digit(peek(text, exponent)) ? digits_end(text, exponent) : end;
}

/* A name may start with digits too: 4_1_swap, db.2fa. */
static dl_sql_token number(dl_str text)
{
    if (text.data[0] == '0' && (peek(text, 1) == 'x' || peek(text, 1) == 'b'))
        return token_to(DL_SQL_NUMBER, text, word_end(text, 2));
    size_t end = decimal_end(text);
    if (class_of(peek(text, end)) < LETTER)
        return token_to(DL_SQL_NUMBER, text, end);
    return text.data[0] == '.' ? token_to(DL_SQL_SYMBOL, text, 1) : word(text);
}

static dl_sql_token variable(dl_str text)
{
    size_t end = text.data[0] == '?' ? 1 : word_end(text, peek(text, 1) == '@' ? 2 : 1);
    return token_to(DL_SQL_VARIABLE, text, end);
}

static dl_sql_token block_comment(dl_str text)
{
    const char *end = memmem(text.data + 2, text.size - 2, "*/", 2);
    return end ? token_to(DL_SQL_COMMENT, text, (size_t)(end + 2 - text.data))
               : unclosed(DL_SQL_COMMENT, text);
}

static dl_sql_token symbol(dl_str text)
{
    char first = text.data[0], second = peek(text, 1);
    size_t size = 1;
    switch (first) {
    case '#':
        return token_to(DL_SQL_COMMENT, text, dl_line_end(text, 0));
    case '/':
        return second == '*' ? block_comment(text) : token_to(DL_SQL_SYMBOL, text, 1);
    case '.':
        return dl_is_digit(second) ? number(text) : token_to(DL_SQL_SYMBOL, text, 1);
    case '-':
        if (second == '-' && (uint8_t)peek(text, 2) <= ' ')
            return token_to(DL_SQL_COMMENT, text, dl_line_end(text, 0));
        size += second == '>' ? 1 + (peek(text, 2) == '>') : 0;
        break;
    case '<':
        size += second == '=' ? 1 + (peek(text, 2) == '>') : second == '>' || second == '<';
        break;
    default:
        size += second == '=' || second == first;
    }
    return token_to(DL_SQL_SYMBOL, text, size);
}

static dl_sql_token token_at(dl_str text)
{
    switch (class_of(text.data[0])) {
    case QUOTE:
        return quoted(text, 0);
    case SIGIL:
        return variable(text);
    case DIGIT:
        return number(text);
    case MARK:
        return token_to(DL_SQL_SYMBOL, text, 1);
    case OPERATOR:
        return symbol(text);
    default:
        return typographic_quote(text, 0) ? typographic(text) : word(text);
    }
}

dl_str dl_sql_skip_space(dl_str text)
{
    size_t at = 0;
    for (; at < text.size; at++) {
        if (class_of(text.data[at]) == LEAD && is_no_break_space(text, at))
            at++;
        else if (class_of(text.data[at]) != SPACE)
            break;
    }
    return dl_after(text, at);
}

__attribute__((noinline)) static dl_sql_token any_token(dl_str text)
{
    text = dl_sql_skip_space(text);
    return text.size > 0 ? token_at(text) : token_to(DL_SQL_END, text, 0);
}

/* Most tokens are marks and plain words, which are found here without a call. */
__attribute__((always_inline)) inline dl_sql_token dl_sql_next(dl_str *rest)
{
    if (rest->size == 0)
        return token_to(DL_SQL_END, *rest, 0);
    const char *start = rest->data, *end = start + rest->size;
    start += *start == ' ' && start + 1 < end;
    byte_class first = class_of(*start), after = MARK;
    const char *next = start + 1;
    if (first == LETTER)
        while (next < end && (after = class_of(*next)) >= LETTER)
            next++;
    dl_sql_kind kind = first == MARK ? DL_SQL_SYMBOL : DL_SQL_WORD;
    bool open = false;
    if (first != MARK && (first != LETTER || after == QUOTE || after == LEAD)) {
        dl_sql_token other = any_token((dl_str){start, (size_t)(end - start)});
        kind = other.kind;
        open = other.open;
        start = other.text.data;
        next = start + other.text.size;
    }
    *rest = (dl_str){next, (size_t)(end - next)};
    return (dl_sql_token){kind, {start, (size_t)(next - start)}, open};
}

dl_sql_token dl_sql_next_code(dl_str *rest)
{
    while (true) {
        /* Returned member by member: a copy of the whole would wait for their stores. */
        const dl_sql_token token = dl_sql_next(rest);
        if (token.kind != DL_SQL_COMMENT)
            return (dl_sql_token){token.kind, {token.text.data, token.text.size}, token.open};
    }
}

bool dl_sql_is(dl_sql_token token, const char *word)
{
    return (token.kind == DL_SQL_WORD || token.kind == DL_SQL_SYMBOL) &&
           (token.text.data[0] | ' ') == (word[0] | ' ') &&
           dl_equal_fold(token.text, dl_cstr(word));
}
