/* The server writes a line in pieces, and another thread's message can land between them. */
#include "input/repairs.h"
#include "parse/grammar.h"

DL_REGEX(log_time, "\\d{4}-\\d\\d-\\d\\d[T ][ \\d]\\d:\\d\\d:\\d\\d\\S*+ \\w++ \\[");

bool dl_remove_interruptions(dl_rewrite *rewrite)
{
    dl_str text = rewrite->from;
    size_t done = 0;
    dl_token token;
    for (dl_match time = {0}; dl_find(&log_time, text, time.end, &time);) {
        if (!dl_token_at(text, time.start, &token) || token.kind != DL_TOKEN_MESSAGE)
            continue;
        dl_keep(rewrite, done, time.start);
        done = time.end = token.match.end;
    }
    if (done > 0)
        dl_keep(rewrite, done, text.size);
    return done > 0;
}
