#include "value.h"

#include <errno.h>
#include <iconv.h>
#include <unistr.h>

typedef struct {
    const char *name, *iconv_name;
    bool wide; /* its bytes below 128 are not ASCII */
} charset;

static const charset charsets[] = {
    {"latin1", "CP1252"},
    {"ascii", "ASCII"},
    {"latin2", "ISO-8859-2"},
    {"latin5", "ISO-8859-9"},
    {"latin7", "ISO-8859-13"},
    {"greek", "ISO-8859-7"},
    {"hebrew", "ISO-8859-8"},
    {"cp1250", "CP1250"},
    {"cp1251", "CP1251"},
    {"cp1256", "CP1256"},
    {"cp1257", "CP1257"},
    {"cp850", "CP850"},
    {"cp852", "CP852"},
    {"cp866", "CP866"},
    {"koi8r", "KOI8-R"},
    {"koi8u", "KOI8-U"},
    {"tis620", "TIS-620"},
    {"macroman", "MACINTOSH"},
    {"hp8", "HP-ROMAN8"},
    {"dec8", "DEC-MCS"},
    {"macce", "MAC-CENTRALEUROPE"},
    {"armscii8", "ARMSCII-8"},
    {"geostd8", "GEORGIAN-PS"},
    {"sjis", "SJIS"},
    {"cp932", "CP932"},
    {"ujis", "EUC-JP"},
    {"eucjpms", "EUC-JP-MS"},
    {"euckr", "CP949"},
    {"gb2312", "GB2312"},
    {"gbk", "GBK"},
    {"gb18030", "GB18030"},
    {"big5", "BIG5"},
    {"ucs2", "UCS-2BE", true},
    {"utf16", "UTF-16BE", true},
    {"utf16le", "UTF-16LE", true},
    {"utf32", "UTF-32BE", true},
    {"swe7", "ISO646-SE2", true},
};

static const charset *charset_named(dl_str name)
{
    if (name.size == 0 || dl_starts(name, DL_S("utf8")))
        return NULL;
    for (size_t i = 0; i < DL_COUNT(charsets); i++)
        if (dl_equal_fold(name, dl_cstr(charsets[i].name)))
            return &charsets[i];
    return NULL;
}

static bool is_ascii(const dl_field *field)
{
    uint8_t all = 0;
    for (size_t i = 0; i < field->size; i++)
        all |= field->bytes[i];
    return all < 0x80;
}

/* A cut can fall inside a character. */
static bool add_utf8(dl_buf *out, const dl_field *field)
{
    const uint8_t *bad = u8_check(field->bytes, field->size);
    size_t good = bad ? (size_t)(bad - field->bytes) : field->size;
    dl_add(out, dl_slice(dl_field_bytes(field), 0, good));
    ucs4_t ignored;
    return bad == NULL ||
           (dl_field_cut(field) && u8_mbtoucr(&ignored, bad, field->size - good) == -2);
}

static bool convert(dl_buf *out, iconv_t converter, bool latin1, const dl_field *field)
{
    char *next = (char *)field->bytes;
    for (size_t left = field->size; left > 0; next++, left--) {
        size_t room = 4 * left;
        char *end = dl_reserve(out, room);
        bool whole = iconv(converter, &next, &left, &end, &room) != (size_t)-1;
        out->size = (size_t)(end - out->data);
        if (whole || errno != EILSEQ || !latin1)
            return whole || (errno == EINVAL && dl_field_cut(field));
        /* MySQL's latin1 gives the five bytes that CP1252 leaves out their own code points. */
        dl_add_code_point(out, (uint8_t)*next);
    }
    return true;
}

bool dl_print_text(dl_buf *out, const dl_type *type, const dl_field *field)
{
    const charset *set = charset_named(type->charset);
    if ((set == NULL || !set->wide) && is_ascii(field)) {
        dl_add(out, dl_field_bytes(field));
        return true;
    }
    if (set == NULL)
        return add_utf8(out, field);
    iconv_t converter = iconv_open("UTF-8", set->iconv_name);
    if ((intptr_t)converter == -1)
        return false;
    bool valid = convert(out, converter, set == charsets, field);
    iconv_close(converter);
    return valid;
}
