#include "gate/baseline.h"

#include "base/file.h"
#include "input/source.h"

#include <stdlib.h>
#include <sys/stat.h>

enum { LARGEST_BASELINE = 256 * 1024 * 1024 };

static dl_strs texts_of(dl_arena *arena, const cJSON *object, const char *name)
{
    dl_strs texts = {0};
    const cJSON *array = dl_json_member(object, name), *item;
    cJSON_ArrayForEach (item, array)
        if (cJSON_IsString(item))
            *DL_PUSH(arena, texts) = dl_cstr(item->valuestring);
    return texts;
}

static bool check_version(const cJSON *document, const char *path, dl_error *err)
{
    int64_t version = dl_json_int(document, "format_version");
    if (version <= DL_BASELINE_VERSION)
        return true;
    dl_fail(err, "%s is format_version %lld, and deadlens %s reads only format_version %d", path,
            (long long)version, DL_VERSION, DL_BASELINE_VERSION);
    return dl_hint(err, "use the newer deadlens that wrote it");
}

static bool read_entries(dl_arena *arena, const cJSON *document, const char *path,
                         dl_gate_findings *entries, dl_error *err)
{
    const cJSON *accepted = dl_json_member(document, "accepted"), *entry;
    if (!cJSON_IsArray(accepted) || dl_json_int(document, "format_version") < 1) {
        dl_fail(
            err,
            "%s is not a baseline: it needs a number \"format_version\" and a list \"accepted\"",
            path);
        return dl_hint(err, "make one with deadlens check --write-baseline FILE LOG");
    }
    cJSON_ArrayForEach (entry, accepted) {
        *DL_PUSH(arena, *entries) = (dl_gate_finding){dl_trim(dl_json_text(entry, "fingerprint")),
                                                      dl_json_text(entry, "pattern"),
                                                      texts_of(arena, entry, "tables"),
                                                      texts_of(arena, entry, "statements"),
                                                      dl_json_text(entry, "note"),
                                                      .line = DL_UNKNOWN};
        if (DL_LAST(*entries)->fingerprint.size == 0)
            return dl_fail(err, "%s: entry %zu has no fingerprint", path, entries->count);
    }
    return true;
}

static bool read_text(dl_arena *arena, const char *path, dl_str *text, dl_error *err)
{
    dl_buf bytes = {0};
    bool ok = dl_source_read_all(path, LARGEST_BASELINE, &bytes, err);
    *text = dl_copy(arena, dl_text(&bytes));
    dl_buf_free(&bytes);
    return ok;
}

bool dl_baseline_read(dl_arena *arena, const char *path, dl_gate_findings *entries, dl_error *err)
{
    dl_str text;
    if (!read_text(arena, path, &text, err))
        return dl_hint(err, "make a baseline with deadlens check --write-baseline FILE LOG");
    size_t used;
    const cJSON *document = dl_json_parse(arena, text, &used);
    if (document != NULL && dl_trim(dl_after(text, used)).size == 0)
        return check_version(document, path, err) &&
               read_entries(arena, document, path, entries, err);
    dl_fail(err, "%s:%zu: this is not a baseline: it is not one valid JSON document", path,
            dl_count_newlines(dl_slice(text, 0, used)) + 1);
    return dl_hint(err, dl_contains(text, DL_S("\n<<<<<<<"))
                            ? "resolve the merge conflict in it"
                            : "mend it, or make a new one with --write-baseline");
}

void dl_add_kind_members(cJSON *object, const dl_gate_finding *finding)
{
    dl_json_add_text(object, "fingerprint", finding->fingerprint);
    dl_json_add_text(object, "pattern", finding->pattern);
    dl_json_add_texts(object, "tables", finding->tables);
    dl_json_add_texts(object, "statements", finding->statements);
}

static int by_fingerprint(const void *a, const void *b)
{
    return dl_compare(((const dl_gate_finding *)a)->fingerprint,
                      ((const dl_gate_finding *)b)->fingerprint);
}

static dl_gate_findings sorted(dl_arena *arena, dl_gate_findings entries)
{
    dl_gate_findings copy = {dl_alloc(arena, entries.count * sizeof *entries.items), 0,
                             entries.count};
    DL_EACH (entry, entries)
        *DL_PUSH(arena, copy) = *entry;
    qsort(copy.items, copy.count, sizeof *copy.items, by_fingerprint);
    return copy;
}

/* No count, time or line goes in, so the file changes only when the kinds do. */
static dl_str baseline_text(dl_arena *arena, dl_gate_findings entries, dl_gate_findings old)
{
    cJSON *document = dl_json_new_object(arena);
    dl_json_add_int(document, "format_version", DL_BASELINE_VERSION);
    cJSON *accepted = dl_json_add_array(document, "accepted");
    DL_EACH (entry, entries) {
        cJSON *object = dl_json_add_object(accepted, NULL);
        const dl_gate_finding *before =
            bsearch(entry, old.items, old.count, sizeof *old.items, by_fingerprint);
        dl_str note = before && before->note.data ? before->note : entry->note;
        dl_add_kind_members(object, entry);
        if (note.data != NULL)
            dl_json_add_text(object, "note", note);
    }
    dl_buf out = {arena};
    dl_json_print(&out, document, true);
    dl_add_char(&out, '\n');
    return dl_text(&out);
}

/* In "--write-baseline *.log", the first log would be lost. */
static bool read_replaced(dl_arena *arena, const char *path, const struct stat *file,
                          dl_gate_findings *old, dl_error *err)
{
    dl_str text;
    if (S_ISREG(file->st_mode) && read_text(arena, path, &text, err)) {
        const cJSON *document = dl_json_parse(arena, text, NULL);
        bool damaged = document == NULL && dl_starts(dl_trim(text), DL_S("{")) &&
                       dl_contains(text, DL_S("\"accepted\":"));
        if (!check_version(document, path, err))
            return false;
        if (dl_trim(text).size == 0 || damaged || read_entries(arena, document, path, old, err))
            return true;
    }
    dl_fail(err, "will not overwrite %s, which is not a baseline", path);
    return dl_hint(err, "give --write-baseline another name, or remove the file");
}

bool dl_baseline_write(dl_arena *arena, const char *path, dl_gate_findings entries, dl_error *err)
{
    struct stat file = {.st_mode = 0644};
    dl_gate_findings old = {0};
    if (stat(path, &file) == 0 && !read_replaced(arena, path, &file, &old, err))
        return false;
    char *target = realpath(path, NULL); /* a link stays a link */
    dl_str text = baseline_text(arena, sorted(arena, entries), sorted(arena, old));
    bool ok = dl_file_replace(target ? target : path, text, file.st_mode & 0777, err);
    free(target);
    return ok;
}
