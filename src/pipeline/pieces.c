#include "pipeline/pieces.h"

#include "base/regex.h"
#include "history/history.h"
#include "input/archive.h"
#include "input/text.h"

/* A piece and what is parsed from it stay in a core's own cache. */
enum { PIECE = 256 * 1024, CUT_WITHIN = 16 * 1024, MIB = 1024 * 1024 };

DL_REGEX(between_reports,
         "\\*\\*\\* WE ROLL BACK TRANSACTION \\(\\d++\\)\\s*\\n"
         "(?:\\d{4}-(?!.*(?:\\*\\*\\*|deadlock detected)).*+\\n)*+\\K" /* other messages */
         "(?=[^\\n\"]*?\\] (?:InnoDB: )?Transactions deadlock detected)");
DL_REGEX(between_records, "\\}\\n\\K(?=\\{\"format_version\":\\d++,\"id\")");

DL_REGEX(report_end, "(?:\\*\\*\\* WE ROLL BACK TRANSACTION \\(\\d++\\)\\s*\\n|\\]\\}\\}\\n)\\z");
DL_REGEX(opening_line, "\\G[^\\n\"]{0,80}Transactions deadlock detected");
DL_REGEX(report_line, "\\n(?: \\d++: len |RECORD LOCKS )");

static size_t parse(dl_piece *piece, size_t size, dl_ending ending)
{
    dl_str text = {dl_text(&piece->text).data, size};
    piece->parsed = true;
    if (!piece->history)
        return dl_read_text(&piece->arena, text, ending, &piece->batch);
    piece->batch.signs |= DL_SIGN_HISTORY | DL_SIGN_TEXT;
    return dl_read_history(&piece->arena, text, ending, &piece->batch);
}

void dl_parse_piece(dl_piece *piece)
{
    if (!piece->parsed)
        parse(piece, piece->text.size, DL_INPUT_ENDS);
}

static void add_problem(dl_piece *piece, size_t offset, dl_str message, dl_str hint)
{
    *DL_PUSH(&piece->arena, piece->batch.problems) = (dl_problem){offset, message, hint};
}

static bool ends_with(dl_regex *regex, dl_str text)
{
    enum { LAST_LINES = 512 };
    return dl_find(regex, text, text.size - dl_min(text.size, LAST_LINES), NULL);
}

/* Reads until the piece has `size` bytes, or a live pipe falls silent after a whole report. */
static void fill(dl_cutter *cutter, dl_piece *piece, size_t size)
{
    while (!piece->last && piece->text.size < size) {
        size_t had = piece->text.size;
        piece->failed = !dl_source_read(cutter->source, &piece->text,
                                        dl_max(size - had, CUT_WITHIN), &piece->failure);
        piece->last = piece->failed || piece->text.size == had;
        if (cutter->skipping_line) {
            size_t end = dl_line_end(dl_text(&piece->text), 0);
            memmove(piece->text.data, piece->text.data + end, piece->text.size - end);
            piece->text.size -= end;
            cutter->skipping_line = piece->text.size == 0;
        }
        if (size <= PIECE && ends_with(&report_end, dl_text(&piece->text)) &&
            dl_source_idle(cutter->source))
            break;
    }
}

/* A crash leaves one run of zeros in a log. Only what is no text has many. */
static void check_for_binary(dl_cutter *cutter, dl_piece *piece)
{
    enum { RUNS_IN_BINARY = 4, SAMPLE = 8192 };
    dl_str text = dl_text(&piece->text);
    text.size = piece->first || piece->last ? text.size : dl_min(text.size, SAMPLE);
    const char *first = cutter->binary ? NULL : memchr(text.data, '\0', text.size);
    size_t runs = 0, zeros = 0;
    for (const char *c = first; c != NULL && c < text.data + text.size; c++) {
        runs += *c == '\0' && (c == first || c[-1] != '\0');
        zeros += *c == '\0';
    }
    if (first == NULL || (runs < RUNS_IN_BINARY && !(piece->first && zeros == text.size)))
        return;
    cutter->binary = true;
    piece->last = piece->last || piece->first;
    add_problem(
        piece, (size_t)(first - text.data), DL_S("this is binary data, not text"),
        DL_S("deadlens reads text, gzip, zstd, and UTF-16 with a byte order mark; unpack or "
             "convert anything else first"));
}

