#include "collect/volume.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

enum { STEP = 256 * 1024 };

int64_t dl_modified(const struct stat *file)
{
    return file->st_mtim.tv_sec * INT64_C(1000000000) + file->st_mtim.tv_nsec;
}

bool dl_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool read_plain(dl_volume *volume, dl_buf *out, size_t size, dl_error *err)
{
    int64_t from = volume->origin + volume->at;
    size = from < volume->file.st_size ? dl_min(size, (size_t)(volume->file.st_size - from)) : 0;
    ssize_t got = pread(volume->fd, dl_reserve(out, size), size, from);
    if (got < 0)
        return dl_fail(err, "cannot read %s: %s", volume->path, strerror(errno));
    out->size += (size_t)got;
    volume->at += got;
    return true;
}

/* What was decoded before a fault is handed out first. The decoder then meets the fault again. */
static bool read_encoded(dl_volume *volume, dl_buf *out, size_t size, dl_error *err)
{
    dl_buf *decoded = &volume->decoded;
    bool ok = volume->decoder != NULL &&
              (decoded->size > 0 || dl_source_read(volume->decoder, decoded, size, err));
    if (decoded->size == 0)
        return ok || dl_fail(err, "cannot read %s: it is damaged or cut short", volume->path);
    size = dl_min(size, decoded->size);
    dl_add(out, (dl_str){decoded->data, size});
    memmove(decoded->data, decoded->data + size, decoded->size -= size);
    volume->at += (int64_t)size;
    return true;
}

bool dl_volume_read(dl_volume *volume, dl_buf *out, size_t size, dl_error *err)
{
    return (volume->encoded ? read_encoded : read_plain)(volume, out, size, err);
}

static void close_decoder(dl_volume *volume)
{
    if (volume->decoder != NULL)
        dl_source_close(volume->decoder);
    volume->decoder = NULL;
    dl_buf_free(&volume->decoded);
}

static bool seek_encoded(dl_volume *volume, int64_t offset)
{
    /* By descriptor, because the name may belong to another volume by now. */
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", volume->fd);
    dl_error ignored;
    close_decoder(volume);
    volume->decoder = dl_source_open(path, &ignored);
    volume->at = -volume->origin;
    dl_buf skipped = {0};
    for (bool more = true; more && volume->at < offset; skipped.size = 0)
        more =
            read_encoded(volume, &skipped, dl_min(STEP, (size_t)(offset - volume->at)), &ignored) &&
            skipped.size > 0;
    dl_buf_free(&skipped);
    return volume->at == offset;
}

bool dl_volume_seek(dl_volume *volume, int64_t offset)
{
    if (volume->encoded)
        return seek_encoded(volume, offset);
    volume->at = offset;
    return volume->origin + offset <= volume->file.st_size;
}

/* A writer that does not append keeps its position after a truncation, and NULs fill the gap. */
static bool read_head(dl_volume *volume, dl_arena *arena, dl_error *err)
{
    dl_buf head = {arena};
    for (size_t before = SIZE_MAX; head.size < DL_VOLUME_HEAD && head.size != before;) {
        before = head.size;
        if (!dl_volume_read(volume, &head, DL_VOLUME_HEAD - head.size, err))
            return false;
        size_t hole = 0;
        while (hole < head.size && head.data[hole] == '\0')
            hole++;
        if (hole == 0)
            continue;
        memmove(head.data, head.data + hole, head.size -= hole);
        volume->origin += (int64_t)hole;
        volume->at -= (int64_t)hole;
        before = SIZE_MAX;
    }
    volume->head = dl_text(&head);
    return true;
}

static bool read_signature(dl_volume *volume, dl_error *err)
{
    char bytes[4];
    ssize_t got = pread(volume->fd, bytes, sizeof bytes, 0);
    dl_str start = {bytes, got > 0 ? (size_t)got : 0};
    if (dl_starts(start, DL_S("\3757zX")) || dl_starts(start, DL_S("BZh")))
        return dl_fail(err, "cannot read %s: only gzip and zstd are unpacked", volume->path);
    volume->encoded = dl_starts(start, DL_S("\x1f\x8b")) || dl_starts(start, DL_S("(\xb5/\xfd")) ||
                      dl_starts(start, DL_S("\xff\xfe")) || dl_starts(start, DL_S("\xfe\xff"));
    off_t data = dl_starts(start, DL_S("\xef\xbb\xbf")) ? 3 : lseek(volume->fd, 0, SEEK_DATA);
    volume->origin = data > 0 ? data : 0;
    return true;
}

bool dl_volume_open(dl_volume *volume, dl_arena *arena, const char *path, int fd, dl_error *err)
{
    *volume = (dl_volume){path, fd};
    bool ok = (fd >= 0 && fstat(fd, &volume->file) == 0) ||
              dl_fail(err, "cannot read %s: %s", path, strerror(errno));
    if (ok && !S_ISREG(volume->file.st_mode))
        ok = dl_fail(err, "cannot follow %s: it is not a regular file", path);
    ok = ok && read_signature(volume, err);
    if (ok)
        dl_volume_seek(volume, 0);
    ok = ok && read_head(volume, arena, err);
    close_decoder(volume);
    if (!ok)
        dl_volume_close(volume);
    return ok;
}

bool dl_volume_truncated(const dl_volume *volume)
{
    char head[DL_VOLUME_HEAD];
    struct stat now;
    return !volume->encoded &&
           (fstat(volume->fd, &now) != 0 || now.st_size < volume->file.st_size ||
            pread(volume->fd, head, volume->head.size, volume->origin) !=
                (ssize_t)volume->head.size ||
            !dl_equal((dl_str){head, volume->head.size}, volume->head));
}

void dl_volume_close(dl_volume *volume)
{
    close_decoder(volume);
    if (volume->fd >= 0)
        close(volume->fd);
    volume->fd = -1;
}
