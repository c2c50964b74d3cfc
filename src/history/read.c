/* A document is never parsed whole: its brackets are stepped over and its items are read like
 * JSON Lines, so memory does not grow with it. No state passes from one piece to the next, which
 * is why a piece stops before a comma: that shows the next one that an array is open. */
#include "base/regex.h"
#include "history/history.h"
#include "history/restore.h"

#define PLAIN_MEMBER "\\s*+\"\\w++\"\\s*+:\\s*+(?:[\\w.]++|\"[^\"\\\\]*+\")\\s*+"

DL_REGEX(json_start, "\\G\\s*+(?:\\[\\s*+)?\\{\\s*+\"");
DL_REGEX(own_member, "(?<!\\\\)\"(?:format_version\"\\s*+:|diagnosis\"\\s*+:\\s*+\\{)");
/* After a torn record, a fence or a comment, which are then named as the fault. */
DL_REGEX(late_start, "\\G(?:[^\\n]*+\\n){1,2}\\{\\s*+\"format_version\"");
DL_REGEX(document_head, "\\G\\{(?:" PLAIN_MEMBER ",){0,4}+\\s*+\"deadlocks\"\\s*+:\\s*+\\[");
DL_REGEX(document_tail, "\\G\\]\\s*+(?:(?:," PLAIN_MEMBER "){0,4}+\\})?");
DL_REGEX(document_member,
         "\"(?:format_version\"\\s*+:\\s*+(\\d++)|unreadable_input\"\\s*+:\\s*+true)");

enum { LONGEST_TAIL = 256 };

typedef struct {
    dl_arena *arena;
    dl_str text;
    dl_ending ending;
    dl_batch *batch;
    size_t at;
    bool in_array, waiting; /* `waiting`: what is at `at` needs text that has not come yet */
} reader;

bool dl_is_history(dl_str start)
{
    return (dl_find(&json_start, start, 0, NULL) && dl_find(&own_member, start, 0, NULL)) ||
           dl_find(&late_start, start, 0, NULL);
}

static void complain(reader *self, dl_str message, const char *hint)
{
    size_t offset = dl_min(self->at, self->text.size - 1);
    *DL_PUSH(self->arena, self->batch->problems) = (dl_problem){offset, message, dl_cstr(hint)};
}

static bool check_version(reader *self, int64_t version)
{
    if (version > DL_FORMAT_VERSION)
        complain(
            self,
            dl_format(self->arena,
                      "this is format_version %lld, and deadlens %s reads only format_version %d",
                      (long long)version, DL_VERSION, DL_FORMAT_VERSION),
            "read it with the newer deadlens that wrote it");
    return version <= DL_FORMAT_VERSION;
}

/* Steps over the head or the tail of a document. */
static bool pass_frame(reader *self, const dl_match *frame)
{
    dl_match member;
    bool readable = true;
    for (size_t at = frame->start;
         dl_find(&document_member, dl_slice(self->text, 0, frame->end), at, &member);
         at = member.end)
        if (dl_group(&member, 1).data != NULL)
            readable = check_version(self, dl_number(dl_group(&member, 1)));
        else
            complain(self,
                     DL_S("this document was written from input that could not be read whole"),
                     "mend that input, and write the document again");
    self->at = frame->end;
    return readable;
}

static const char *other_kind(const cJSON *object)
{
    static const struct {
        const char *member, *kind;
    } kinds[] = {
        {"groups", "a summary"}, {"accepted", "a baseline"}, {"verdict", "a result of check"}};
    for (size_t i = 0; i < DL_COUNT(kinds); i++)
        if (dl_json_member(object, kinds[i].member) != NULL)
            return kinds[i].kind;
    return "other JSON";
}