/* Gives up on a line or a report that has outgrown the limit, and reads what it can of it. */
static size_t refuse_oversized(dl_cutter *cutter, dl_piece *piece)
{
    size_t lines_end = dl_line_start(dl_text(&piece->text), piece->text.size);
    cutter->skipping_line = piece->text.size - lines_end > DL_LONGEST_REPORT / 2;
    parse(piece, lines_end, DL_INPUT_ENDS);
    add_problem(piece, cutter->skipping_line ? lines_end : 0,
                dl_format(&piece->arena, "a %s longer than %d MiB is past the limit",
                          cutter->skipping_line ? "line" : "report", DL_LONGEST_REPORT / MIB),
                cutter->skipping_line
                    ? DL_S("if it is a JSON export, spread it over lines: jq . FILE")
                    : DL_NULL);
    return cutter->skipping_line ? piece->text.size : lines_end;
}

/* Reading on to its end is cheaper than parsing its start twice. */
static bool ends_in_long_report(dl_str text)
{
    return text.size < 16 * (size_t)PIECE && dl_find(&opening_line, text, 0, NULL) &&
           ends_with(&report_line, text);
}

static size_t find_cut(dl_cutter *cutter, dl_piece *piece)
{
    for (size_t searched = piece->text.size; !piece->last;) {
        dl_str text = dl_text(&piece->text);
        dl_match cut;
        if (text.size >= PIECE / 2 && dl_find(piece->history ? &between_records : &between_reports,
                                              text, searched - dl_min(searched, CUT_WITHIN), &cut))
            return cut.end;
        searched = text.size;
        if (text.size >= PIECE / 2 && ends_in_long_report(text)) {
            fill(cutter, piece, text.size + PIECE / 4);
            continue;
        }
        dl_batch before = piece->batch;
        size_t done = parse(piece, text.size, DL_MORE_FOLLOWS);
        if (done > 0)
            return done;
        piece->batch = before;
        piece->parsed = false;
        if (before.problems.count == 0)
            dl_arena_reset(&piece->arena);
        if (text.size >= DL_LONGEST_REPORT)
            return refuse_oversized(cutter, piece);
        /* Doubling keeps the repeated attempts linear. */
        fill(cutter, piece, dl_min(dl_max(2 * text.size, PIECE), DL_LONGEST_REPORT));
    }
    return piece->text.size;
}

static void end_input(dl_cutter *cutter)
{
    if (cutter->source != NULL)
        dl_source_close(cutter->source);
    cutter->rest.size = 0;
    *cutter = (dl_cutter){cutter->paths + 1, cutter->count - 1, .rest = cutter->rest};
}

bool dl_next_piece(dl_cutter *cutter, dl_piece *piece)
{
    if (cutter->count == 0)
        return false;
    dl_arena_reset(&piece->arena);
    piece->text.size = 0;
    piece->batch = (dl_batch){0};
    piece->name = dl_input_name(*cutter->paths);
    piece->first = cutter->source == NULL;
    if (piece->first)
        cutter->source = dl_source_open(*cutter->paths, &piece->failure);
    piece->parsed = piece->last = piece->failed = cutter->source == NULL;
    if (cutter->source != NULL) {
        dl_add(&piece->text, dl_text(&cutter->rest));
        fill(cutter, piece, dl_max(PIECE, 2 * piece->text.size));
        cutter->history = cutter->history || (piece->first && dl_is_history(dl_text(&piece->text)));
        piece->history = cutter->history;
        if (!piece->history)
            check_for_binary(cutter, piece);
        size_t cut = find_cut(cutter, piece);
        cutter->rest.size = 0;
        dl_add(&cutter->rest, dl_after(dl_text(&piece->text), cut));
        piece->text.size = cut;
        piece->progress = dl_source_progress(cutter->source);
    }
    if (piece->last)
        end_input(cutter);
    return true;
}

void dl_piece_free(dl_piece *piece)
{
    dl_buf_free(&piece->text);
    dl_arena_free(&piece->arena);
}

void dl_cutter_free(dl_cutter *cutter)
{
    if (cutter->source != NULL)
        dl_source_close(cutter->source);
    dl_buf_free(&cutter->rest);
}
