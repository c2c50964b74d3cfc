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

static bool read_entries(dl_gate *gate, const cJSON *document, const char *path, dl_error *err)
{
    const cJSON *accepted = dl_json_member(document, "accepted"), *entry;
    if (!cJSON_IsArray(accepted) || dl_json_int(document, "format_version") < 1) {
        dl_fail(
            err,
            "%s is not a baseline: it needs a number \"format_version\" and a list \"accepted\"",
            path);
        return dl_hint(err, "make one with deadlens check --write-baseline FILE LOG");
    }
    size_t number = 0;
    cJSON_ArrayForEach (entry, accepted) {
        dl_gate_finding finding = {dl_trim(dl_json_text(entry, "fingerprint")),
                                   dl_json_text(entry, "pattern"),
                                   texts_of(gate->arena, entry, "tables"),
                                   texts_of(gate->arena, entry, "statements"),
                                   dl_json_text(entry, "note"),
                                   .line = DL_UNKNOWN};
        number++;
        if (finding.fingerprint.size == 0)
            return dl_fail(err, "%s: entry %zu has no fingerprint", path, number);
        dl_gate_accept(gate, &finding);
    }
    return true;
}

static void complain_of_syntax(const char *path, dl_str text, size_t used, dl_error *err)
{
    dl_fail(err, "%s:%zu: this is not a baseline: it is not one valid JSON document", path,
            dl_count_newlines(dl_slice(text, 0, used)) + 1);
    dl_hint(err, dl_contains(text, DL_S("\n<<<<<<<"))
                     ? "resolve the merge conflict in it"
                     : "mend it, or make a new one with --write-baseline");
}

/* NULL on failure. The file's text is gone before the entries are made. */
static const cJSON *read_document(dl_arena *arena, const char *path, dl_error *err)
{
    dl_buf bytes = {0};
    const cJSON *document = NULL;
    if (dl_source_read_all(path, LARGEST_BASELINE, &bytes, err)) {
        dl_str text = dl_text(&bytes);
        size_t used;
        document = dl_json_parse(arena, text, &used);
        if (document == NULL || dl_trim(dl_after(text, used)).size > 0) {
            complain_of_syntax(path, text, used, err);
            document = NULL;
        }
    } else {
        dl_hint(err, "make a baseline with deadlens check --write-baseline FILE LOG");
    }
    dl_buf_free(&bytes);
    return document;
}

bool dl_baseline_read(dl_gate *gate, const char *path, dl_error *err)
{
    const cJSON *document = read_document(gate->arena, path, err);
    return document != NULL && check_version(document, path, err) &&
           read_entries(gate, document, path, err);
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

/* No count, time or line goes in, so the file changes only when the kinds do. */
static dl_str baseline_text(dl_arena *arena, dl_gate_findings entries)
{
    cJSON *document = dl_json_new_object(arena);
    dl_json_add_int(document, "format_version", DL_BASELINE_VERSION);
    cJSON *accepted = dl_json_add_array(document, "accepted");
    DL_EACH (entry, entries) {
        cJSON *object = dl_json_add_object(accepted, NULL);
        dl_add_kind_members(object, entry);
        if (entry->note.data != NULL)
            dl_json_add_text(object, "note", entry->note);
    }
    dl_buf out = {arena};
    dl_json_print(&out, document, true);
    dl_add_char(&out, '\n');
    return dl_text(&out);
}

/* In "--write-baseline *.log", the first log would be lost. */
static bool refuse_to_replace(const char *path, dl_error *err)
{
    dl_fail(err, "will not overwrite %s, which is not a baseline", path);
    return dl_hint(err, "give --write-baseline another name, or remove the file");
}

static bool is_replaceable(dl_gate *old, dl_str text, const char *path, dl_error *err)
{
    const cJSON *document = dl_json_parse(old->arena, text, NULL);
    bool damaged = document == NULL && dl_starts(dl_trim(text), DL_S("{")) &&
                   dl_contains(text, DL_S("\"accepted\":"));
    if (!check_version(document, path, err))
        return false;
    return dl_trim(text).size == 0 || damaged || read_entries(old, document, path, err) ||
           refuse_to_replace(path, err);
}

static void keep_notes(dl_gate *gate, const dl_gate *old)
{
    DL_EACH (finding, gate->findings) {
        const dl_gate_finding *before = dl_gate_find(old, finding->fingerprint);
        if (before != NULL && before->note.data != NULL)
            finding->note = dl_copy(gate->arena, before->note);
    }
}

static bool read_replaced(dl_gate *gate, const char *path, const struct stat *file, dl_error *err)
{
    dl_arena scratch = {0};
    dl_gate old = dl_new_gate(&scratch);
    dl_buf bytes = {0};
    bool ok = S_ISREG(file->st_mode) && dl_source_read_all(path, LARGEST_BASELINE, &bytes, err)
                  ? is_replaceable(&old, dl_text(&bytes), path, err)
                  : refuse_to_replace(path, err);
    keep_notes(gate, &old);
    dl_buf_free(&bytes);
    dl_gate_free(&old);
    dl_arena_free(&scratch);
    return ok;
}

bool dl_baseline_write(dl_gate *gate, const char *path, dl_error *err)
{
    struct stat file = {.st_mode = 0644};
    if (stat(path, &file) == 0 && !read_replaced(gate, path, &file, err))
        return false;
    dl_gate_findings entries = gate->findings;
    if (entries.count > 0)
        qsort(entries.items, entries.count, sizeof *entries.items, by_fingerprint);
    char *target = realpath(path, NULL); /* a link stays a link */
    bool ok = dl_file_replace(target ? target : path, baseline_text(gate->arena, entries),
                              file.st_mode & 0777, err);
    free(target);
    return ok;
}
