#include "collect/series.h"

#include "base/regex.h"

#include <dirent.h>
#include <limits.h>
#include <stdlib.h>

/* error.log.1, error.log-20270104.gz, host.err-old */
DL_REGEX(after_name, "^[-._](?:old|\\d[-._:T\\d]*?)(?:\\.(?:gz|zst|xz|bz2))?\\z");
/* error.1.log and error-20270104.log, but not error-2.log, which may be another server's. */
DL_REGEX(before_extension, "^(?:\\.\\d{1,3}|[-._]\\d{4}-?\\d\\d-?\\d\\d[-._:T\\d]*?)"
                           "(\\.[a-z]++)(?:\\.(?:gz|zst|xz|bz2))?\\z");

const char *dl_name_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static const char *resolved(dl_arena *arena, const char *path)
{
    char real[PATH_MAX];
    return realpath(path, real) ? dl_copy(arena, dl_cstr(real)).data : path;
}

const char *dl_folder_of(dl_arena *arena, const char *path)
{
    dl_str folder = {path, (size_t)(dl_name_of(path) - path)};
    return resolved(arena, folder.size > 0 ? dl_copy(arena, folder).data : ".");
}

static bool is_rotated_name(dl_str name, const char *live)
{
    if (dl_starts(name, dl_cstr(live)))
        return dl_find(&after_name, dl_after(name, strlen(live)), 0, NULL);
    const char *extension = strrchr(live, '.');
    dl_str stem = {live, extension ? (size_t)(extension - live) : 0};
    dl_match match;
    return stem.size > 0 && dl_starts(name, stem) &&
           dl_find(&before_extension, dl_after(name, stem.size), 0, &match) &&
           dl_equal(dl_group(&match, 1), dl_cstr(extension));
}

static void add_folder(dl_arena *arena, const char *folder, const char *live, uint64_t inode,
                       dl_rotated_list *list)
{
    DIR *entries = opendir(folder);
    if (entries == NULL)
        return;
    for (const struct dirent *entry; (entry = readdir(entries)) != NULL;) {
        dl_str name = dl_cstr(entry->d_name);
        dl_rotated found = {.doubtful = !is_rotated_name(name, dl_name_of(live))};
        if (found.doubtful && entry->d_ino != inode && !dl_starts(name, dl_cstr(dl_name_of(live))))
            continue;
        found.path = dl_format(arena, "%s/%s", folder, entry->d_name).data;
        if (strcmp(found.path, live) != 0 && stat(found.path, &found.file) == 0 &&
            S_ISREG(found.file.st_mode) && found.file.st_size > 0)
            *DL_PUSH(arena, *list) = found;
    }
    closedir(entries);
}

/* Where the times tie, a higher number is older, as with logrotate. */
static int oldest_first(const void *left, const void *right)
{
    const dl_rotated *a = left, *b = right;
    int64_t later = dl_modified(&a->file) - dl_modified(&b->file);
    return later != 0 ? (later > 0) - (later < 0) : strverscmp(b->path, a->path);
}

dl_rotated_list dl_series_rotated(dl_arena *arena, const dl_series *series, uint64_t inode)
{
    const char *live = resolved(arena, series->path);
    const char *folder = dl_folder_of(arena, live);
    live = dl_format(arena, "%s/%s", folder, dl_name_of(live)).data;
    dl_rotated_list list = {0};
    add_folder(arena, folder, live, inode, &list);
    if (series->old_folder != NULL && strcmp(resolved(arena, series->old_folder), folder) != 0)
        add_folder(arena, series->old_folder, live, inode, &list);
    if (list.count > 1)
        qsort(list.items, list.count, sizeof *list.items, oldest_first);
    return list;
}
