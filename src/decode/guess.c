/* With no schema, a field is taken for the first of these that is credible: text, a date, an
 * integer, bytes. */
#include "value.h"

static bool guess_text(dl_buf *out, const dl_field *field)
{
    static const dl_type text = {DL_TYPE_TEXT};
    for (size_t i = 0; i < field->size; i++)
        if ((field->bytes[i] < ' ' && !(field->size > 8 && dl_is_space((char)field->bytes[i]))) ||
            field->bytes[i] == 0x7F)
            return false;
    /* One byte from { on is more often a small negative TINYINT. */
    if ((field->size == 1 && field->bytes[0] > 'z') || !dl_print_text(out, &text, field))
        return false;
    while (out->size > 1 && out->data[out->size - 1] == ' ')
        out->size--;
    return true;
}

/* The first bytes are those of the years 1970 to 2099. */
static bool guess_date(dl_buf *out, const dl_field *field)
{
    static const struct {
        size_t size;
        uint32_t from, to;
        dl_type type;
    } forms[] = {
        {3, 0x8F6400, 0x906800, {DL_TYPE_DATE, 3}},
        {5, 0x990280, 0x9AA900, {DL_TYPE_DATETIME, 5}},
        {6, 0x990280, 0x9AA900, {DL_TYPE_DATETIME, 5, .scale = 2}},
        {7, 0x990280, 0x9AA900, {DL_TYPE_DATETIME, 5, .scale = 3}},
        {7, 0x990280, 0x9AA900, {DL_TYPE_DATETIME, 5, .scale = 4}},
        {8, 0x990280, 0x9AA900, {DL_TYPE_DATETIME, 5, .scale = 6}},
        {8, 0x800012, 0x800014, {DL_TYPE_DATETIME, 5}},
    };
    uint64_t start = field->size >= 3 ? dl_big_endian(field->bytes, 3) : 0;
    for (size_t i = 0; i < DL_COUNT(forms); i++) {
        if (forms[i].size != field->size || start < forms[i].from || start >= forms[i].to)
            continue;
        out->size = 0;
        dl_printer *print = field->size == 3 ? dl_print_date : dl_print_datetime;
        if (print(out, &forms[i].type, field) && !dl_contains(dl_text(out), DL_S("-00")))
            return true;
    }
    return false;
}

/* Six bytes are a hidden row id. Numbers near zero are the common ones, on either reading. */
static bool guess_integer(dl_buf *out, const dl_field *field)
{
    bool row_id = field->size == 6 && field->bytes[0] == 0;
    dl_type type = {DL_TYPE_INTEGER, .is_unsigned = field->bytes[0] < 0x78};
    out->size = 0;
    return (field->size <= 4 || field->size == 8 || row_id) && dl_print_integer(out, &type, field);
}

dl_value dl_guess_value(dl_arena *arena, const dl_field *field)
{
    dl_value value = {.guessed = true, .cut = dl_field_cut(field)};
    if (field->kind == DL_FIELD_NULL)
        return value;
    dl_buf out = {arena};
    value.quoted = guess_text(&out, field) || guess_date(&out, field);
    if (!value.quoted && !guess_integer(&out, field))
        dl_print_binary(&out, NULL, field);
    value.text = dl_text(&out);
    return value;
}
