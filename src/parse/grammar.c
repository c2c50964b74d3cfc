#include "parse/grammar.h"

/* Verbatim, the patterns fit today's servers. Loosely, they also fit old ones, and pastes. */
#define MAY_LACK(part) DL_LOOSELY("(?:") part DL_LOOSELY(")?+")
#define MAY_HAVE(part) DL_LOOSELY("(?:" part ")?+")
/* Whatever a person left out or put in, and what only some servers print. */
#define GAP " " DL_LOOSELY("[^\\n]{0,60}? ")
/* A word at the very end of a text may have lost letters. */
#define UNCUT DL_LOOSELY("(?!\\z)")

/* An empty group marks what was seen, at less cost than one around it. */
/* clang-format off */
#define NUMBER "(\\d++)" UNCUT
/* Decimal; or two numbers (5.0), hex (5.5), or MariaDB's address before the first write. */
#define TRX_ID "(\\d++" DL_LOOSELY("(?:\\s\\d++)?+(?![0-9a-fx])|\\(?[0-9a-fx]++\\)?") ")"
#define NAME "(`[^`\\n]*+`" DL_LOOSELY("(?:`[^`\\n]*+`)*+|(?:\"[^\"\\n]*+\")++|'[^'\\n]*+'|`?+[^\\s.`\"]++`?+") ")"
#define TIME "\\d{4}(?:-\\d\\d-\\d\\d(?:T|\\s++)|\\d\\d\\s++)\\d\\d?+:\\d\\d:\\d\\d(?:\\.\\d++)?+" \
             "(?:Z|[-+]\\d\\d:?\\d\\d)?+"
#define HANDLE "(?:0x)?+[0-9a-f]{3,16}+"
#define LEVEL "\\[(?:Note|Warning|ERROR|System)\\]"

#define NEXT_LINE DL_LOOSELY(" ") MAY_LACK("\\n")

#define TRANSACTION_LINE \
    "TRANSACTION " TRX_ID "~, " DL_LOOSELY("(?:(?=\\.\\.|…)|") "ACTIVE" DL_LOOSELY(")") \
    MAY_HAVE(" \\(PREPARED\\)") MAY_LACK(" (\\d++) sec") \
    MAY_HAVE("~, process no \\d++") MAY_HAVE("~, OS thread id \\d++") \
    MAY_LACK(" (starting index read|inserting|fetching rows|updating or deleting" \
             DL_LOOSELY("|setting (?:auto-inc|table) lock|(?<!\\n)(?-i)[a-z][-a-z\\x20]*+(?=[,\\n])") ")") \
    MAY_HAVE(" recovered trx") MAY_HAVE("~, thread declared inside InnoDB \\d++")
#define TABLES_LINE "mysql tables in use (\\d++)~, locked " NUMBER
#define COUNTS_LINE \
    "(?:LOCK WAIT " DL_LOOSELY("|ROLLING BACK |COMMITTING |que state \\d++ ") ")?+" \
    "(\\d++) lock struct~\\(s\\)" MAY_LACK("~, heap size " NUMBER) MAY_LACK("~, (\\d++) row lock~\\(s\\)") \
    MAY_HAVE("~, holds adaptive hash latch") "(?:~, undo log entries " NUMBER ")?+" \
    MAY_LACK(DL_LOOSELY("(?:(?=\\r?\\n)|(?! (?:,|\\.\\.|\\z)))") "()")
#define THREAD_LINE \
    "(?:MySQL|MariaDB()) thread id (\\d++)~," \
    MAY_LACK(" OS thread handle ([^," DL_LOOSELY("\\s") "\\n]++)~,") MAY_LACK(" query id " NUMBER)

DL_PHRASE(member,
    "\\G" MAY_LACK(TRANSACTION_LINE) MAY_LACK(NEXT_LINE TABLES_LINE) MAY_LACK(NEXT_LINE COUNTS_LINE)
    MAY_LACK(NEXT_LINE THREAD_LINE) DL_LOOSELY("(?!\\G)"));

/* A bare index name can hold anything, even " of table ". */
DL_PHRASE(lock,
    "\\G(?:RECORD LOCKS|TABLE LOCK())" MAY_LACK(" space id (\\d++) page no " NUMBER) MAY_LACK(" n bits \\d++")
    DL_LOOSELY("(?|(?(1)|") GAP "index (\\S++" DL_LOOSELY("|[^\\n]{1,200}?") ")" DL_LOOSELY("(?=\\s)") " of"
    DL_LOOSELY(")") " table " MAY_LACK(NAME "~\\.~") NAME
    DL_LOOSELY("(?= (?:/\\*|trx|lock|\\.\\.|…)|(?<=[`\"])(?![`\"]| \\.| \\z))") "(?: /\\*([^*]*+)\\*/)?+"
    DL_LOOSELY("|" " [^\\n]{0,60}? index\\s++([^\\s.]++)(?= (?:\\.\\.|…|lock|trx|of\\s)))?+")
    MAY_LACK(GAP "trx id " TRX_ID UNCUT)
    MAY_LACK(GAP "lock[\\s_]*+mode (I?[SX]" DL_LOOSELY("|AUTO- INC|\\d++") ")" UNCUT
             "(?: locks (?:gap before rec()|rec but no~t gap()))?+(?: insert intention())?+"
             "(?: waiting" DL_LOOSELY("(?! for this)") "())?+" MAY_HAVE("[\\x20.…]*+supremum()")
             MAY_HAVE("(?(13)|(?=\\x20*+(?:[li][\\x20a-z]*+)?\\z| locks)())"))
    DL_LOOSELY("(?(6)|(?(9)|(*FAIL)))"));

