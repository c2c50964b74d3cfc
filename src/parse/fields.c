/* Fields are the bulk of a report, so their few words are read directly. */
#include "parse/fields.h"

#include "base/regex.h"

enum { LONGEST_PRINTED = 30, LONGEST_NOTE = 1024 };

DL_PHRASE(next_field, "(?<!\\d)\\d++ : (?:len|SQL)");

#define FIELD_END "(?:; \\(total (\\d++) bytes(?:\\);|(, external)\\)[^\\n]{0,120}?;;|\\))|;;)"
enum { TOTAL = 1, EXTERNAL };
DL_PHRASE(field_end, "\\G" FIELD_END);
DL_PHRASE(respaced_field_end, "\\G[^\\n]{0,64}?(?:\\n(?! \\d++:)[^\\n]{0,64}?)?" FIELD_END);

/* `word` is in lower case. */
static inline bool take(dl_str *rest, dl_str word)
{
    size_t at = dl_skip_space(*rest, 0);
    if (rest->size - at < word.size)
        return false;
    for (size_t i = 0; i < word.size; i++)
        if ((rest->data[at + i] | ' ') != word.data[i])
            return false;
    *rest = dl_after(*rest, at + word.size);
    return true;
}

static inline int64_t take_number(dl_str *rest)
{
    size_t start = dl_skip_space(*rest, 0), end = start;
    while (end < rest->size && dl_is_digit(rest->data[end]))
        end++;
    int64_t number = dl_number(dl_slice(*rest, start, end));
    *rest = dl_after(*rest, end);
    return number;
}

static inline bool take_nibble(dl_str *rest, unsigned *value)
{
    static const uint8_t one_more[256] = {
        ['0'] = 1, 2,  3,  4,  5,  6,          7,  8,  9,  10, ['A'] = 11,
        12,        13, 14, 15, 16, ['a'] = 11, 12, 13, 14, 15, 16,
    };
    for (; rest->size > 0; *rest = dl_after(*rest, 1)) {
        unsigned digit = one_more[(uint8_t)rest->data[0]];
        if (digit != 0) {
            *value = *value << 4 | (digit - 1);
            *rest = (dl_str){rest->data + 1, rest->size - 1};
            return true;
        }
        if (!dl_is_space(rest->data[0]))
            break;
    }
    return false;
}

static inline bool take_bytes(dl_str *rest, dl_field *field)
{
    field->total = take_number(rest);
    if (field->total < 0 || field->total > DL_FIELD_BYTES || !take(rest, DL_S(";")) ||
        !take(rest, DL_S("hex")))
        return false;
    size_t size = field->size = (size_t)field->total;
    for (size_t i = 0; i < size; i++) {
        unsigned byte = 0;
        for (int half = 0; half < 2; half++)
            if (!take_nibble(rest, &byte))
                return false;
        field->bytes[i] = (uint8_t)byte;
    }
    return take(rest, DL_S(";"));
}

/* Gives the size of what ends a long or respaced value, or 0 if it is gone. */
static size_t read_odd_end(dl_str rest, size_t after_asc, dl_field *field)
{
    dl_match end;
    if (!dl_find(&field_end, rest, after_asc, &end) && !dl_find(&respaced_field_end, rest, 0, &end))
        return 0;
    if (dl_group(&end, TOTAL).data != NULL)
        field->total = dl_number(dl_group(&end, TOTAL));
    field->external = dl_group(&end, EXTERNAL).data != NULL;
    return end.end;
}

/* The `asc` part can hold ";;", so it is skipped by its length, unless a paste changed that. */
static inline bool take_end(dl_str *rest, dl_field *field)
{
    size_t after_asc = sizeof " asc " - 1 + field->size;
    bool plain = field->size < LONGEST_PRINTED && after_asc < rest->size &&
                 dl_starts(dl_after(*rest, after_asc), DL_S(";;"));
    size_t size = plain ? after_asc + 2 : read_odd_end(*rest, after_asc, field);
    *rest = dl_after(*rest, size);
    /* Without its end, a value of the longest size may be only the start of one. */
    return size > 0 ? field->total >= (int64_t)field->size : field->size != LONGEST_PRINTED;
}

static inline bool take_valueless(dl_str *rest, dl_field *field)
{
    if (!take(rest, DL_S("sql")))
        return false;
    field->kind = take(rest, DL_S("default")) ? DL_FIELD_DEFAULT : DL_FIELD_NULL;
    if (field->kind == DL_FIELD_NULL && !take(rest, DL_S("null")))
        return false;
    if (take(rest, DL_S(",")) && take(rest, DL_S("size")))
        take_number(rest);
    return take(rest, DL_S(";"));
}

bool dl_next_field(dl_fields *fields, dl_field *field)
{
    dl_str rest = fields->rest;
    if (rest.size == 0)
        return false;
    if (take_number(&rest) != fields->position || !take(&rest, DL_S(":"))) {
        dl_match after_note;
        dl_str near = dl_slice(fields->rest, 0, dl_min(fields->rest.size, LONGEST_NOTE));
        if (!dl_find(&next_field, near, 0, &after_note))
            return false;
        rest = dl_after(fields->rest, after_note.start);
        if (take_number(&rest) != fields->position || !take(&rest, DL_S(":")))
            return false;
    }
    field->kind = DL_FIELD_VALUE;
    field->size = 0;
    field->total = 0;
    field->external = false;
    if (take(&rest, DL_S("len")) ? !take_bytes(&rest, field) || !take_end(&rest, field)
                                 : !take_valueless(&rest, field))
        return false;
    *fields = (dl_fields){rest, fields->position + 1};
    return true;
}
