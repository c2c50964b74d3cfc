/* Exports that keep each line or message in an entry of its own: docker's JSON log, CloudWatch,
 * Cloud SQL, journalctl -o json, MySQL's JSON sink. An export can be cut anywhere, and can be
 * larger than memory, so entries are picked out of the text, not out of a parsed document. */
#include "input/repairs.h"

#define REPORT_WORDS "RECORD.{1,12}LOCKS|TRANSACTION:|struct\\(s\\)|ransactions deadlock det"
#define JSON_STRING "\"((?:[^\"\\\\\\n]++|\\\\.)*+)(?:\"|(?=\\n|\\z))"

typedef struct {
    size_t start, end;
    dl_str time; /* where the entry keeps it apart from the message */
    enum { JSON, CSV, PLAIN } quoting;
} entry;

typedef DL_LIST(entry) entries;

DL_REGEX(report_words, REPORT_WORDS);
DL_REGEX(opening, "ransactions deadlock detected");
DL_REGEX(doubled_quote, "(\")\"");
/* Orders of lines that no server writes. */
DL_REGEX(backwards,
         "thread id \\d.*+\\s++.*?lock struct\\(s\\)|\\n ?1: len .*+\\n ?0: len |"
         "\\] +(?:InnoDB: )?\\*\\*\\* WE ROLL BACK.*+\\s++.*?(?:WAITING FOR|CONFLICTING)");

static void add_entry(dl_rewrite *rewrite, const entry *one)
{
    dl_mark_origin(rewrite, one->start);
    size_t marks = rewrite->marks.count;
    if (one->time.data != NULL) {
        dl_add(&rewrite->out, one->time);
        dl_add_char(&rewrite->out, ' ');
    }
    size_t before = rewrite->out.size;
    if (one->quoting == JSON)
        dl_keep_unescaped(rewrite, one->start, one->end);
    else if (one->quoting == CSV)
        dl_replace(rewrite, one->start, one->end, &doubled_quote, NULL);
    else
        dl_keep(rewrite, one->start, one->end);
    rewrite->marks.count = one->quoting == PLAIN ? rewrite->marks.count : marks;
    DL_LAST(rewrite->marks)->indivisible = one->quoting != PLAIN;
    if (rewrite->out.size == before || rewrite->out.data[rewrite->out.size - 1] != '\n')
        dl_add_char(&rewrite->out, '\n');
}

/* Newest first, a report ends with its opening line; what comes after the last must wait. */
static void hold_back_unfinished(dl_rewrite *rewrite, entries *all)
{
    dl_str text = rewrite->from;
    while (all->count > 0 &&
           !dl_find(&opening, dl_slice(text, 0, DL_LAST(*all)->end), DL_LAST(*all)->start, NULL))
        all->count--;
    rewrite->from.size = all->count > 0 ? dl_line_end(text, DL_LAST(*all)->end) + 1 : 0;
    rewrite->from.size = dl_min(rewrite->from.size, text.size);
    rewrite->ending = DL_INPUT_ENDS;
}

static void join(dl_rewrite *rewrite, entries all)
{
    enum { SAMPLE = 16 * 1024 };
    DL_EACH (one, all)
        add_entry(rewrite, one);
    dl_str joined = dl_text(&rewrite->out);
    dl_match first = {0};
    dl_find(&report_words, joined, 0, &first);
    size_t from = first.start - dl_min(first.start, SAMPLE);
    if (!dl_find(&backwards, dl_slice(joined, 0, dl_min(joined.size, first.start + SAMPLE)), from,
                 NULL))
        return;
    rewrite->out.size = rewrite->marks.count = 0;
    if (rewrite->ending != DL_INPUT_ENDS)
        hold_back_unfinished(rewrite, &all);
    while (all.count > 0)
        add_entry(rewrite, &all.items[--all.count]);
}

DL_REGEX(member, "(\"[^\"\\\\\\n]{1,64}+\")\\s*+:\\s*+" JSON_STRING);
DL_REGEX(value, "\\G\\s*+:\\s*+" JSON_STRING);
DL_REGEX(sink_time, "\\GTransactions deadlock[^\"]*+\",\\s*+\"time\"\\s*+:\\s*+\"([^\"]++)\"");
DL_REGEX(item, "(?m)^[ \\t]*+" JSON_STRING ",?\\r?$");

/* The name, with its quotes, of the member that holds the words at `at`. */
static dl_str key_around(dl_str text, size_t at)
{
    dl_match found;
    dl_str line = dl_slice(text, 0, dl_line_end(text, at));
    for (size_t from = dl_line_start(text, at);
         dl_find(&member, line, from, &found) && found.start < at; from = found.end)
        if (found.end > at)
            return dl_group(&found, 1);
    return DL_NULL;
}

