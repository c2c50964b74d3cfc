#include "input/source.h"

#include "input/archive.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>

struct dl_source {
    const char *name;
    dl_archive *archive;
    bool started, wide;
    iconv_t utf16;
    dl_buf unconverted;
};

dl_source *dl_source_open(const char *path, dl_error *err)
{
    dl_archive *archive = dl_archive_open(path, err);
    if (archive == NULL)
        return NULL;
    dl_source *source = dl_realloc(NULL, sizeof *source);
    *source = (dl_source){dl_input_name(path), archive};
    return source;
}

static void drop(dl_buf *text, size_t at, size_t size)
{
    memmove(text->data + at, text->data + at + size, text->size - at - size);
    text->size -= size;
}

/* Half of a surrogate pair becomes U+FFFD. Half of a character waits for the rest. */
static void convert(dl_source *source, dl_buf *out)
{
    char *from = source->unconverted.data;
    size_t left = source->unconverted.size;
    while (left > 1) {
        size_t room = 2 * left;
        char *to = dl_reserve(out, room);
        size_t status = iconv(source->utf16, &from, &left, &to, &room);
        out->size = (size_t)(to - out->data);
        if (status != (size_t)-1 || errno != EILSEQ)
            break;
        dl_add_code_point(out, UINT32_MAX);
        from += 2;
        left -= 2;
    }
    drop(&source->unconverted, 0, source->unconverted.size - left);
}

static bool read_wide(dl_source *source, dl_buf *out, size_t size, dl_error *err)
{
    for (size_t before = out->size; out->size == before;) {
        size_t had = source->unconverted.size;
        bool ok = dl_archive_read(source->archive, &source->unconverted, size, err);
        bool ended = source->unconverted.size == had;
        convert(source, out);
        if (!ok || (ended && out->size == before))
            return ok;
    }
    return true;
}

/* The first bytes: a byte order mark, or the hole that truncation leaves in a log still open. */
static bool read_start(dl_source *source, dl_buf *out, size_t size, dl_error *err)
{
    size_t start = out->size, hole = 0;
    bool ok;
    do {
        out->size = start;
        ok = dl_archive_read(source->archive, out, size, err);
        for (hole = 0; start + hole < out->size && out->data[start + hole] == '\0';)
            hole++;
    } while (ok && hole > 0 && start + hole == out->size && dl_source_progress(source) >= 0 &&
             dl_source_progress(source) < 1);
    dl_str text = dl_after(dl_text(out), start);
    if (hole > sizeof(uint32_t) && hole < text.size)
        drop(out, start, hole);
    else if (dl_starts(text, DL_S("\xEF\xBB\xBF")))
        drop(out, start, 3);
    else if (dl_starts(text, DL_S("\xFF\xFE")) || dl_starts(text, DL_S("\xFE\xFF"))) {
        source->wide = true;
        source->utf16 = iconv_open("UTF-8", "UTF-16");
        if ((intptr_t)source->utf16 == -1)
            return dl_fail(err, "cannot read %s as UTF-16: %s", source->name, strerror(errno));
        dl_add(&source->unconverted, text);
        out->size = start;
        convert(source, out);
    }
    return ok;
}

bool dl_source_read(dl_source *source, dl_buf *out, size_t size, dl_error *err)
{
    size_t before = out->size;
    if (!source->started && !read_start(source, out, size, err))
        return false;
    source->started = true;
    if (out->size > before)
        return true;
    return source->wide ? read_wide(source, out, size, err)
                        : dl_archive_read(source->archive, out, size, err);
}

double dl_source_progress(const dl_source *source)
{
    return dl_archive_progress(source->archive);
}

bool dl_source_idle(const dl_source *source)
{
    return dl_archive_idle(source->archive);
}

void dl_source_close(dl_source *source)
{
    if (source->wide && (intptr_t)source->utf16 != -1)
        iconv_close(source->utf16);
    dl_archive_close(source->archive);
    dl_buf_free(&source->unconverted);
    free(source);
}

bool dl_source_read_all(const char *path, size_t limit, dl_buf *out, dl_error *err)
{
    enum { BLOCK = 1024 * 1024 };
    dl_source *source = dl_source_open(path, err);
    if (source == NULL)
        return false;
    bool ok = true;
    for (size_t start = out->size, had = SIZE_MAX; ok && out->size != had;) {
        had = out->size;
        ok = dl_source_read(source, out, BLOCK, err);
        if (ok && out->size - start > limit)
            ok =
                dl_fail(err, "%s is larger than the limit of %zu MiB", source->name, limit / BLOCK);
    }
    dl_source_close(source);
    return ok;
}
