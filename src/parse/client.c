#include "parse/client.h"

#include "base/buf.h"
#include "base/regex.h"

#define STATE                                                                                      \
    "(?i)"                                                                                         \
    "updat(?:ing(?: (?:main table|reference tables))?+|e)|statistics|executing|Sending data|"      \
    "Searching rows for update|Creating sort index|preparing|optimizing|System lock|init|"         \
    "Sorting (?:result|for (?:group|order))|Copying to (?:tmp|group) table(?: on disk)?+|"         \
    "copy to tmp table|Creating tmp table|query end|end|Opening tables|Table lock|User sleep|"     \
    "deleting from (?:main table|reference tables)|removing tmp table|altering table|starting"
/* As a state, "update" is followed by a statement; as a statement, by a table. */
#define STATEMENT                                                                                  \
    "(?:(?:select|insert|delete|replace|with|load|call|create|alter|lock)\\b|/\\*|\\( select|"     \
    "update(?:\\x20++\\S|\\s++(?!insert|replace|load|/\\*|\\*|\\.\\.|\\d{4}-)\\S))"
#define WORD                                                                                       \
    DL_LOOSELY("(?:\\x20++|\\s++(?!" STATEMENT "))(?:") "\\x20" DL_LOOSELY(")?+") "[^\\s[*]++"

/* A known state marks the end, even if the line was wrapped or the statement joined to it. */
DL_PHRASE(with_state, "\\G(" DL_LOOSELY("|") WORD
          "(?:" WORD ")+?)" DL_LOOSELY("(?=\\s)") " (" STATE ")(?=\\n" DL_LOOSELY(
              "|[\\x20\\t]*+(?:[\\r\\n#]|//|--\\s|\\*\\*\\*|\\.\\.\\.)| " STATEMENT) ")");
DL_PHRASE(without_state, "\\G(?:(?:\\x20++\\S++){2}[^\\n]*?(?=\\x20(?<!for\\x20)" STATEMENT ")|"
                         "[^\\n]*?(?=\\x20++(?:#|//|\\*\\*\\*)|\\d{4}-\\d\\d-\\d\\d|\\r?\\n|\\z))");
/* A replica's applier has a state and no client. */
DL_PHRASE(no_client, "\\G (?:<|\\w+_rows_log_event|(?:Slave|Replica|Waiting|Reading|Applying|"
                     "Executing|wsrep:?)\\s)");

/* People mask parts of one with x or an asterisk. */
static bool is_address(dl_str word)
{
    size_t dots = 0, at = 0;
    for (; at < word.size && (word.data[at] <= '9' || dl_lower(word.data[at]) == 'x'); at++)
        dots += word.data[at] == '.';
    return at == word.size ? dots == 3 : memchr(word.data, ':', word.size) != NULL;
}

static dl_str take_word(dl_str *words)
{
    dl_str word = dl_slice(*words, 0, dl_index_of(*words, ' ', 0));
    *words = dl_after(*words, dl_min(word.size + 1, words->size));
    return word;
}

static dl_str or_null(dl_str text)
{
    return text.size > 0 ? text : DL_NULL;
}

/* Takes the host and the address off `words`. With no name, the address is the host. */
static void take_host(dl_str *words, dl_transaction *transaction)
{
    transaction->host = or_null(take_word(words));
    dl_str rest = *words, second = take_word(&rest);
    if (rest.size > 0 && is_address(second)) {
        transaction->ip = second;
        *words = rest;
    } else if (is_address(transaction->host)) {
        transaction->ip = transaction->host;
    }
}

static void split(dl_str client, dl_str state, dl_transaction *transaction)
{
    dl_str words = dl_slice(client, 0, client.size - dl_min(state.size + 1, client.size));
    take_host(&words, transaction);
    transaction->user = or_null(words);
    transaction->state = state;
}

size_t dl_read_client(dl_arena *arena, dl_str text, size_t at, bool verbatim,
                      dl_transaction *transaction)
{
    enum { LONGEST = 512 };
    dl_str near = dl_slice(text, 0, dl_min(at + LONGEST, text.size));
    dl_match match = {at, at};
    if (verbatim && dl_find_verbatim(&with_state, near, at, &match)) {
        split(dl_slice(text, at + 1, match.end), dl_group(&match, 2), transaction);
        return match.end;
    }
    if (dl_find(&with_state, near, at, &match)) {
        split(dl_squeeze(arena, dl_group(&match, 0)), dl_squeeze(arena, dl_group(&match, 2)),
              transaction);
        return match.end;
    }
    dl_find(&without_state, near, at, &match);
    dl_str words = dl_squeeze(arena, dl_slice(text, at, match.end));
    if (match.end == near.size)
        return match.end; /* the last word may be cut */
    if (!dl_find(&no_client, words, 0, NULL)) {
        take_host(&words, transaction);
        transaction->user = or_null(take_word(&words));
    }
    transaction->state = dl_starts(words, DL_S("<")) ? DL_NULL : or_null(words);
    return match.end;
}
