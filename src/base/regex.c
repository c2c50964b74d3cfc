#include "base/regex.h"

#include "base/buf.h"

#include <stdio.h>
#include <stdlib.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

/* Interpreting this many bytes costs about what the JIT compiler does. */
enum { JIT_AFTER = 16 * 1024, COST_OF_A_CALL = 128 };

static _Thread_local dl_program *compiled;

static bool is_anchored(const dl_regex *regex)
{
    return dl_starts(dl_cstr(regex->pattern), DL_S("\\G"));
}

static void spell_out(dl_buf *out, const char *phrase, bool loosely)
{
    for (const char *c = phrase; *c != '\0'; c++)
        if (*c == DL_LOOSELY("")[0] && !loosely)
            c = strchr(c, DL_LOOSELY("")[1]);
        else if (loosely && (*c == ' ' || *c == '~'))
            dl_add(out, DL_S("\\s*+"));
        else if (!loosely && *c == '+' && dl_ends(dl_text(out), DL_S(")?")))
            continue; /* guards against backtracking cost more than they save where all matches */
        else if (strchr(DL_LOOSELY("~"), *c) == NULL)
            dl_add_char(out, *c);
}

static void compile(const dl_regex *regex, dl_program *program)
{
    bool loosely = regex->phrase && program == &regex->program;
    dl_buf source = {0};
    if (regex->phrase)
        spell_out(&source, regex->pattern, loosely);
    else
        dl_add_cstr(&source, regex->pattern);
    uint32_t options =
        (loosely ? PCRE2_CASELESS : 0) | (is_anchored(regex) ? PCRE2_NO_START_OPTIMIZE : 0);
    int error;
    size_t at;
    program->code = pcre2_compile((PCRE2_SPTR)source.data, source.size, options, &error, &at, NULL);
    if (program->code != NULL)
        program->match_data = pcre2_match_data_create_from_pattern(program->code, NULL);
    if (program->match_data == NULL) {
        fprintf(stderr, "deadlens: PCRE2 error %d at %zu in %s\n", error, at,
                dl_text(&source).data);
        abort();
    }
    dl_buf_free(&source);
    program->offsets = pcre2_get_ovector_pointer(program->match_data);
    program->next_in_thread = compiled;
    compiled = program;
}

__attribute__((cold)) static void warm_up(const dl_regex *regex, dl_program *program, size_t bytes)
{
    if (program->code == NULL)
        compile(regex, program);
    program->work += COST_OF_A_CALL + (is_anchored(regex) || bytes < JIT_AFTER ? 0 : bytes);
    if (program->work >= JIT_AFTER)
        program->jitted = pcre2_jit_compile(program->code, PCRE2_JIT_COMPLETE) == 0;
}

static inline bool run(const dl_regex *regex, dl_program *program, dl_str text, size_t from,
                       dl_match *match)
{
    if (text.data == NULL || from > text.size)
        return false;
    if (program->work < JIT_AFTER)
        warm_up(regex, program, text.size - from);
    int groups = (program->jitted ? pcre2_jit_match : pcre2_match)(
        program->code, (PCRE2_SPTR)text.data, text.size, from, 0, program->match_data, NULL);
    if (groups > 0 && match != NULL)
        *match = (dl_match){program->offsets[0], program->offsets[1], text.data,
                            program->offsets,    (size_t)groups,      program->match_data};
    return groups > 0;
}

bool dl_find(dl_regex *regex, dl_str text, size_t from, dl_match *match)
{
    return run(regex, &regex->program, text, from, match);
}

bool dl_find_verbatim(dl_regex *phrase, dl_str text, size_t from, dl_match *match)
{
    return run(phrase, &phrase->verbatim, text, from, match);
}

const char *dl_match_mark(const dl_match *match)
{
    return (const char *)pcre2_get_mark(match->match_data);
}

void dl_regex_release(void)
{
    while (compiled != NULL) {
        dl_program *program = compiled;
        compiled = program->next_in_thread;
        pcre2_match_data_free(program->match_data);
        pcre2_code_free(program->code);
        *program = (dl_program){0};
    }
}
