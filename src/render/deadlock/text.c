#include "render/deadlock/cycle.h"
#include "render/deadlock/format.h"
#include "render/deadlock/notes.h"
#include "render/phrases.h"

enum { LABEL_WIDTH = 10, MOST_REMEDIES = 3 };

static void begin_entry(dl_lines *lines, dl_style style, dl_str label, size_t hang)
{
    dl_begin_line(lines, 0, LABEL_WIDTH + hang);
    dl_put(lines, style, label);
    dl_pad_to(lines, LABEL_WIDTH);
}

static void begin_item(dl_lines *lines, dl_style style, dl_str label, bool first)
{
    begin_entry(lines, style, first ? label : DL_NULL, strlen("- "));
    dl_put(lines, DL_FAINT, DL_S("- "));
}

static void put_entry(dl_lines *lines, dl_style style, dl_str label, dl_str text)
{
    begin_entry(lines, style, label, 0);
    dl_put_prose(lines, DL_PLAIN, text);
    dl_end_line(lines);
}

static void put_title(dl_lines *lines, const dl_deadlock *deadlock)
{
    dl_begin_line(lines, 0, 0);
    dl_put_source(lines, deadlock->source.name, deadlock->source.line);
    if (lines->column + deadlock->diagnosis.pattern.size + strlen(" (confirmed)") > DL_LINE_WIDTH &&
        lines->column > 0)
        dl_end_line(lines);
    dl_put(lines, DL_BAD, deadlock->diagnosis.pattern);
    if (!dl_equal(deadlock->diagnosis.pattern, DL_S("unknown"))) {
        dl_put(lines, DL_PLAIN, DL_S(" ("));
        dl_put(lines, DL_PLAIN, dl_cstr(dl_confidence_name(deadlock->diagnosis.confidence)));
        dl_put(lines, DL_PLAIN, DL_S(")"));
    }
    dl_end_line(lines);
    dl_paragraph(lines, 0, DL_PLAIN, deadlock->diagnosis.headline);
    dl_end_line(lines);
}

static void put_victim(dl_lines *lines, const dl_deadlock *deadlock)
{
    dl_buf words = {lines->out->arena};
    if (deadlock->victim == DL_UNKNOWN) {
        dl_add(&words, DL_S("The report does not tell which transaction was rolled back"));
    } else {
        dl_add_member_name(&words, deadlock->victim);
        dl_add(&words, DL_S(" was rolled back"));
        dl_add_cstr(&words, deadlock->victim_reason.size > 0 ? ": " : "");
        dl_add(&words, deadlock->victim_reason);
    }
    dl_add_char(&words, '.');
    put_entry(lines, DL_STRONG, DL_S("victim:"), dl_text(&words));
}

static void put_evidence(dl_lines *lines, const dl_diagnosis *diagnosis)
{
    DL_EACH (fact, diagnosis->evidence) {
        begin_item(lines, DL_STRONG, DL_S("evidence:"), fact == diagnosis->evidence.items);
        dl_put_prose(lines, DL_PLAIN, *fact);
        dl_end_line(lines);
    }
    DL_EACH (alternative, diagnosis->alternatives) {
        begin_item(lines, DL_CAUTION, DL_S("or else:"),
                   alternative == diagnosis->alternatives.items);
        dl_put(lines, DL_STRONG, alternative->pattern);
        dl_put(lines, DL_PLAIN, alternative->tell.size > 0 ? DL_S(": ") : DL_NULL);
        dl_put_prose(lines, DL_PLAIN, alternative->tell);
        dl_end_line(lines);
    }
}

static void put_notes(dl_lines *lines, const dl_deadlock *deadlock)
{
    dl_strs notes = dl_notes_of(lines->out->arena, deadlock);
    DL_EACH (note, notes)
        put_entry(lines, DL_CAUTION, DL_S("note:"), *note);
}

static void put_remedy(dl_lines *lines, const dl_remedy *remedy, size_t rank)
{
    enum { NUMBER_WIDTH = 3, COLUMN = LABEL_WIDTH + NUMBER_WIDTH };
    begin_entry(lines, DL_GOOD, rank == 1 ? DL_S("help:") : DL_NULL, NUMBER_WIDTH);
    dl_put_count(lines, DL_GOOD, (int64_t)rank);
    dl_put(lines, DL_GOOD, DL_S(". "));
    dl_put_prose(lines, DL_PLAIN, remedy->text);
    dl_end_line(lines);
    if (remedy->sql.size > 0) {
        dl_begin_line(lines, COLUMN + 2, COLUMN + 2);
        dl_put_lines(lines, DL_CODE, remedy->sql);
        dl_end_line(lines);
    }
    if (remedy->cost.size > 0) {
        dl_begin_line(lines, COLUMN, COLUMN);
        dl_put(lines, DL_FAINT, DL_S("Cost: "));
        dl_put_prose(lines, DL_FAINT, remedy->cost);
        dl_end_line(lines);
    }
}

static void put_remedies(dl_lines *lines, const dl_diagnosis *diagnosis)
{
    size_t shown = dl_min(diagnosis->remedies.count, MOST_REMEDIES);
    if (shown > 0)
        dl_end_line(lines);
    for (size_t i = 0; i < shown; i++)
        put_remedy(lines, &diagnosis->remedies.items[i], i + 1);
    if (shown < diagnosis->remedies.count) {
        dl_begin_line(lines, LABEL_WIDTH, LABEL_WIDTH);
        dl_put_count(lines, DL_PLAIN, (int64_t)(diagnosis->remedies.count - shown));
        dl_put(lines, DL_PLAIN, DL_S(" more: "));
        dl_put(lines, DL_CODE, DL_S("deadlens explain "));
        dl_put(lines, DL_CODE, diagnosis->pattern);
        dl_end_line(lines);
    }
}

static void put_footer(dl_lines *lines, const dl_deadlock *deadlock)
{
    dl_buf words = {lines->out->arena};
    dl_add(&words, dl_moment(words.arena, deadlock->time));
    dl_add_cstr(&words, words.size > 0 ? ", " : "");
    if (deadlock->server.size > 0) {
        dl_add(&words, DL_S("server "));
        dl_add(&words, deadlock->server);
        dl_add(&words, DL_S(", "));
    }
    dl_add(&words, DL_S("fingerprint "));
    dl_add(&words, deadlock->fingerprint);
    dl_add_cstr(&words, deadlock->redacted ? ", redacted" : "");
    dl_end_line(lines);
    dl_paragraph(lines, 0, DL_FAINT, dl_text(&words));
}

static void add_deadlock(dl_buf *out, const dl_deadlock *deadlock, bool color, int64_t position)
{
    (void)position;
    dl_lines lines = {out, color};
    put_title(&lines, deadlock);
    dl_put_cycle(&lines, deadlock);
    put_victim(&lines, deadlock);
    put_evidence(&lines, &deadlock->diagnosis);
    put_notes(&lines, deadlock);
    put_remedies(&lines, &deadlock->diagnosis);
    put_footer(&lines, deadlock);
}

const dl_deadlock_format dl_text_format = {
    add_deadlock,
    .separator =
        "\n--------------------------------------------------------------------------------\n",
};
