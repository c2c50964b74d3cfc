#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <sys/file.h>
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

/* A rename outlives a crash only once its folder is on disk. */
static bool sync_folder_of(char *path)
{
    int folder = open(dirname(path), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool ok = folder < 0 || fsync(folder) == 0 || errno == EINVAL;
    if (folder >= 0)
        close(folder);
    return ok;
}

/* One name, so that killed writers leave one draft at most. The lock keeps out a living one. */
static int open_draft(const char *path)
{
    while (true) {
        struct stat opened, named;
        int fd = open(path, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
        if (fd < 0)
            return fd;
        if (flock(fd, LOCK_EX) != 0 || fstat(fd, &opened) != 0 || opened.st_uid != geteuid()) {
            close(fd);
            errno = EEXIST;
            return -1;
        }
        if (lstat(path, &named) == 0 && named.st_ino == opened.st_ino)
            return fd;
        close(fd);
    }
}

bool dl_file_replace(const char *path, dl_str text, mode_t mode, dl_error *err)
{
    dl_buf draft = {0};
    dl_add_format(&draft, "%s.draft", path);
    int fd = open_draft(draft.data);
    bool ok = fd >= 0 && ftruncate(fd, 0) == 0 && fchmod(fd, mode) == 0 && dl_write_all(fd, text) &&
              fsync(fd) == 0 && rename(draft.data, path) == 0;
    bool renamed = ok;
    ok = ok && sync_folder_of(draft.data);
    if (!ok)
        dl_fail(err, "cannot write %s: %s", path, strerror(errno));
    if (fd >= 0 && !renamed)
        unlink(draft.data);
    if (fd >= 0)
        close(fd);
    dl_buf_free(&draft);
    return ok;
}
