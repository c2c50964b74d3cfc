#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

bool dl_file_read(const char *path, size_t limit, dl_buf *out, dl_error *err)
{
    enum { STEP = 64 * 1024 };
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t got = -1;
    size_t start = out->size;
    while (fd >= 0 && out->size - start <= limit &&
           (got = read(fd, dl_reserve(out, STEP), STEP)) > 0)
        out->size += (size_t)got;
    int cause = got > 0 ? EFBIG : errno;
    if (fd >= 0)
        close(fd);
    if (got > 0)
        dl_fail(err, "cannot read %s: it is larger than the limit of %zu bytes", path, limit);
    else if (got < 0)
        dl_fail(err, "cannot read %s: %s", path, strerror(cause));
    errno = cause;
    return got == 0;
}

bool dl_write_all(int fd, dl_str text)
{
    while (text.size > 0) {
        ssize_t written = write(fd, text.data, text.size);
        if (written < 0 && errno != EINTR)
            return false;
        text = dl_after(text, written < 0 ? 0 : (size_t)written);
    }
    return true;
}

bool dl_file_replace(const char *path, dl_str text, mode_t mode, dl_error *err)
{
    dl_buf draft = {0};
    dl_add_format(&draft, "%s.XXXXXX", path);
    int fd = mkostemp(draft.data, O_CLOEXEC);
    bool ok = fd >= 0 && fchmod(fd, mode) == 0 && dl_write_all(fd, text) && fsync(fd) == 0 &&
              rename(draft.data, path) == 0;
    if (!ok)
        dl_fail(err, "cannot write %s: %s", path, strerror(errno));
    if (fd >= 0 && !ok)
        unlink(draft.data);
    if (fd >= 0)
        close(fd);
    dl_buf_free(&draft);
    return ok;
}
