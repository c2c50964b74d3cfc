#include "base/regex.h"

#include "base/buf.h"

#include <stdio.h>
#include <stdlib.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

/* Interpreting this many bytes costs about what the JIT compiler does. */
enum { JIT_AFTER = 16 * 1024, COST_OF_A_CALL = 128 };

static _Thread_local dl_regex *compiled;

static bool is_anchored(const dl_regex *regex)
{
    return dl_starts(dl_cstr(regex->pattern), DL_S("\\G"));
}

static void compile(dl_regex *regex)
{
    dl_buf source = {0};
    for (const char *c = regex->pattern; *c != '\0'; c++)
        dl_add(&source, regex->phrase && *c == ' ' ? DL_S("\\s*+") : (dl_str){c, 1});
    uint32_t options =
        (regex->phrase ? PCRE2_CASELESS : 0) | (is_anchored(regex) ? PCRE2_NO_START_OPTIMIZE : 0);
    int error;
    size_t at;
    regex->code = pcre2_compile((PCRE2_SPTR)source.data, source.size, options, &error, &at, NULL);
    dl_buf_free(&source);
    if (regex->code != NULL)
        regex->match_data = pcre2_match_data_create_from_pattern(regex->code, NULL);
    if (regex->match_data == NULL) {
        fprintf(stderr, "deadlens: PCRE2 error %d at %zu in %s\n", error, at, regex->pattern);
        abort();
    }
    regex->offsets = pcre2_get_ovector_pointer(regex->match_data);
    regex->next_in_thread = compiled;
    compiled = regex;
}

static void warm_up(dl_regex *regex, size_t bytes)
{
    if (regex->code == NULL)
        compile(regex);
    regex->work += COST_OF_A_CALL + (is_anchored(regex) || bytes < JIT_AFTER ? 0 : bytes);
    if (regex->work >= JIT_AFTER)
        regex->jitted = pcre2_jit_compile(regex->code, PCRE2_JIT_COMPLETE) == 0;
}

bool dl_find(dl_regex *regex, dl_str text, size_t from, dl_match *match)
{
    if (text.data == NULL || from > text.size)
        return false;
    if (regex->work < JIT_AFTER)
        warm_up(regex, text.size - from);
    int groups = (regex->jitted ? pcre2_jit_match : pcre2_match)(
        regex->code, (PCRE2_SPTR)text.data, text.size, from, 0, regex->match_data, NULL);
    if (groups > 0 && match != NULL)
        *match = (dl_match){regex->offsets[0], regex->offsets[1], text.data, regex->offsets,
                            (size_t)groups};
    return groups > 0;
}

void dl_regex_release(void)
{
    while (compiled != NULL) {
        dl_regex *regex = compiled;
        compiled = regex->next_in_thread;
        pcre2_match_data_free(regex->match_data);
        pcre2_code_free(regex->code);
        *regex = (dl_regex){regex->pattern, regex->phrase};
    }
}
