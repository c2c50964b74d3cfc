#include "parse/fields.h"

#include "base/regex.h"

#define FIELD_START                                                                                \
    "(\\d++) : (?:len (\\d++) ; hex ([0-9a-f\\s]*+);|SQL (?:(NULL)|(DEFAULT))[^;]*+;)"
enum { POSITION = 1, LENGTH, HEX, IS_NULL, IS_DEFAULT };
DL_PHRASE(field_start, "\\G " FIELD_START);
DL_PHRASE(field_after_note, "(?<!\\d)" FIELD_START);

#define FIELD_END "(?:; \\(total (\\d++) bytes(?:\\);|(, external)\\)[^\\n]{0,120}?;;|\\))|;;)"
enum { TOTAL = 1, EXTERNAL };
DL_PHRASE(field_end, "\\G" FIELD_END);
DL_PHRASE(respaced_field_end, "\\G[^\\n]{0,64}?(?:\\n(?! \\d++:)[^\\n]{0,64}?)?" FIELD_END);

enum { LONGEST_PRINTED = 30 };

static bool read_hex(dl_str hex, dl_field *field)
{
    size_t digits = 0;
    for (size_t i = 0; i < hex.size && digits < 2 * sizeof field->bytes; i++) {
        if (dl_is_space(hex.data[i]))
            continue;
        unsigned nibble = (hex.data[i] & 0xF) + (dl_is_digit(hex.data[i]) ? 0 : 9);
        uint8_t *byte = &field->bytes[digits / 2];
        *byte = (uint8_t)(digits++ % 2 ? *byte | nibble : nibble << 4);
    }
    field->size = digits / 2;
    return (int64_t)digits == 2 * field->total;
}

/* The `asc` part can hold ";;", so it is skipped by its length, unless a paste changed that. */
static bool read_end(dl_str *rest, dl_field *field)
{
    size_t after_asc = sizeof " asc " - 1 + field->size;
    if (field->size < LONGEST_PRINTED && after_asc < rest->size &&
        dl_starts(dl_after(*rest, after_asc), DL_S(";;"))) {
        *rest = dl_after(*rest, after_asc + 2);
        return true;
    }
    dl_match end;
    if (!dl_find(&field_end, *rest, after_asc, &end) &&
        !dl_find(&respaced_field_end, *rest, 0, &end))
        return field->size != LONGEST_PRINTED; /* else it may be the start of a longer value */
    if (dl_group(&end, TOTAL).data != NULL)
        field->total = dl_number(dl_group(&end, TOTAL));
    field->external = dl_group(&end, EXTERNAL).data != NULL;
    *rest = dl_after(*rest, end.end);
    return field->total >= (int64_t)field->size;
}

bool dl_next_field(dl_fields *fields, dl_field *field)
{
    enum { LONGEST_NOTE = 1024 };
    dl_match start;
    dl_str near = dl_slice(fields->rest, 0, dl_min(fields->rest.size, LONGEST_NOTE));
    if ((!dl_find(&field_start, near, 0, &start) && !dl_find(&field_after_note, near, 0, &start)) ||
        dl_number(dl_group(&start, POSITION)) != fields->position)
        return false;
    dl_str rest = dl_after(fields->rest, start.end);
    dl_str hex = dl_group(&start, HEX);
    field->kind = hex.data                         ? DL_FIELD_VALUE
                  : dl_group(&start, IS_NULL).data ? DL_FIELD_NULL
                                                   : DL_FIELD_DEFAULT;
    field->size = 0;
    field->total = hex.data ? dl_number(dl_group(&start, LENGTH)) : 0;
    field->external = false;
    if (hex.data != NULL && !(read_hex(hex, field) && read_end(&rest, field)))
        return false;
    *fields = (dl_fields){rest, fields->position + 1};
    return true;
}