DL_PHRASE(record,
    "\\GRecord lock~, heap no " NUMBER
    MAY_LACK(" PHYSICAL RECORD~: n" DL_LOOSELY("[\\s") "_" DL_LOOSELY("]?+") "fields (\\d++)~;"
             MAY_LACK(" (compact" DL_LOOSELY("|[12]-byte") ") " DL_LOOSELY("(?:offsets|") "format" DL_LOOSELY(")"))
             MAY_LACK("~; info bits " NUMBER)));

DL_PHRASE(heading_prefix,
    "\\G(" TIME ")" MAY_LACK(" (\\d++) " LEVEL "(?: \\[MY-\\d++\\])?+" DL_LOOSELY("| " HANDLE))
    MAY_LACK(" (?:\\[InnoDB\\]|InnoDB:)") "\\s*+");

/* A mark says which heading it is: PCRE2 copies out every group of a pattern, used or not. */
DL_PHRASE(heading,
    "\\G(?:\\*++ ())?+(?:" DL_LOOSELY("(?:（|") "\\(" DL_LOOSELY(")") "~(\\d++)~" DL_LOOSELY("(?:）|") "\\)" DL_LOOSELY(")") " )?+"
    "(?|" DL_LOOSELY("(?(1)|(?(2)|(*FAIL)))") "TRANSACTION" DL_LOOSELY("(?:(?=\\r?\\n)| ：| ") ":" DL_LOOSELY(")") "(*:1)"
    "|HOLDS THE LOCK" MAY_LACK("~\\(S\\)") MAY_LACK(":") "(*:2)"
    "|WAITING FOR TH" DL_LOOSELY("(?:E|") "IS" DL_LOOSELY(")") " LOCK" MAY_LACK(" TO BE GRANTED") MAY_LACK(":") "(*:3)"
    "|CONFLICTING WITH" MAY_LACK(":") "(*:4)"
    "|WE ROLL BACK(?: TRANSACTION \\(~(\\d++)~\\))?(*:5)"
    "|Transactions deadlock detected" MAY_LACK("~, dumping detailed information" MAY_LACK("\\.")) "(*:6)"
    "|TOO DEEP OR LONG SEARCH" MAY_LACK(" IN THE LOCK TABLE WAITS-~FOR GRAPH"
                                        MAY_LACK("~, WE WILL ROLL BACK FOLLOWING TRANSACTION")) "(*:7)"
    "|LATEST DETECTED DEADLOCK[-=\\s]*+(?:(" TIME ")(?:\\x20++" HANDLE ")?+)?(*:8))"
    "(?: \\(\\w++\\.cc?:\\d++\\))?+"); /* MySQL 8.0 can name its source line */
/* clang-format on */

DL_PHRASE(message, "\\G" TIME " (?:" HANDLE "|\\d++)?+ " LEVEL "[^\\n]*+\\n?");

DL_PHRASE(elsewhere, "\\G(?:(?:--++|—|–)-*+TRANSACTION [0-9a-f(]"
                     "|\\*++ (?:Priority|Victim) TRANSACTION~:(?: TRANSACTION)?+"
                     "|-*+ (TRX HAS BEEN WAITING)"
                     "|(?:--++ )?+(?-i:TRANSACTIONS) --++( Trx id counter)?+"
                     "|LATEST FOREIGN KEY ERROR|LIST OF TRANSACTIONS FOR|END OF INNODB MONITOR)");

/* Where a token may start inside a line. Here case counts, which keeps prose and SQL out. */
DL_REGEX(landmark,
         "(?<!\\*)\\*\\*\\*|\\(\\d++\\)\\s*+(?:TRA|HOL|WAI)|(?:---|—)?TRANSACTION|"
         "(?:RECORD|Record|TABLE|LOCK|LATEST|TOO|TRX|WAITING|WE|CONFLICTING|MySQL|MariaDB|"
         "mysql|[Tt]ransactions)(?:\\s|$)|(?<!\\d)\\d++\\s++lock\\b|"
         "\\d{4}-\\d\\d-\\d\\d(?:T|\\s++)\\d\\d?:|\\d{6} [ \\d]\\d:");

#define MAY(kind) (1U << DL_TOKEN_##kind)

