#include "collect/appender.h"

#include "base/file.h"
#include "base/regex.h"
#include "history/history.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#define RECORD_START DL_S("{\"format_version\":")

enum { LONGEST_RECORD = 64 * 1024 * 1024, FIRST_BYTES = 4096 };

static dl_str read_range(dl_arena *arena, int fd, int64_t from, size_t size)
{
    char *bytes = dl_alloc_uninitialised(arena, size + 1);
    ssize_t got = pread(fd, bytes, size, from);
    return (dl_str){bytes, got > 0 ? (size_t)got : 0};
}

/* What follows the last newline, and where that starts. */
static dl_str unended_line(dl_arena *arena, int fd, int64_t *start)
{
    size_t end = (size_t)lseek(fd, 0, SEEK_END);
    for (size_t size = 1;; size *= 16) {
        size = dl_min(size, end);
        dl_str text = read_range(arena, fd, (int64_t)(end - size), size);
        size_t line = dl_line_start(text, text.size);
        *start = (int64_t)(end - size + line);
        if (line > 0 || size == end || size >= LONGEST_RECORD)
            return dl_after(text, line);
    }
}

static bool is_torn_record(dl_arena *arena, dl_str line)
{
    return line.size > 0 && (dl_starts(line, RECORD_START) || dl_starts(RECORD_START, line)) &&
           dl_json_parse(arena, line, NULL) == NULL;
}

void dl_mend_last_record(const char *path, int64_t since)
{
    int fd = open(path, O_RDWR | O_APPEND | O_CLOEXEC);
    if (fd < 0)
        return;
    flock(fd, LOCK_EX);
    dl_arena arena = {0};
    int64_t start;
    dl_str line = unended_line(&arena, fd, &start);
    /* Should either fail, the next write meets the same line and reports why. */
    if (start >= since && is_torn_record(&arena, line))
        (void)!ftruncate(fd, start);
    else if (start >= since && dl_starts(line, RECORD_START))
        dl_write_all(fd, DL_S("\n"));
    dl_arena_free(&arena);
    close(fd);
}

static bool fail_to_write(const char *path, dl_error *err)
{
    bool full = errno == ENOSPC || errno == EDQUOT || errno == EFBIG;
    dl_fail(err, "cannot write %s: %s", path, strerror(errno));
    return full ? dl_hint(err, "make room; collecting goes on from the last whole record") : false;
}

static bool move_to_scraps(const dl_appender *appender, dl_str line, int64_t start, dl_error *err)
{
    const char *path = appender->job->history.path;
    int fd = open(appender->scraps, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    bool ok =
        (fd >= 0 && dl_write_all(fd, line) && dl_write_all(fd, DL_S("\n")) && fsync(fd) == 0) ||
        fail_to_write(appender->scraps, err);
    if (fd >= 0)
        close(fd);
    if (!ok || ftruncate(appender->fd, start) != 0)
        return ok && fail_to_write(path, err);
    dl_fail(err, "%s ended in half a record, which is now in %s", path, appender->scraps);
    appender->job->warn(err);
    return true;
}

static bool end_last_line(const dl_appender *appender, dl_arena *arena, dl_error *err)
{
    int64_t start;
    dl_str line = unended_line(arena, appender->fd, &start);
    if (is_torn_record(arena, line))
        return move_to_scraps(appender, line, start, err);
    return line.size == 0 || dl_write_all(appender->fd, DL_S("\n")) ||
           fail_to_write(appender->job->history.path, err);
}

/* `show --format json` starts in the same way, but a line after it would spoil it. */
static bool check_is_history(const dl_appender *appender, dl_arena *arena, dl_error *err)
{
    const char *path = appender->job->history.path;
    dl_str start = read_range(arena, appender->fd, 0, FIRST_BYTES);
    start = dl_trim(dl_starts(start, DL_S("\xef\xbb\xbf")) ? dl_after(start, 3) : start);
    DL_REGEX(record, "^\\{ *\"format_version\": *(\\d+), *+\"(?!deadlocks)");
    dl_match match;
    if (dl_find(&record, start, 0, &match) && dl_number(dl_group(&match, 1)) > DL_FORMAT_VERSION) {
        dl_fail(err, "%s has format_version %.*s, and this deadlens writes only %d", path,
                DL_F(dl_group(&match, 1)), DL_FORMAT_VERSION);
        return dl_hint(err, "upgrade deadlens, or give --output another name");
    }
    dl_str line = dl_trim(dl_slice(start, 0, dl_line_end(start, 0)));
    bool document = (line.size == 1 && start.size > 1) || dl_contains(line, DL_S("\"deadlocks\":"));
    if (start.size == 0 || (start.data[0] == '{' && !document))
        return true;
    dl_fail(err, "will not append to %s, which is not a history in JSON Lines", path);
    return dl_hint(err, "give --output another name");
}

static bool open_history(dl_appender *appender, dl_arena *arena, dl_error *err)
{
    const char *path = appender->job->history.path;
    struct stat named, held;
    if (appender->fd >= 0 && stat(path, &named) == 0 && fstat(appender->fd, &held) == 0 &&
        dl_same_file(&named, &held))
        return true;
    if (!dl_appender_sync(appender, err))
        return false;
    dl_appender_close(appender);
    appender->fd = open(path, O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    if (appender->fd < 0)
        return fail_to_write(path, err);
    return check_is_history(appender, arena, err);
}

/* Keeps the whole lines of a write that was cut short. */
static bool write_lines(const dl_appender *appender, dl_str lines, dl_error *err)
{
    off_t before = lseek(appender->fd, 0, SEEK_END);
    if (dl_write_all(appender->fd, lines))
        return true;
    fail_to_write(appender->job->history.path, err);
    off_t written = lseek(appender->fd, 0, SEEK_END) - before;
    if (written > 0 && (size_t)written < lines.size)
        (void)!ftruncate(appender->fd, before + (off_t)dl_line_start(lines, (size_t)written));
    return false;
}

/* Under a lock, so that the collectors of several servers can share a history. */
static bool at_end(dl_appender *appender, dl_str lines, dl_mark *mark, dl_error *err)
{
    dl_arena arena = {0};
    bool ok = open_history(appender, &arena, err);
    if (ok) {
        flock(appender->fd, LOCK_EX);
        ok = end_last_line(appender, &arena, err) && write_lines(appender, lines, err) &&
             (mark == NULL || dl_mark_end(&appender->job->history, mark, err));
        flock(appender->fd, LOCK_UN);
    }
    dl_arena_free(&arena);
    return ok;
}

bool dl_appender_ready(dl_appender *appender, dl_error *err)
{
    return at_end(appender, DL_NULL, NULL, err);
}

bool dl_appender_mark(dl_appender *appender, dl_mark *mark, dl_error *err)
{
    return at_end(appender, DL_NULL, mark, err);
}

bool dl_appender_write(dl_appender *appender, dl_str lines, dl_error *err)
{
    return at_end(appender, lines, NULL, err);
}

bool dl_appender_sync(const dl_appender *appender, dl_error *err)
{
    if (appender->fd < 0)
        return true;
    if (fdatasync(appender->fd) != 0)
        return fail_to_write(appender->job->history.path, err);
    /* A long history must not crowd the database's own files out of the page cache. */
    posix_fadvise(appender->fd, 0, 0, POSIX_FADV_DONTNEED);
    return true;
}

void dl_appender_close(dl_appender *appender)
{
    if (appender->fd >= 0)
        close(appender->fd);
    appender->fd = -1;
}
