/* Fields are the bulk of a report, so their few words are read directly. */
#include "parse/fields.h"

#include "base/regex.h"

enum { LONGEST_PRINTED = 30 };

DL_PHRASE(next_field, "(?<!\\d)\\d++ : (?:len|SQL)");

#define FIELD_END "(?:; \\(total (\\d++) bytes(?:\\);|(, external)\\)[^\\n]{0,120}?;;|\\))|;;)"
enum { TOTAL = 1, EXTERNAL };
DL_PHRASE(field_end, "\\G" FIELD_END);
DL_PHRASE(respaced_field_end, "\\G[^\\n]{0,64}?(?:\\n(?! \\d++:)[^\\n]{0,64}?)?" FIELD_END);

typedef struct {
    const char *at, *end;
} cursor;

DL_INLINE dl_str rest_of(cursor c)
{
    return (dl_str){c.at, (size_t)(c.end - c.at)};
}

DL_INLINE void skip_space(cursor *c)
{
    while (c->at < c->end && (uint8_t)*c->at <= ' ')
        c->at++;
}

/* `word` is in lower case. */
DL_INLINE bool take(cursor *c, dl_str word)
{
    skip_space(c);
    if (rest_of(*c).size < word.size)
        return false;
    for (size_t i = 0; i < word.size; i++)
        if ((c->at[i] | ' ') != word.data[i])
            return false;
    c->at += word.size;
    return true;
}

DL_INLINE int64_t take_number(cursor *c)
{
    enum { TOO_LARGE = 1000000 };
    skip_space(c);
    const char *start = c->at;
    int64_t number = 0;
    while (c->at < c->end && dl_is_digit(*c->at) && number < TOO_LARGE)
        number = 10 * number + (*c->at++ - '0');
    return c->at > start ? number : DL_UNKNOWN;
}

DL_INLINE bool take_bytes(cursor *c, dl_field *field)
{
    enum { DIGIT = 16 };
    /* clang-format off */
    static const uint8_t values[256] = {
        ['0'] = DIGIT, 17, 18, 19, 20, 21, 22, 23, 24, 25,
        ['A'] = DIGIT + 10, 27, 28, 29, 30, 31,
        ['a'] = DIGIT + 10, 27, 28, 29, 30, 31,
    };
    /* clang-format on */
    int64_t size = field->total = take_number(c);
    if (size < 0 || size > DL_FIELD_BYTES || !take(c, DL_S(";")) || !take(c, DL_S("hex")))
        return false;
    skip_space(c);
    if (c->end - c->at < 2 * size)
        return false;
    field->size = (size_t)size;
    unsigned all = DIGIT;
    for (int64_t i = 0; i < size; i++, c->at += 2) {
        unsigned high = values[(uint8_t)c->at[0]], low = values[(uint8_t)c->at[1]];
        field->bytes[i] = (uint8_t)(high << 4 | (low ^ DIGIT));
        all &= high & low;
    }
    return all != 0 && take(c, DL_S(";"));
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
DL_INLINE bool take_end(cursor *c, dl_field *field)
{
    dl_str rest = rest_of(*c);
    size_t after_asc = sizeof " asc " - 1 + field->size;
    bool plain = field->size < LONGEST_PRINTED && after_asc < rest.size &&
                 dl_starts(dl_after(rest, after_asc), DL_S(";;"));
    size_t size = plain ? after_asc + 2 : read_odd_end(rest, after_asc, field);
    c->at += size;
    /* Without its end, a value of the longest size may be only the start of one. */
    return size > 0 ? field->total >= (int64_t)field->size : field->size != LONGEST_PRINTED;
}

DL_INLINE bool take_valueless(cursor *c, dl_field *field)
{
    if (!take(c, DL_S("sql")))
        return false;
    field->kind = take(c, DL_S("default")) ? DL_FIELD_DEFAULT : DL_FIELD_NULL;
    if (field->kind == DL_FIELD_NULL && !take(c, DL_S("null")))
        return false;
    if (take(c, DL_S(",")) && take(c, DL_S("size")))
        take_number(c);
    return take(c, DL_S(";"));
}

/* A person's note can stand between two fields. */
DL_INLINE bool take_position(cursor *c, int64_t position)
{
    dl_str near = dl_slice(rest_of(*c), 0, dl_min(rest_of(*c).size, DL_LONGEST_NOTE));
    if (take_number(c) == position && take(c, DL_S(":")))
        return true;
    dl_match next;
    if (!dl_find(&next_field, near, 0, &next))
        return false;
    c->at = near.data + next.start;
    return take_number(c) == position && take(c, DL_S(":"));
}

bool dl_next_field(dl_fields *fields, dl_field *field)
{
    if (fields->rest.size == 0)
        return false;
    cursor c = {fields->rest.data, fields->rest.data + fields->rest.size};
    field->kind = DL_FIELD_VALUE;
    field->size = 0;
    field->total = 0;
    field->external = false;
    if (!take_position(&c, fields->position) ||
        !(take(&c, DL_S("len")) ? take_bytes(&c, field) && take_end(&c, field)
                                : take_valueless(&c, field)))
        return false;
    *fields = (dl_fields){rest_of(c), fields->position + 1};
    return true;
}