/* The tokens that can start with a character, in lower case. */
static unsigned candidates(char first)
{
    static const unsigned table[256] = {
        ['t'] = MAY(MEMBER) | MAY(LOCK) | MAY(HEADING) | MAY(ELSEWHERE),
        ['m'] = MAY(MEMBER),
        ['r'] = MAY(LOCK) | MAY(RECORD) | MAY(MEMBER),
        ['l'] = MAY(MEMBER) | MAY(HEADING) | MAY(ELSEWHERE),
        ['c'] = MAY(HEADING) | MAY(MEMBER),
        ['q'] = MAY(MEMBER),
        ['h'] = MAY(HEADING),
        ['w'] = MAY(HEADING),
        ['('] = MAY(HEADING),
        ['*'] = MAY(HEADING) | MAY(ELSEWHERE),
        ['0'] = MAY(HEADING) | MAY(MEMBER) | MAY(MESSAGE),
        ['e'] = MAY(ELSEWHERE),
        ['-'] = MAY(ELSEWHERE),
        [0xE2] = MAY(ELSEWHERE),
    };
    return table[(uint8_t)(dl_is_digit(first) ? '0' : dl_lower(first))];
}

static dl_regex *pattern_of(dl_token_kind kind)
{
    switch (kind) {
    case DL_TOKEN_MEMBER:
        return &member;
    case DL_TOKEN_LOCK:
        return &lock;
    case DL_TOKEN_RECORD:
        return &record;
    case DL_TOKEN_HEADING:
        return &heading;
    case DL_TOKEN_MESSAGE:
        return &message;
    default:
        return &elsewhere;
    }
}

typedef bool finder(dl_regex *phrase, dl_str text, size_t from, dl_match *match);

/* Reads a token of the kind that is set, from `at` on; or from `from` on, where that skips a
 * prefix. */
static inline bool read_token(finder *find, dl_str text, size_t at, size_t from, dl_token *token)
{
    token->time = DL_NULL;
    token->thread = DL_NULL;
    if (token->kind == DL_TOKEN_HEADING && dl_is_digit(text.data[from])) {
        if (!find(&heading_prefix, text, from, &token->match))
            return false;
        token->time = dl_token_text(token, 1);
        token->thread = dl_token_text(token, 2);
        from = token->match.end;
    }
    bool found = find(pattern_of(token->kind), text, from, &token->match);
    token->match.start = at;
    token->heading = found && token->kind == DL_TOKEN_HEADING
                         ? (dl_heading)(*dl_match_mark(&token->match) - '0')
                         : DL_NO_HEADING;
    token->verbatim = find == dl_find_verbatim;
    return found;
}

bool dl_token_at(dl_str text, size_t at, dl_token *token)
{
    for (unsigned left = at < text.size ? candidates(text.data[at]) : 0; left; left &= left - 1) {
        token->kind = (dl_token_kind)__builtin_ctz(left);
        if (read_token(dl_find, text, at, at, token))
            return true;
    }
    return false;
}

/* The token that a server's line is, by its first characters. */
static dl_token_kind kind_of_line(const char *line)
{
    if (line[0] == 'R')
        return line[1] == 'E' ? DL_TOKEN_LOCK : DL_TOKEN_RECORD;
    if (line[0] == '*' || line[0] == 'L' || dl_is_digit(line[0]))
        return DL_TOKEN_HEADING;
    return line[0] == 'T' ? DL_TOKEN_MEMBER : DL_TOKEN_END;
}

/* Only the prefix of a report's opening line matters, so that of a heading is not read. */
static size_t after_log_prefix(dl_str text, size_t at)
{
    enum { LONGEST = 80 };
    const char *line = text.data + at, *stars = memchr(line, '*', dl_min(text.size - at, LONGEST));
    return stars != NULL && stars != line && stars[-1] == ' ' ? (size_t)(stars - text.data) : at;
}

bool dl_verbatim_token_at(dl_str text, size_t at, dl_token *token)
{
    token->kind = at + 1 < text.size ? kind_of_line(text.data + at) : DL_TOKEN_END;
    size_t from = token->kind == DL_TOKEN_HEADING ? after_log_prefix(text, at) : at;
    if (token->kind == DL_TOKEN_END || !read_token(dl_find_verbatim, text, at, from, token))
        return false;
    return token->kind == DL_TOKEN_MEMBER || token->kind == DL_TOKEN_HEADING ||
           (token->match.end < text.size && text.data[token->match.end] == '\n');
}

/* A line is searched in windows, so that many tokens on one long line cost no more than on many.
 * Where it has no token, `at` moves to its end. */
static bool find_in_line(dl_str text, size_t *at, dl_token *token)
{
    enum { WINDOW = 4096, OVERLAP = 32 };
    for (size_t from = *at;; from = *at - OVERLAP) {
        dl_str window = dl_slice(text, 0, dl_min(from + WINDOW, text.size));
        *at = window.size = dl_line_end(window, from);
        for (dl_match mark; dl_find(&landmark, window, from, &mark); from = mark.start + 1)
            if (dl_token_at(text, mark.start, token))
                return true;
        if (*at == text.size || text.data[*at] == '\n')
            return false;
    }
}

void dl_next_token(dl_str text, size_t from, dl_token *token)
{
    for (size_t at = dl_skip_space(text, from); at < text.size; at = dl_skip_space(text, at)) {
        if (dl_token_at(text, at++, token) || find_in_line(text, &at, token))
            return;
    }
    *token = (dl_token){DL_TOKEN_END, {text.size, text.size}};
}
