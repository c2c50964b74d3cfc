/* Reports that stand as a server prints them are parsed in place, so no repair can touch them. The
 * text between them has one layer of damage repaired, and is then read the same way again. */
#include "input/text.h"

#include "input/repairs.h"
#include "input/signs.h"
#include "parse/report.h"

/* Outer wrappers first. */
static dl_repair *const repairs[] = {
    dl_mend_line_ends,       dl_unwrap_json,  dl_unwrap_csv,
    dl_strip_prefixes,       dl_undo_escapes, dl_undo_html,
    dl_undo_markdown,        dl_mend_spaces,  dl_join_folded_lines,
    dl_remove_interruptions,
};

typedef struct {
    dl_arena *arena;
    dl_batch *batch;
    int depth;
} reader;

/* Where the batch's lists ended before some text was read. */
typedef struct {
    size_t found, problems;
} watermark;

static size_t read_layer(reader *r, dl_str text, dl_ending ending);

/* Makes the offsets of what is new count from the start of the text around `rewrite`. */
static void move_offsets(dl_batch *batch, watermark since, const dl_rewrite *rewrite, size_t base)
{
    for (size_t i = since.found; i < batch->found.count; i++) {
        size_t *start = &batch->found.items[i].start;
        *start = base + (rewrite ? dl_origin(rewrite, *start) : *start);
    }
    for (size_t i = since.problems; i < batch->problems.count; i++) {
        size_t *offset = &batch->problems.items[i].offset;
        *offset = base + (rewrite ? dl_origin(rewrite, *offset) : *offset);
    }
}

static bool repair_once(dl_rewrite *rewrite)
{
    dl_rewrite fresh = *rewrite;
    for (size_t i = 0; i < DL_COUNT(repairs); i++) {
        *rewrite = fresh;
        if (repairs[i](rewrite) && !dl_equal(dl_text(&rewrite->out), fresh.from))
            return true;
    }
    return false;
}

/* Reads `text` from `start` on, and gives the offset up to which it is done. */
/* NOLINTNEXTLINE(misc-no-recursion): at most DL_MOST_LAYERS deep */
static size_t read_damaged(reader *r, dl_str text, size_t start, dl_ending ending)
{
    dl_str part = dl_after(text, start);
    if (dl_skip_space(part, 0) == part.size || !dl_may_hold_report(part))
        return text.size;
    watermark since = {r->batch->found.count, r->batch->problems.count};
    dl_rewrite rewrite = {part, ending, {r->arena}};
    bool repaired = repair_once(&rewrite);
    if (repaired && r->depth == DL_MOST_LAYERS) {
        *DL_PUSH(r->arena, r->batch->problems) = (dl_problem){
            0, dl_format(r->arena, "text wrapped more than %d times over is past the limit",
                         DL_MOST_LAYERS)};
        repaired = false;
    }
    r->depth++;
    size_t done = repaired
                      ? dl_origin(&rewrite, read_layer(r, dl_text(&rewrite.out), rewrite.ending))
                      : dl_parse_damaged(r->arena, part, ending, r->batch);
    r->depth--;
    move_offsets(r->batch, since, repaired ? &rewrite : NULL, start);
    return start + done;
}

/* Apart, PCRE2 scans for each a vector at a time. Together, it would go byte by byte. */
DL_REGEX(opening, "ransactions deadlock detected|LATEST DETECTED DEADLOCK");
DL_REGEX(telling_line, "(?<![^\\n])(?:(TRANSACTION )|(Trx id counter ))");

/* A place where a report may start, or the transaction list of a status does. */
typedef struct {
    enum { OPENING, HEADLESS, TRANSACTION_LIST, NO_MORE } kind;
    size_t start, end;
} lead;

static lead find_lead(dl_regex *regex, dl_str text, size_t at)
{
    dl_match found;
    return dl_find(regex, text, at, &found) ? (lead){(int)found.groups - 1, found.start, found.end}
                                            : (lead){NO_MORE, text.size, text.size};
}

/* `line` is the next telling line, kept between calls so that no text is searched twice. */
static lead next_lead(dl_str text, size_t at, lead *line)
{
    if (line->start < at || line->end == 0)
        *line = find_lead(&telling_line, text, at);
    lead first = find_lead(&opening, dl_slice(text, 0, line->start), at);
    return first.kind == OPENING ? first : *line;
}

static void append(reader *r, const dl_batch *more)
{
    DL_EACH (found, more->found)
        *DL_PUSH(r->arena, r->batch->found) = *found;
    DL_EACH (problem, more->problems)
        *DL_PUSH(r->arena, r->batch->problems) = *problem;
    r->batch->signs |= more->signs;
}

