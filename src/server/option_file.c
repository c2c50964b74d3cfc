#include "server/option_file.h"

#include "input/source.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_FILE = 1024 * 1024, DEEPEST_INCLUDE = 10, MOST_FILES = 1000 };

typedef struct {
    const char *path;
    size_t depth;
    dl_str rest; /* DL_NULL until the file is read */
    size_t line;
    enum { NO_GROUP, OUR_GROUP, OTHER_GROUP } group;
} open_file;

typedef struct {
    dl_arena *arena;
    dl_settings *settings;
    bool system_wide; /* these may be for the server's eyes only, and the client then skips them */
    DL_LIST(open_file) stack;
    size_t files;
} reader;

static bool is_our_group(dl_str name)
{
    static const char *const groups[] = {"client", "client-server",  "client-mariadb",
                                         "mysql",  "mariadb-client", "deadlens"};
    for (size_t i = 0; i < DL_COUNT(groups); i++)
        if (dl_equal_fold(name, dl_cstr(groups[i])))
            return true;
    return false;
}

static bool is_skipped(const reader *r, const char *path)
{
    return r->system_wide && access(path, R_OK) != 0;
}

static bool include(reader *r, const char *path, size_t depth, dl_error *err)
{
    if (depth > DEEPEST_INCLUDE || ++r->files > MOST_FILES) {
        dl_fail(err, "too many includes");
        return dl_hint(err, "does a file include itself?");
    }
    if (!is_skipped(r, path))
        *DL_PUSH(r->arena, r->stack) = (open_file){path, depth};
    return true;
}

static int is_option_file(const struct dirent *entry)
{
    return dl_ends(dl_cstr(entry->d_name), DL_S(".cnf"));
}

static bool include_folder(reader *r, const char *folder, size_t depth, dl_error *err)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_option_file, alphasort);
    if (count < 0)
        return r->system_wide || dl_fail(err, "cannot read %s: %s", folder, strerror(errno));
    bool ok = true;
    while (count-- > 0) {
        dl_str path = dl_format(r->arena, "%s/%s", folder, entries[count]->d_name);
        ok = ok && include(r, path.data, depth, err);
        free(entries[count]);
    }
    free(entries);
    return ok;
}

/* The mysql client ignores a file that anyone can write, and with it the file's ssl-mode. */
static bool load(dl_arena *arena, open_file *file, dl_error *err)
{
    struct stat about;
    if (stat(file->path, &about) == 0 && S_ISREG(about.st_mode) && (about.st_mode & S_IWOTH)) {
        dl_fail(err, "will not read the option file %s, which anyone can change", file->path);
        return dl_hint(err, "run chmod o-w on it, or give --no-defaults");
    }
    dl_buf text = {arena};
    if (!dl_source_read_all(file->path, LARGEST_FILE, &text, err))
        return false;
    file->rest = dl_text(&text);
    return true;
}

/* No message quotes the line: it may hold a password. */
static bool apply(reader *r, open_file *file, dl_option_line line, dl_error *err)
{
    switch (line.kind) {
    case DL_LINE_BLANK:
        return true;
    case DL_LINE_GROUP:
        file->group = is_our_group(line.name) ? OUR_GROUP : OTHER_GROUP;
        return true;
    case DL_LINE_INCLUDE:
        return include(r, dl_copy(r->arena, line.name).data, file->depth + 1, err);
    case DL_LINE_INCLUDE_DIR:
        return include_folder(r, dl_copy(r->arena, line.name).data, file->depth + 1, err);
    case DL_LINE_OPTION:
        if (file->group == NO_GROUP) {
            dl_fail(err, "an option stands before any group");
            return dl_hint(err, "put a [client] line above it");
        }
        return file->group == OTHER_GROUP ||
               dl_settings_set(r->arena, r->settings, line.name, line.value, err);
    default:
        return dl_fail(err, "this is not a [group], an option or an !include");
    }
}

static bool read_line(reader *r, open_file *file, dl_error *err)
{
    size_t end = dl_line_end(file->rest, 0), number = ++file->line;
    const char *path = file->path;
    dl_option_line line = dl_parse_option_line(r->arena, dl_slice(file->rest, 0, end));
    file->rest = dl_after(file->rest, dl_min(end + 1, file->rest.size));
    if (apply(r, file, line, err))
        return true;
    dl_error cause = *err;
    dl_fail(err, "%s:%zu: %s", path, number, cause.message);
    return dl_hint(err, "%s", cause.hint);
}

static bool read_all(reader *r, const char *path, dl_error *err)
{
    bool ok = include(r, path, 0, err);
    while (ok && r->stack.count > 0) {
        open_file *file = DL_LAST(r->stack);
        if (file->rest.data == NULL)
            ok = load(r->arena, file, err);
        else if (file->rest.size > 0)
            ok = read_line(r, file, err);
        else
            r->stack.count--;
    }
    return ok;
}

bool dl_read_option_file(dl_arena *arena, dl_settings *settings, const char *path, dl_error *err)
{
    /* A shell leaves the tilde of --defaults-file=~/x.cnf alone. */
    const char *home = getenv("HOME");
    if (home != NULL && dl_starts(dl_cstr(path), DL_S("~/")))
        path = dl_format(arena, "%s%s", home, path + 1).data;
    return read_all(&(reader){arena, settings}, path, err);
}

static bool read_system_file(dl_arena *arena, dl_settings *settings, const char *folder,
                             dl_error *err)
{
    return folder == NULL || read_all(&(reader){arena, settings, .system_wide = true},
                                      dl_format(arena, "%s/my.cnf", folder).data, err);
}

bool dl_read_usual_option_files(dl_arena *arena, dl_settings *settings, const char *extra,
                                dl_error *err)
{
    const char *folders[] = {"/etc", "/etc/mysql", getenv("MYSQL_HOME"), getenv("MARIADB_HOME")};
    for (size_t i = 0; i < DL_COUNT(folders); i++)
        if (!read_system_file(arena, settings, folders[i], err))
            return false;
    if (extra != NULL && !dl_read_option_file(arena, settings, extra, err))
        return false;
    const char *home = getenv("HOME");
    const char *own = home ? dl_format(arena, "%s/.my.cnf", home).data : NULL;
    return own == NULL || access(own, F_OK) != 0 || dl_read_option_file(arena, settings, own, err);
}
