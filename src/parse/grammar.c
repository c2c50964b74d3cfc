#include "parse/grammar.h"

/* A number at the very end of a text may have lost digits. */
#define NUMBER "(\\d++)" DL_LOOSELY("(?!\\z)")
/* Decimal, hex, two numbers (5.0), or MariaDB's address before the first write. */
#define TRX_ID "(\\d++(?:\\s\\d++)?+(?![0-9A-Fa-fx])|\\(?[0-9A-Fa-fx]++\\)?)"
#define NAME                                                                                       \
    "(`(?:[^`\\n]++|``)*+`|\"(?:[^\"\\n]++|\"\")*+\"" DL_LOOSELY("|'[^'\\n]*+'|[^\\s.`\"]++") ")"
/* Whatever a person left out or put in, and what only some servers print. */
#define GAP " " DL_LOOSELY("[^\\n]{0,60}? ")
#define TIME                                                                                       \
    "\\d\\d\\d\\d(?:-\\d\\d-\\d\\d(?:T|\\s++)|\\d\\d\\s++)\\d\\d?+:\\d\\d:\\d\\d(?:\\.\\d++)?+"    \
    "(?:Z|[-+]\\d\\d:?\\d\\d)?+"
#define HANDLE "(?:0x)?+[0-9a-f]{3,16}+"
#define LEVEL "\\[(?:Note|Warning|ERROR|System)\\]"

DL_PHRASE(transaction,
          "\\GTRANSACTION " TRX_ID
          "~, (?:ACTIVE|(?=\\.\\.|…))(?: \\(PREPARED\\))?+(?: (\\d++) sec)?+"
          "(?:~, process no \\d++)?+(?:~, OS thread id \\d++)?+"
          "(?: (starting index read|inserting|fetching rows|updating or deleting|"
          "setting (?:auto-inc|table) lock|(?<!\\n)(?-i)[a-z][-a-z\\x20]*+(?=[,\\n])))?+"
          "(?: recovered trx)?+(?:~, thread declared inside InnoDB \\d++)?+");

DL_PHRASE(tables, "\\Gmysql tables in use (\\d++)~, locked " NUMBER);

DL_PHRASE(thread, "\\G(?:MySQL|(MariaDB)) thread id (\\d++)~,(?: OS thread handle ([^\\s,]++)~,)?+"
                  "(?: query id " NUMBER ")?+");

DL_PHRASE(
    counts,
    "\\G(?:(?:LOCK WAIT|ROLLING BACK|COMMITTING|que state \\d++) )?+(\\d++) lock struct~\\(s\\)"
    "(?:~, heap size " NUMBER ")?+(?:~, (\\d++) row lock~\\(s\\))?+"
    "(?:~, holds adaptive hash latch)?+(?:~, undo log entries " NUMBER ")?+"
    "((?=\\r?\\n)|(?! (?:,|\\.\\.|\\z)))?");

/* A bare index name can hold anything, even " of table ". */
DL_PHRASE(lock, "\\G(?:RECORD LOCKS|(TABLE LOCK))(?: space id (\\d++) page no " NUMBER ")?+"
                "(?: n bits \\d++)?+"
                "(?:(?(1)|" GAP "index (\\S++" DL_LOOSELY(
                    "|[^\\n]{1,200}?") ")\\s++of) table "
                                       "(?:" NAME "~\\.~)?+" NAME DL_LOOSELY(
                                           "(?= (?:/\\*|trx|lock|\\.\\.|…)|(?<=[`\"])(?! \\.| "
                                           "\\z))") "(?: /\\*([^*]*+)\\*/)?+|" GAP
                                                    "index\\s++([^\\s.]++)(?=\\s))?+"
                                                    "(?:" GAP "trx id " TRX_ID DL_LOOSELY(
                                                        "(?!\\z)") ")?+"
                                                                   "(?:" GAP
                                                                   "lock[\\s_]*+mode "
                                                                   "(I?[SX]|AUTO-~INC|\\d++)(?!\\z)"
                                                                   "(?: locks (?:(gap before "
                                                                   "rec)|(rec but no~t gap)))?+( "
                                                                   "insert intention)?+"
                                                                   "( waiting(?! for "
                                                                   "this))?+" DL_LOOSELY(
                                                                       "(?:[\\x20.…]*+(supremum))?+"
                                                                       "(?(14)|(?:(?=\\x20*+(?:[li]"
                                                                       "[\\x20a-z]*+)?\\z| "
                                                                       "locks)())?)") ")?+"
                                                                                      "(?(6)|(?(10)"
                                                                                      "|(*FAIL)))");

