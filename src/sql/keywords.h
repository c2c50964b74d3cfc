/* keywords.h: the words that shape a normalised statement. */
#ifndef DL_KEYWORDS_H
#define DL_KEYWORDS_H
#include "base/str.h"

typedef enum {
    ROLE_OPERATOR, /* any keyword with no role of its own */
    ROLE_TABLES,   /* a table's name follows */
    ROLE_VERB,     /* the same, unless it is the function of that name */
    ROLE_CLAUSE,   /* starts a clause that names no tables */
    ROLE_SELECT,
    ROLE_VALUES,
    ROLE_DUPLICATE,
    ROLE_IN,
    ROLE_IS,
    ROLE_NOT,
    ROLE_ALL,
    ROLE_END,
    ROLE_ROW,
    ROLE_CONSTANT,
    ROLE_TYPE, /* part of a literal when a string follows */
    ROLE_NAME_CONST,
} keyword_role;

/* What programs repeat once for each item, from the tightest binding to the loosest. */
typedef enum { CHAIN_NONE, CHAIN_AND, CHAIN_OR, CHAIN_WHEN, CHAIN_UNION, CHAINS } chain_kind;

enum { KEYWORD_BYTES = 16 };

typedef struct {
    char text[KEYWORD_BYTES];
    keyword_role role;
    chain_kind ends; /* the last link of this chain, and of tighter ones, ends here */
    bool links;      /* and the next link of that chain starts */
} keyword;

/* By first letter, so that most words are compared with two or three. */
static const keyword keywords[26][7] = {
    ['a' - 'a'] = {{"and", ROLE_OPERATOR, CHAIN_AND, true}, {"as"}, {"all", ROLE_ALL}},
    ['b' - 'a'] = {{"between"}, {"by"}},
    ['c' - 'a'] = {{"case"}, {"call", ROLE_TABLES}},
    ['d' - 'a'] = {{"delete", ROLE_TABLES},
                   {"duplicate", ROLE_DUPLICATE},
                   {"date", ROLE_TYPE},
                   {"delayed", ROLE_TABLES},
                   {"div"}},
    ['e' - 'a'] = {{"else", ROLE_OPERATOR, CHAIN_WHEN}, {"end", ROLE_END, CHAIN_WHEN}, {"exists"}},
    ['f' -
        'a'] = {{"from", ROLE_TABLES}, {"for", ROLE_CLAUSE, CHAIN_UNION}, {"false", ROLE_CONSTANT}},
    ['g' - 'a'] = {{"group", ROLE_CLAUSE, CHAIN_OR}},
    ['h' - 'a'] = {{"having", ROLE_CLAUSE, CHAIN_OR}},
    ['i' - 'a'] = {{"in", ROLE_IN},
                   {"insert", ROLE_VERB},
                   {"into", ROLE_TABLES},
                   {"is", ROLE_IS},
                   {"ignore", ROLE_TABLES},
                   {"interval"}},
    ['j' - 'a'] = {{"join", ROLE_TABLES}},
    ['l' - 'a'] = {{"limit", ROLE_CLAUSE, CHAIN_UNION},
                   {"lock", ROLE_CLAUSE, CHAIN_UNION},
                   {"like"},
                   {"low_priority", ROLE_TABLES}},
    ['n' - 'a'] = {{"null", ROLE_CONSTANT}, {"not", ROLE_NOT}, {"name_const", ROLE_NAME_CONST}},
    ['o' - 'a'] = {{"or", ROLE_OPERATOR, CHAIN_OR, true},
                   {"on", ROLE_OPERATOR, CHAIN_UNION},
                   {"order", ROLE_CLAUSE, CHAIN_UNION}},
    ['r' - 'a'] = {{"replace", ROLE_VERB}, {"row", ROLE_ROW}},
    ['s' - 'a'] = {{"set", ROLE_CLAUSE, CHAIN_OR},
                   {"select", ROLE_SELECT},
                   {"straight_join", ROLE_TABLES}},
    ['t' - 'a'] = {{"then", ROLE_OPERATOR, CHAIN_OR},
                   {"true", ROLE_CONSTANT},
                   {"table", ROLE_TABLES},
                   {"tables", ROLE_TABLES},
                   {"time", ROLE_TYPE},
                   {"timestamp", ROLE_TYPE}},
    ['u' - 'a'] = {{"update", ROLE_TABLES},
                   {"union", ROLE_CLAUSE, CHAIN_UNION, true},
                   {"using", ROLE_TABLES}},
    ['v' - 'a'] = {{"values", ROLE_VALUES}, {"value", ROLE_VALUES}},
    ['w' - 'a'] = {{"where", ROLE_CLAUSE, CHAIN_OR}, {"when", ROLE_OPERATOR, CHAIN_WHEN, true}},
};

/* `word` is in lower case, and KEYWORD_BYTES can be read from its start. */
static inline const keyword *keyword_of(dl_str word)
{
    static const keyword charset = {"_", ROLE_TYPE};
    static const uint64_t ones[4] = {UINT64_MAX, UINT64_MAX};
    uint8_t letter = (uint8_t)(word.data[0] - 'a');
    if (letter >= DL_COUNT(keywords) || word.size >= KEYWORD_BYTES)
        return word.data[0] == '_' ? &charset : NULL;
    uint64_t padded[2], mask[2];
    memcpy(padded, word.data, sizeof padded);
    memcpy(mask, (const char *)ones + KEYWORD_BYTES - word.size, sizeof mask);
    padded[0] &= mask[0];
    padded[1] &= mask[1];
    for (const keyword *each = keywords[letter]; each->text[0] != '\0'; each++)
        if (memcmp(each->text, padded, sizeof padded) == 0)
            return each;
    return NULL;
}
#endif