static entry json_entry(dl_str text, const dl_match *string)
{
    size_t start = string->offsets[2], end = string->offsets[3];
    dl_match time;
    bool timed =
        text.data[start - (start == text.size)] == 'T' && dl_find(&sink_time, text, start, &time);
    return (entry){start, end, timed ? dl_group(&time, 1) : DL_NULL, JSON};
}

/* Whatever stands outside the JSON may be another report. */
static void keep_other_lines(dl_arena *arena, dl_str text, size_t start, size_t end, entries *all)
{
    if (!dl_find(&report_words, dl_slice(text, 0, end), start, NULL))
        return;
    start = start > 0 ? dl_min(dl_line_end(text, start) + 1, end) : 0;
    end = end < text.size ? dl_max(dl_line_start(text, end), start) : end;
    size_t first = dl_skip_space(text, start);
    if (first < end &&
        !(text.data[first] == '"' && key_around(text, dl_line_end(text, first) - 2).data))
        *DL_PUSH(arena, *all) = (entry){start, end, DL_NULL, PLAIN};
}

static entries members_named(dl_arena *arena, dl_str text, dl_str key)
{
    entries all = {0};
    const char *name;
    dl_match string;
    for (size_t at = 0; (name = memmem(text.data + at, text.size - at, key.data, key.size));) {
        at = (size_t)(name - text.data) + key.size;
        if (!dl_find(&value, text, at, &string))
            continue;
        at = string.end;
        entry found = json_entry(text, &string);
        if (all.count == 0)
            keep_other_lines(arena, text, 0, (size_t)(name - text.data), &all);
        *DL_PUSH(arena, all) = found;
    }
    if (all.count > 0)
        keep_other_lines(arena, text, DL_LAST(all)->end, text.size, &all);
    return all;
}

bool dl_unwrap_json(dl_rewrite *rewrite)
{
    enum { TRIES = 64 };
    dl_str text = rewrite->from;
    dl_arena *arena = rewrite->out.arena;
    dl_match words = {0}, string;
    entries all = {0};
    for (int tries = 0;
         tries < TRIES && all.count == 0 && dl_find(&report_words, text, words.end, &words);
         tries++) {
        size_t line = dl_line_start(text, words.start), line_end = dl_line_end(text, words.start);
        dl_str key = memchr(text.data + line, '"', words.start - line)
                         ? key_around(text, words.start)
                         : DL_NULL;
        if (key.data != NULL)
            all = members_named(arena, text, key);
        else if (text.data[dl_skip_space(text, line)] == '"' &&
                 dl_find(&item, dl_slice(text, 0, line_end), line, NULL))
            for (size_t at = 0; dl_find(&item, text, at, &string); at = string.end)
                *DL_PUSH(arena, all) = json_entry(text, &string);
        words.end = line_end;
    }
    if (all.count > 0)
        join(rewrite, all);
    return all.count > 0;
}

/* A report line has commas, so CSV must quote it. The columns before it say which one it is. */
DL_REGEX(quoted_column, "(?m)^((?:[^\"\\n,]*+,|\"[^\"\\n]*+\",){1,16}?)\"(?:[^\"]{0,200}?\\n)?"
                        "TRANSACTION [^\\n,]++, ++ACTIVE");
DL_REGEX(quoted_cell, ",\"");
DL_REGEX(cell, "\\G(?|\"((?:[^\"]++|\"\")*+)(?:\"|(\\z))|([^\",\\n]*+))(?:(,)|[^\\n]*+\\n?)");
enum { CELL_TEXT = 1, CELL_UNFINISHED, CELL_COMMA };

bool dl_unwrap_csv(dl_rewrite *rewrite)
{
    dl_str text = rewrite->from;
    dl_match found;
    if (!dl_find(&quoted_cell, text, 0, NULL) || !dl_find(&quoted_column, text, 0, &found))
        return false;
    size_t wanted = 0, columns_end = found.offsets[3];
    for (size_t at = found.start; at < columns_end && dl_find(&cell, text, at, &found);
         at = found.end)
        wanted++;
    entries all = {0};
    for (size_t at = 0, column = 0; at < text.size && dl_find(&cell, text, at, &found);
         at = found.end) {
        if (dl_group(&found, CELL_UNFINISHED).data != NULL && rewrite->ending != DL_INPUT_ENDS)
            rewrite->from.size = dl_line_start(text, at);
        else if (column == wanted)
            *DL_PUSH(rewrite->out.arena, all) =
                (entry){found.offsets[2], found.offsets[3], DL_NULL, CSV};
        column = dl_group(&found, CELL_COMMA).data != NULL ? column + 1 : 0;
    }
    join(rewrite, all);
    return true;
}
