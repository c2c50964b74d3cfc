#include "input/archive.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

enum { MAGIC = 4, PACKED_BLOCK = 128 * 1024, GZIP_WINDOW = 15 + 16 };

struct dl_archive {
    const char *name;
    int fd;
    int64_t size, offset; /* the size is 0 for a pipe */
    dl_buf block;
    dl_str packed; /* the part of `block` that is still to be used */
    bool gzipped, in_frame;
    z_stream gzip;
    ZSTD_DStream *zstd;
};

static bool read_file(dl_archive *archive, dl_buf *out, size_t size, dl_error *err)
{
    ssize_t got;
    while ((got = read(archive->fd, dl_reserve(out, size), size)) < 0)
        if (errno != EINTR)
            return dl_fail(err, "cannot read %s: %s", archive->name, strerror(errno));
    out->size += (size_t)got;
    archive->offset += got;
    return true;
}

static bool sniff(dl_archive *archive, dl_error *err)
{
    for (size_t had = SIZE_MAX; archive->block.size < MAGIC && archive->block.size != had;) {
        had = archive->block.size;
        if (!read_file(archive, &archive->block, MAGIC - had, err))
            return false;
    }
    dl_str magic = archive->packed = dl_text(&archive->block);
    archive->gzipped = dl_starts(magic, DL_S("\x1F\x8B"));
    if (archive->gzipped && inflateInit2(&archive->gzip, GZIP_WINDOW) != Z_OK)
        return dl_fail(err, "cannot read %s: out of memory", archive->name);
    if (dl_equal(magic, DL_S("\x28\xB5\x2F\xFD")) || dl_equal(magic, DL_S("\x50\x2A\x4D\x18")))
        archive->zstd = ZSTD_createDStream();
    return true;
}

const char *dl_input_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

dl_archive *dl_archive_open(const char *path, dl_error *err)
{
    int fd = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        dl_fail(err, "cannot open %s: %s", path, strerror(errno));
        return NULL;
    }
    struct stat file;
    dl_archive *archive = dl_realloc(NULL, sizeof *archive);
    *archive = (dl_archive){dl_input_name(path), fd,
                            fstat(fd, &file) == 0 && S_ISREG(file.st_mode) ? file.st_size : 0};
    if (sniff(archive, err))
        return archive;
    dl_archive_close(archive);
    return NULL;
}

/* Both give the library's complaint, or NULL. */
static const char *unpack_gzip(dl_archive *archive, dl_buf *out, size_t size)
{
    z_stream *stream = &archive->gzip;
    stream->next_in = (const Bytef *)archive->packed.data;
    stream->avail_in = (uInt)archive->packed.size;
    stream->next_out = (Bytef *)dl_reserve(out, size);
    stream->avail_out = (uInt)size;
    int status = inflate(stream, Z_NO_FLUSH);
    out->size += size - stream->avail_out;
    archive->packed = dl_after(archive->packed, archive->packed.size - stream->avail_in);
    archive->in_frame = status != Z_STREAM_END;
    if (status == Z_STREAM_END)
        inflateReset(stream);
    else if (status != Z_OK && status != Z_BUF_ERROR)
        return stream->msg ? stream->msg : zError(status);
    return NULL;
}

static const char *unpack_zstd(dl_archive *archive, dl_buf *out, size_t size)
{
    ZSTD_inBuffer from = {archive->packed.data, archive->packed.size};
    ZSTD_outBuffer to = {dl_reserve(out, size), size};
    size_t status = ZSTD_decompressStream(archive->zstd, &to, &from);
    out->size += to.pos;
    archive->packed = dl_after(archive->packed, from.pos);
    archive->in_frame = status != 0;
    return ZSTD_isError(status) ? ZSTD_getErrorName(status) : NULL;
}

static bool unpack(dl_archive *archive, dl_buf *out, size_t size, dl_error *err)
{
    const char *format = archive->gzipped ? "gzip" : "zstd";
    for (size_t before = out->size; out->size == before;) {
        if (archive->packed.size == 0) {
            archive->block.size = 0;
            if (!read_file(archive, &archive->block, PACKED_BLOCK, err))
                return false;
            archive->packed = dl_text(&archive->block);
        }
        bool at_end = archive->packed.size == 0;
        if (at_end && !archive->in_frame)
            break;
        const char *fault = (archive->gzipped ? unpack_gzip : unpack_zstd)(archive, out, size);
        if (fault != NULL)
            return dl_fail(err, "%s: the %s data is corrupt near byte %" PRId64 " (%s)",
                           archive->name, format, archive->offset - (int64_t)archive->packed.size,
                           fault);
        if (at_end && archive->in_frame && out->size == before)
            return dl_fail(err, "%s: the %s data is cut short at byte %" PRId64, archive->name,
                           format, archive->offset);
    }
    return true;
}

bool dl_archive_read(dl_archive *archive, dl_buf *out, size_t size, dl_error *err)
{
    if (archive->gzipped || archive->zstd != NULL)
        return unpack(archive, out, size, err) ||
               dl_hint(err, "what came before that was read; fetch the file again for the rest");
    dl_add(out, archive->packed);
    archive->packed.size = 0;
    /* A small file needs no large buffer. */
    if (archive->size > archive->offset)
        size = dl_min(size, (size_t)(archive->size - archive->offset));
    else if (archive->size > 0)
        size = dl_min(size, BUFSIZ);
    return read_file(archive, out, size, err);
}

double dl_archive_progress(const dl_archive *archive)
{
    return archive->size > 0 ? (double)archive->offset / (double)archive->size : -1;
}

bool dl_archive_idle(const dl_archive *archive)
{
    enum { MOMENT_MS = 200 };
    return archive->size == 0 && archive->packed.size == 0 &&
           poll(&(struct pollfd){archive->fd, POLLIN}, 1, MOMENT_MS) == 0;
}

void dl_archive_close(dl_archive *archive)
{
    if (archive->gzipped)
        inflateEnd(&archive->gzip);
    ZSTD_freeDStream(archive->zstd);
    dl_buf_free(&archive->block);
    close(archive->fd);
    free(archive);
}