/* Where its line starts, or as much of a log prefix as can stand before it. */
static size_t start_of(lead found, dl_str text, size_t done)
{
    enum { LONGEST_LOG_PREFIX = 128 };
    size_t reach = found.start - dl_min(found.start - done, LONGEST_LOG_PREFIX);
    return reach + dl_line_start(dl_after(text, reach), found.start - reach);
}

/* Such a report has its line ends mended first. */
static bool has_windows_line_end(lead found, dl_str text)
{
    enum { LONGEST_LEAD = 128 };
    dl_str near = dl_slice(text, 0, dl_min(found.end + LONGEST_LEAD, text.size));
    return text.data[dl_line_end(near, found.end) - 1] == '\r';
}

/* False if what starts there is damaged. Otherwise `intact` has just what was found. */
static bool follow(reader *r, lead found, dl_str text, size_t start, dl_ending ending,
                   dl_batch *intact, dl_progress *progress)
{
    intact->found.count = intact->problems.count = 0;
    if (found.kind != TRANSACTION_LIST)
        return !has_windows_line_end(found, text) &&
               dl_parse_intact(r->arena, text, start, ending, intact, progress);
    *progress = (dl_progress){dl_skip_transaction_list(text, found.end)};
    return progress->end != found.end;
}

/* NOLINTNEXTLINE(misc-no-recursion): through read_damaged */
static size_t read_layer(reader *r, dl_str text, dl_ending ending)
{
    size_t done = 0;
    bool damage_before = false; /* then a member may be the second half of a report */
    dl_batch intact = {0};
    lead found, line = {0};
    for (size_t at = 0; (found = next_lead(text, at, &line)).kind != NO_MORE;) {
        at = found.end;
        size_t start = start_of(found, text, done);
        dl_str before = dl_slice(text, done, start);
        dl_progress progress;
        damage_before = (found.kind == HEADLESS && (damage_before || dl_may_hold_report(before))) ||
                        !follow(r, found, text, start, ending, &intact, &progress);
        if (damage_before)
            continue;
        if (dl_opens_html(before))
            break;
        read_damaged(r, dl_slice(text, 0, start), done, DL_INPUT_ENDS);
        append(r, &intact);
        if (progress.paused)
            return progress.end;
        at = done = progress.end;
    }
    return read_damaged(r, text, done, ending);
}

static bool has_member_like(const dl_deadlock *deadlock, const dl_transaction *member)
{
    enum { MOST_COMPARED = 256 };
    for (size_t i = 0; i < dl_min(deadlock->transactions.count, MOST_COMPARED); i++) {
        const dl_transaction *other = &deadlock->transactions.items[i];
        if (dl_equal(other->id, member->id) &&
            (member->query_id == DL_UNKNOWN || member->query_id == other->query_id))
            return true;
    }
    return false;
}

/* An article quotes parts of its report again, to discuss them. */
static bool is_excerpt(const dl_found *part, const dl_found *whole)
{
    if (!part->untitled || part->deadlock.missing.count == 0)
        return false;
    size_t shared = 0;
    DL_EACH (member, part->deadlock.transactions) {
        if (member->id.data != NULL && !has_member_like(&whole->deadlock, member))
            return false;
        shared += member->id.data != NULL;
    }
    return shared > 0;
}

/* Drops excerpts, and what will be read again. */
static void settle(dl_batch *batch, watermark since, size_t done)
{
    dl_found *all = batch->found.items;
    size_t kept = since.found;
    for (size_t i = since.found; i < batch->found.count; i++) {
        if (all[i].start >= done ||
            (kept > since.found && is_excerpt(&all[i], &all[kept - 1]) &&
             all[i].deadlock.missing.count >= all[kept - 1].deadlock.missing.count))
            continue;
        while (kept > since.found && is_excerpt(&all[kept - 1], &all[i]))
            kept--;
        if (kept++ != i)
            all[kept - 1] = all[i];
    }
    batch->found.count = kept;
    while (batch->problems.count > since.problems && DL_LAST(batch->problems)->offset >= done)
        batch->problems.count--;
}

size_t dl_read_text(dl_arena *arena, dl_str text, dl_ending ending, dl_batch *batch)
{
    if (ending != DL_INPUT_ENDS && text.size > 0 && !dl_ends(text, DL_S("\n"))) {
        text.size = dl_line_start(text, text.size);
        ending = ending == DL_WRITER_PAUSED ? DL_WRITER_MID_LINE : ending;
    }
    watermark since = {batch->found.count, batch->problems.count};
    bool promising = dl_may_hold_report(text);
    size_t done = promising ? read_layer(&(reader){arena, batch}, text, ending) : text.size;
    if (done < text.size)
        done = dl_line_start(text, done);
    settle(batch, since, ending == DL_INPUT_ENDS ? SIZE_MAX : done);
    batch->signs |= batch->found.count > since.found ? DL_SIGN_TEXT : dl_signs_in(text, promising);
    return done;
}