static void restore(reader *self, cJSON *object)
{
    int64_t version = dl_json_int(object, "format_version");
    if (!check_version(self, version))
        return;
    if (dl_json_member(object, "transactions") == NULL) {
        complain(self,
                 dl_format(self->arena, "this is %s, not a list of deadlocks", other_kind(object)),
                 "give a log, or what show or collect wrote; a baseline goes after --baseline");
        return;
    }
    dl_json_take(object, "format_version");
    dl_found found = {.start = self->at};
    const char *fault =
        version < 1 ? "format_version" : dl_restore_deadlock(self->arena, object, &found.deadlock);
    if (fault == NULL)
        *DL_PUSH(self->arena, self->batch->found) = found;
    else
        complain(self, dl_format(self->arena, "this deadlock's \"%s\" is missing or wrong", fault),
                 "restore or remove the record; deadlock.schema.json describes the format");
}

/* The next line that starts an object at the depth of the one at `at`, or else the last line. */
static size_t next_object(const reader *self)
{
    dl_str text = self->text;
    size_t line = dl_line_start(text, self->at);
    dl_str indent = dl_slice(text, line, self->at);
    indent.size = dl_trim(indent).size == 0 ? indent.size : 0;
    for (size_t end = dl_line_end(text, self->at); end < text.size; end = dl_line_end(text, line)) {
        line = end + 1;
        if (dl_starts(dl_after(text, line), indent) &&
            dl_starts(dl_after(text, line + indent.size), DL_S("{")))
            return line;
    }
    return self->ending == DL_MORE_FOLLOWS && line > self->at ? line : text.size;
}

/* No token spans lines, so an error with a line after it is not for want of more text. */
static void skip_damage(reader *self, size_t error_at)
{
    bool at_end = dl_trim(dl_after(self->text, dl_line_end(self->text, error_at))).size == 0;
    self->waiting = at_end && self->ending != DL_INPUT_ENDS;
    if (self->waiting)
        return;
    if (at_end && self->text.data[self->at] == '{')
        complain(self, DL_S("the last record is cut short or damaged"),
                 "if a collector is writing it, try again; otherwise remove that line");
    else
        complain(self, DL_S("this is not valid JSON"), "restore or remove it");
    self->at = next_object(self);
    self->in_array = false;
}

static void read_object(reader *self)
{
    size_t used = 0;
    dl_str rest = dl_after(self->text, self->at);
    cJSON *object = rest.data[0] == '{' ? dl_json_parse(self->arena, rest, &used) : NULL;
    if (object == NULL) {
        skip_damage(self, self->at + used);
        return;
    }
    self->waiting = self->in_array && self->ending == DL_MORE_FOLLOWS &&
                    dl_trim(dl_after(rest, used)).size == 0;
    if (self->waiting)
        return;
    restore(self, object);
    self->at += used;
}

/* Gives whether a piece may stop after what it read. */
static bool read_next(reader *self)
{
    dl_match frame;
    char c = self->text.data[self->at];
    if (c == '[' || c == ',') {
        self->at++;
        self->in_array = true;
        return false;
    }
    if (dl_find(&document_head, self->text, self->at, &frame)) {
        self->in_array = pass_frame(self, &frame);
        self->at = self->in_array ? self->at : self->text.size;
        return !self->in_array;
    }
    if (c != ']') {
        read_object(self);
    } else if (self->ending == DL_MORE_FOLLOWS && self->text.size - self->at < LONGEST_TAIL) {
        self->waiting = true;
    } else if (dl_find(&document_tail, self->text, self->at, &frame)) {
        pass_frame(self, &frame);
        self->in_array = false;
    }
    return !self->waiting;
}

size_t dl_read_history(dl_arena *arena, dl_str text, dl_ending ending, dl_batch *batch)
{
    reader self = {arena, text, ending, batch};
    size_t done = 0;
    batch->signs |= DL_SIGN_HISTORY;
    while (self.at < text.size && !self.waiting) {
        bool may_stop = !self.in_array;
        if (dl_is_space(text.data[self.at]))
            self.at++;
        else if (dl_starts(dl_after(text, self.at), DL_S("\xEF\xBB\xBF")))
            self.at += 3; /* files that were joined keep their marks */
        else
            may_stop = read_next(&self);
        done = may_stop ? self.at : done;
    }
    if (self.in_array && ending == DL_INPUT_ENDS)
        complain(&self, DL_S("the document ends before its closing bracket"),
                 "it was cut short; write or copy it again");
    return ending == DL_MORE_FOLLOWS ? done : text.size;
}