DL_PHRASE(record,
          "\\GRecord lock~, heap no " NUMBER "(?: PHYSICAL RECORD~: n[\\s_]?+fields (\\d++)~;"
          "(?: compact format| ([12]-byte offsets))?+(?:~; info bits " NUMBER ")?+)?+");

DL_PHRASE(heading,
          "\\G(?:(" TIME ")(?: (\\d++) " LEVEL "(?: \\[MY-\\d++\\])?+| " HANDLE ")?+)?+"
          "(?:\\s*+(?:\\[InnoDB\\]|InnoDB:))?+\\s*+(?:(\\*++) )?+(?:\\(~(\\d{1,6}+)~\\) )?+"
          "(?:(?(3)|(?(4)|(*FAIL)))(TRANSACTION)(?:~(?::|：)|(?=\\r?\\n))"
          "|(HOLDS THE LOCK)(?:~\\(S\\))?+:?+"
          "|(WAITING FOR TH(?:IS|E) LOCK)(?: TO BE GRANTED)?+:?+"
          "|(CONFLICTING WITH):?+"
          "|WE ROLL BACK(?| TRANSACTION \\(~(\\d++)~\\)|())"
          "|(Transactions deadlock detected)(?:~, dumping detailed information\\.?+)?+"
          "|(TOO DEEP OR LONG SEARCH)(?: IN THE LOCK TABLE WAITS-~FOR GRAPH"
          "(?:~, WE WILL ROLL BACK FOLLOWING TRANSACTION)?+)?+"
          "|LATEST DETECTED DEADLOCK(?|[-=\\s]*+(" TIME ")(?:\\x20++" HANDLE ")?+|[-=\\s]*+()))"
          "(?:\\x20*+\\(\\w++\\.cc?:\\d++\\))?+"); /* MySQL 8.0 can name its source line */

DL_PHRASE(message, "\\G" TIME " (?:" HANDLE "|\\d++)?+ " LEVEL "[^\\n]*+\\n?");

DL_PHRASE(elsewhere, "\\G(?:(?:--++|—|–)-*+TRANSACTION [0-9a-f(]"
                     "|\\*++ (?:Priority|Victim) TRANSACTION~:(?: TRANSACTION)?+"
                     "|-*+ (TRX HAS BEEN WAITING)"
                     "|(?:--++ )?+(?-i:TRANSACTIONS) --++( Trx id counter)?+"
                     "|LATEST FOREIGN KEY ERROR|LIST OF TRANSACTIONS FOR|END OF INNODB MONITOR)");

/* Where a token may start inside a line. Here case counts, which keeps prose and SQL out. */
DL_REGEX(landmark,
         "\\*\\*\\*|\\(\\d++\\)\\s*+(?:TRA|HOL|WAI)|(?:---|—)?TRANSACTION|"
         "(?:RECORD|Record|TABLE|LOCK|LATEST|TOO|TRX|WAITING|WE|CONFLICTING|MySQL|MariaDB|"
         "mysql|[Tt]ransactions)(?:\\s|$)|(?<!\\d)\\d++\\s++lock\\b|"
         "\\d{4}-\\d\\d-\\d\\d(?:T|\\s++)\\d\\d?:|\\d{6} [ \\d]\\d:");

#define MAY(kind) (1U << DL_TOKEN_##kind)

