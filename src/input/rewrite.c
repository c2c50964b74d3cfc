#include "input/rewrite.h"

void dl_mark_origin(dl_rewrite *rewrite, size_t in)
{
    *DL_PUSH(rewrite->out.arena, rewrite->marks) = (dl_mark){rewrite->out.size, in};
}

/* Only lines need to be found again, so one mark in each is enough. */
static bool line_is_marked(const dl_rewrite *rewrite)
{
    return rewrite->out.size > 0 && rewrite->out.data[rewrite->out.size - 1] != '\n';
}

void dl_keep(dl_rewrite *rewrite, size_t start, size_t end)
{
    dl_str part = dl_slice(rewrite->from, start, end);
    if (part.size == 0)
        return;
    if (!line_is_marked(rewrite) || dl_line_end(part, 0) + 1 < part.size)
        dl_mark_origin(rewrite, start);
    dl_add(&rewrite->out, part);
}

void dl_replace(dl_rewrite *rewrite, size_t start, size_t end, dl_regex *regex,
                dl_replacer *replacer)
{
    dl_str text = dl_slice(rewrite->from, 0, end);
    for (dl_match match; dl_find(regex, text, start, &match); start = match.end) {
        dl_keep(rewrite, start, match.start);
        if (!line_is_marked(rewrite))
            dl_mark_origin(rewrite, match.start);
        if (replacer != NULL)
            replacer(&rewrite->out, &match);
        else
            dl_add(&rewrite->out, dl_group(&match, 1));
    }
    dl_keep(rewrite, start, end);
}

size_t dl_origin(const dl_rewrite *rewrite, size_t out)
{
    if (out >= rewrite->out.size)
        return rewrite->from.size;
    size_t low = 0, high = rewrite->marks.count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(rewrite->marks.items[middle].out <= out ? &low : &high) = middle;
    }
    const dl_mark *mark = &rewrite->marks.items[low];
    if (mark->indivisible)
        return mark->in;
    dl_str copied = {rewrite->out.data + mark->out, out - mark->out};
    return dl_min(mark->in + dl_line_start(copied, copied.size), rewrite->from.size);
}
