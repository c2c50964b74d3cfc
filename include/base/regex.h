/* regex.h: PCRE2 on bytes. A pattern is compiled at its first use in each thread, and handed to
 * the JIT once it has earned that, so one small capture pays for neither more than it must. */
#ifndef DL_REGEX_H
#define DL_REGEX_H
#include "base/str.h"

typedef struct dl_program {
    void *code, *match_data;
    const size_t *offsets;
    size_t work;
    bool jitted;
    struct dl_program *next_in_thread;
} dl_program;

typedef struct {
    const char *pattern;
    bool phrase;
    dl_program program, verbatim;
} dl_regex;

/* Start a pattern with \G to anchor it where the search starts. */
#define DL_REGEX(name, source) static _Thread_local dl_regex name = {source}

/* A pattern for words that people retype: case is ignored, and a space or a ~ stands for any white
 * space or none. Matched verbatim, which is several times quicker, case counts, a space is one
 * space, and a ~ and whatever is marked DL_LOOSELY are nothing. */
#define DL_PHRASE(name, source) static _Thread_local dl_regex name = {source, true}
#define DL_LOOSELY(source) "\1" source "\2"

/* The groups are valid until the same pattern is used again. */
typedef struct {
    size_t start, end;
    const char *subject;
    const size_t *offsets;
    size_t groups;
    void *match_data;
} dl_match;

/* Finds the first match at or after `from`. `match` may be NULL. */
bool dl_find(dl_regex *regex, dl_str text, size_t from, dl_match *match);
bool dl_find_verbatim(dl_regex *phrase, dl_str text, size_t from, dl_match *match);

/* The name of the last (*:NAME) that the match passed, or NULL. */
const char *dl_match_mark(const dl_match *match);

/* For a group that took part. */
static inline dl_str dl_captured(const dl_match *match, size_t group)
{
    size_t start = match->offsets[2 * group];
    return (dl_str){match->subject + start, match->offsets[2 * group + 1] - start};
}

/* DL_NULL for a group that took no part. */
static inline dl_str dl_group(const dl_match *match, size_t group)
{
    bool took_part = group < match->groups && match->offsets[2 * group] != SIZE_MAX;
    return took_part ? dl_captured(match, group) : DL_NULL;
}

/* Frees the calling thread's compiled patterns. Call it before a thread ends. */
void dl_regex_release(void);
#endif
