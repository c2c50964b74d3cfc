/* Text before every line: syslog, journald, docker, compose, kubectl, quoting, bullets,
 * indentation. No format is listed. A prefix is whatever stands, in one shape, before several kinds
 * of line. */
#include "input/repairs.h"
#include "parse/grammar.h"

enum { MOST_SHAPES = 8, LONGEST_PREFIX = 400, KINDS_TO_BELIEVE = 3, NO_MATCH = -1 };

typedef struct {
    dl_str sample;
    unsigned kinds; /* of the tokens that it was seen before */
} shape;

typedef struct {
    shape items[MOST_SHAPES];
    size_t count;
    bool bare_lines; /* some lines of reports have no prefix */
} shapes;

static bool is_letter(char c)
{
    return dl_lower(c) >= 'a' && dl_lower(c) <= 'z';
}

static bool is_word(char c)
{
    return is_letter(c) || dl_is_digit(c);
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static size_t run_of(bool (*member)(char), dl_str text, size_t at)
{
    while (at < text.size && member(text.data[at]))
        at++;
    return at;
}

/* Numbers, ids and the names of days and months change from line to line. */
static bool can_vary(dl_str word)
{
    for (size_t i = 0; i < word.size; i++)
        if (dl_is_digit(word.data[i]))
            return true;
    return word.size == 3 && word.data[0] < 'a';
}

static size_t shared_start(dl_str a, dl_str b)
{
    size_t size = 0, most = dl_min(a.size, b.size);
    while (size + 8 <= most && memcmp(a.data + size, b.data + size, 8) == 0)
        size += 8;
    while (size < most && a.data[size] == b.data[size])
        size++;
    return size;
}

/* How much of `line` has the shape of `sample`, or NO_MATCH. */
static ptrdiff_t match_shape(dl_str sample, dl_str line)
{
    size_t s = 0, l = 0;
    if (sample.data == NULL || line.data == NULL)
        return NO_MATCH;
    while (true) {
        size_t same = shared_start(dl_after(sample, s), dl_after(line, l));
        if (s + same == sample.size)
            return (ptrdiff_t)(l + same);
        /* Go back to the start of the word or the spaces in which the two differ. */
        bool blank = is_blank(sample.data[s + same]) ||
                     (l + same < line.size && is_blank(line.data[l + same]));
        bool in_word = same > 0 && is_word(sample.data[s + same - 1]) &&
                       (is_word(sample.data[s + same]) ||
                        (l + same < line.size && is_word(line.data[l + same])));
        bool (*member)(char) = blank && !in_word ? is_blank : is_word;
        while (same > 0 && member(sample.data[s + same - 1]))
            same--;
        s += same;
        l += same;
        size_t sample_end = run_of(member, sample, s), line_end = run_of(member, line, l);
        if (member == is_blank && sample_end == sample.size)
            return (ptrdiff_t)dl_min(line_end, l + sample_end - s);
        if (member == is_word &&
            !(can_vary(dl_slice(sample, s, sample_end)) && can_vary(dl_slice(line, l, line_end))))
            return NO_MATCH;
        s = sample_end;
        l = line_end;
    }
}

static bool is_believed(const shape *one)
{
    return __builtin_popcount(one->kinds) >= KINDS_TO_BELIEVE;
}

static ptrdiff_t believed_prefix(const shapes *known, dl_str line)
{
    ptrdiff_t longest = NO_MATCH;
    for (size_t i = 0; i < known->count; i++) {
        ptrdiff_t size =
            is_believed(&known->items[i]) ? match_shape(known->items[i].sample, line) : NO_MATCH;
        longest = size > longest ? size : longest;
    }
    return longest;
}

/* The end of one line, joined to the next, is no prefix. */
DL_REGEX(end_of_report_line, ";;|SQL NULL;|info bits|lock\\(s\\)|waiting|query id");

static shape *shape_of(shapes *known, dl_str prefix)
{
    size_t words_end = prefix.size;
    while (words_end > 0 && is_blank(prefix.data[words_end - 1]))
        words_end--;
    for (size_t i = 0; i < known->count; i++)
        if (match_shape(known->items[i].sample, prefix) >= (ptrdiff_t)words_end)
            return &known->items[i];
    known->count += known->count < MOST_SHAPES;
    shape *last = &known->items[known->count - 1];
    if (!is_believed(last))
        *last = (shape){prefix};
    return last;
}

static size_t kind_of_line(const dl_token *token)
{
    return token->kind == DL_TOKEN_HEADING  ? DL_TOKEN_END + DL_THREAD_ID + token->heading
           : token->kind == DL_TOKEN_MEMBER ? DL_TOKEN_END + dl_member_line(token)
                                            : token->kind;
}

static void learn(shapes *known, dl_str line)
{
    dl_token token;
    dl_next_token(dl_slice(line, 0, dl_min(line.size, 2 * (size_t)LONGEST_PREFIX)), 0, &token);
    dl_str prefix = dl_slice(line, 0, token.match.start);
    bool heading = token.kind == DL_TOKEN_HEADING;
    /* Before a bare heading may stand the server's own prefix, with the time of the deadlock. */
    if (token.kind >= DL_TOKEN_MESSAGE || (heading && token.thread.data == NULL))
        return;
    known->bare_lines = known->bare_lines || (prefix.size == 0 && !heading);
    if (prefix.size == 0 || prefix.size > LONGEST_PREFIX ||
        dl_find(&end_of_report_line, prefix, 0, NULL))
        return;
    shape *seen = shape_of(known, prefix);
    if (dl_starts(seen->sample, prefix))
        seen->sample = prefix;
    seen->kinds |= 1U << kind_of_line(&token);
}

/* A logger gives every line its prefix, so one without it comes from another program. */
static bool is_from_logger(const shapes *known)
{
    for (size_t i = 0; i < known->count; i++)
        if (is_believed(&known->items[i]) &&
            dl_trim(known->items[i].sample).size >= sizeof "db |" - 1 &&
            is_word(dl_trim(known->items[i].sample).data[1]))
            return !known->bare_lines;
    return false;
}

bool dl_strip_prefixes(dl_rewrite *rewrite)
{
    dl_str text = rewrite->from;
    shapes known = {0};
    DL_LIST(ptrdiff_t) sizes = {0};
    bool any = false;
    for (size_t at = 0, end; at < text.size; at = end + 1) {
        end = dl_line_end(text, at);
        ptrdiff_t size = *DL_PUSH(rewrite->out.arena, sizes) =
            believed_prefix(&known, dl_slice(text, at, end));
        any = any || size > 0;
        if (size <= 0)
            learn(&known, dl_slice(text, at, end));
    }
    bool drop_others = is_from_logger(&known);
    for (size_t at = 0, end, i = 0; any && at < text.size; at = end + 1, i++) {
        end = dl_line_end(text, at);
        ptrdiff_t size =
            sizes.items[i] > 0 ? sizes.items[i] : believed_prefix(&known, dl_slice(text, at, end));
        if (size != NO_MATCH || !drop_others)
            dl_keep(rewrite, at + (size > 0 ? (size_t)size : 0), dl_min(end + 1, text.size));
    }
    return any;
}