/* The tokens that can start with a character, in lower case. */
static unsigned candidates(char first)
{
    static const unsigned table[256] = {
        ['t'] = MAY(TRANSACTION) | MAY(LOCK) | MAY(HEADING) | MAY(ELSEWHERE),
        ['m'] = MAY(TABLES) | MAY(THREAD),
        ['r'] = MAY(LOCK) | MAY(RECORD) | MAY(COUNTS),
        ['l'] = MAY(COUNTS) | MAY(HEADING) | MAY(ELSEWHERE),
        ['c'] = MAY(HEADING) | MAY(COUNTS),
        ['q'] = MAY(COUNTS),
        ['h'] = MAY(HEADING),
        ['w'] = MAY(HEADING),
        ['('] = MAY(HEADING),
        ['*'] = MAY(HEADING) | MAY(ELSEWHERE),
        ['0'] = MAY(HEADING) | MAY(COUNTS) | MAY(MESSAGE),
        ['e'] = MAY(ELSEWHERE),
        ['-'] = MAY(ELSEWHERE),
        [0xE2] = MAY(ELSEWHERE),
    };
    return table[(uint8_t)(dl_is_digit(first) ? '0' : dl_lower(first))];
}

static dl_regex *pattern_of(dl_token_kind kind)
{
    dl_regex *const patterns[] = {&transaction, &tables, &thread,  &lock,     &record,
                                  &heading,     &counts, &message, &elsewhere};
    return patterns[kind];
}

bool dl_token_at(dl_str text, size_t at, dl_token *token)
{
    for (unsigned left = at < text.size ? candidates(text.data[at]) : 0; left; left &= left - 1) {
        token->kind = (dl_token_kind)__builtin_ctz(left);
        if (dl_find(pattern_of(token->kind), text, at, &token->match))
            return true;
    }
    return false;
}

/* The token that a server's line is, by its first characters. */
static dl_token_kind kind_of_line(const char *line)
{
    switch (line[0]) {
    case 'T':
        return line[1] == 'R' ? DL_TOKEN_TRANSACTION : DL_TOKEN_LOCK;
    case 'm':
        return DL_TOKEN_TABLES;
    case 'M':
        return DL_TOKEN_THREAD;
    case 'R':
        return line[1] == 'E' ? DL_TOKEN_LOCK : DL_TOKEN_RECORD;
    case 'L':
        return line[1] == 'O' ? DL_TOKEN_COUNTS : DL_TOKEN_HEADING;
    case '*':
        return DL_TOKEN_HEADING;
    default:
        return !dl_is_digit(line[0]) ? DL_TOKEN_END
               : line[4] == '-'      ? DL_TOKEN_HEADING
                                     : DL_TOKEN_COUNTS;
    }
}

bool dl_verbatim_token_at(dl_str text, size_t at, dl_token *token)
{
    token->kind = at + sizeof "2027" < text.size ? kind_of_line(text.data + at) : DL_TOKEN_END;
    return token->kind != DL_TOKEN_END &&
           dl_find_verbatim(pattern_of(token->kind), text, at, &token->match);
}

/* Lines are searched in windows, so that many tokens on one long line cost no more than on many. */
static size_t window_end(dl_str text, size_t at)
{
    enum { WINDOW = 4096 };
    return dl_line_end(dl_slice(text, 0, dl_min(at + WINDOW, text.size)), at);
}

void dl_next_token(dl_str text, size_t from, dl_token *token)
{
    enum { OVERLAP = 32 };
    for (size_t at = dl_skip_space(text, from); at < text.size; at = dl_skip_space(text, at)) {
        if (dl_token_at(text, at, token))
            return;
        size_t end = window_end(text, at);
        dl_match mark;
        for (at++; dl_find(&landmark, dl_slice(text, 0, end), at, &mark); at = mark.start + 1)
            if (dl_token_at(text, mark.start, token))
                return;
        at = end < text.size && text.data[end] != '\n' ? dl_max(at, end - OVERLAP) : end;
    }
    *token = (dl_token){DL_TOKEN_END, {text.size, text.size}};
}
