#include "collect/state.h"

#include "base/file.h"
#include "base/json.h"

#include <errno.h>
#include <stdlib.h>

enum { LARGEST_FILE = 16 * 1024 * 1024, HEX_WORD = 17 };

typedef struct {
    const char *name;
    size_t offset;
    enum { NUMBER, HASH, FLAG } type;
} field;

static const field state_fields[] = {
    {"appending", offsetof(dl_state, appending), FLAG},
    {"name", offsetof(dl_state, name), HASH},
    {"started", offsetof(dl_state, started)},
    {"counter", offsetof(dl_state, counter)},
    {"accounted", offsetof(dl_state, accounted)},
    {"missed", offsetof(dl_state, missed)},
    {"gaps", offsetof(dl_state, gaps)},
    {"unreadable", offsetof(dl_state, unreadable)},
    {"last_success", offsetof(dl_state, last_success)},
    {0},
};

static const field mark_fields[] = {
    {"opening_size", offsetof(dl_mark, opening_size)},
    {"opening", offsetof(dl_mark, opening), HASH},
    {"behind", offsetof(dl_mark, behind), HASH},
    {"inode", offsetof(dl_mark, inode), HASH},
    {"offset", offsetof(dl_mark, offset)},
    {"newlines", offsetof(dl_mark, newlines)},
    {"spent", offsetof(dl_mark, spent), FLAG},
    {0},
};

void dl_state_remember(dl_state *state, uint64_t id)
{
    state->recent[state->recent_count++ % DL_RECENT_IDS] = id;
}

static void write_fields(dl_arena *arena, cJSON *object, const field *fields, const void *record)
{
    for (const field *f = fields; f->name != NULL; f++) {
        const void *value = (const char *)record + f->offset;
        dl_buf hex = {arena};
        if (f->type == FLAG) {
            dl_json_add_bool(object, f->name, *(const bool *)value);
        } else if (f->type == NUMBER) {
            dl_json_add_int(object, f->name, *(const int64_t *)value);
        } else {
            dl_add_hex64(&hex, *(const uint64_t *)value);
            dl_json_add_text(object, f->name, dl_text(&hex));
        }
    }
}

static bool read_fields(const cJSON *object, const field *fields, void *record)
{
    for (const field *f = fields; f->name != NULL; f++) {
        void *value = (char *)record + f->offset;
        dl_str hex = dl_json_text(object, f->name);
        if (dl_json_member(object, f->name) == NULL || (f->type == HASH) != (hex.data != NULL))
            return false;
        if (f->type == FLAG)
            *(bool *)value = dl_json_bool(object, f->name);
        else if (f->type == NUMBER)
            *(int64_t *)value = dl_json_int(object, f->name);
        else if (hex.data != NULL)
            *(uint64_t *)value = strtoull(hex.data, NULL, 16);
    }
    return true;
}

static void write_mark(dl_arena *arena, cJSON *object, const dl_mark *mark)
{
    write_fields(arena, object, mark_fields, mark);
    dl_json_add_text(object, "finished", (dl_str){mark->finished.data, mark->finished.size});
}

static bool read_mark(const cJSON *object, dl_mark *mark)
{
    dl_add(&mark->finished, dl_json_text(object, "finished"));
    return read_fields(object, mark_fields, mark) && mark->opening_size >= 0 && mark->offset >= 0 &&
           mark->newlines >= 0;
}

static void write_tally(cJSON *rows, const dl_tally *tally)
{
    DL_EACH (row, tally->rows) {
        cJSON *object = dl_json_add_object(rows, NULL);
        dl_json_add_text(object, "pattern", row->pattern);
        dl_json_add_text(object, "schema", row->schema);
        dl_json_add_text(object, "table", row->table);
        dl_json_add_int(object, "count", row->count);
    }
}

static void read_tally(const cJSON *rows, dl_tally *tally)
{
    for (const cJSON *row = rows ? rows->child : NULL; row != NULL; row = row->next)
        dl_tally_add(tally,
                     (dl_tally_row){dl_json_text(row, "pattern"), dl_json_text(row, "schema"),
                                    dl_json_text(row, "table"), dl_json_int(row, "count")});
}

static dl_str recent_text(dl_arena *arena, const dl_state *state)
{
    dl_buf words = {arena};
    int64_t end = state->recent_count;
    for (int64_t i = end > DL_RECENT_IDS ? end - DL_RECENT_IDS : 0; i < end; i++) {
        dl_add_hex64(&words, state->recent[i % DL_RECENT_IDS]);
        dl_add_char(&words, ' ');
    }
    return dl_text(&words);
}

bool dl_state_save(const dl_state *state, const char *path, dl_str source, dl_error *err)
{
    dl_arena arena = {0};
    cJSON *root = dl_json_new_object(&arena);
    dl_json_add_int(root, "format_version", DL_STATE_VERSION);
    dl_json_add_text(root, "source", source);
    write_fields(&arena, root, state_fields, state);
    write_mark(&arena, dl_json_add_object(root, "history"), &state->history);
    write_mark(&arena, dl_json_add_object(root, "log"), &state->log);
    write_tally(dl_json_add_array(root, "tally"), &state->tally);
    dl_json_add_text(root, "recent", recent_text(&arena, state));
    dl_buf text = {&arena};
    dl_json_print(&text, root, false);
    dl_add_char(&text, '\n');
    bool ok = dl_file_replace(path, dl_text(&text), 0600, err);
    dl_arena_free(&arena);
    return ok;
}

static bool read_state(dl_state *state, const cJSON *root, const char *path, dl_error *err)
{
    int64_t version = dl_json_int(root, "format_version");
    if (version > DL_STATE_VERSION) {
        dl_fail(err, "%s has format_version %lld, and this deadlens reads only %d", path,
                (long long)version, DL_STATE_VERSION);
        return dl_hint(err, "upgrade deadlens");
    }
    if (version < 1 || !read_fields(root, state_fields, state) ||
        !read_mark(dl_json_member(root, "history"), &state->history) ||
        !read_mark(dl_json_member(root, "log"), &state->log)) {
        dl_fail(err, "the collector's state in %s is damaged", path);
        return dl_hint(err, "delete it; the next run then adds what the history lacks");
    }
    read_tally(dl_json_member(root, "tally"), &state->tally);
    dl_str recent = dl_json_text(root, "recent");
    for (size_t at = 0; at < recent.size; at += HEX_WORD)
        dl_state_remember(state, strtoull(recent.data + at, NULL, 16));
    return true;
}

bool dl_state_load(dl_state *state, const char *path, dl_error *err)
{
    *state = (dl_state){
        .appending = true, .started = DL_UNKNOWN, .counter = DL_UNKNOWN, .accounted = DL_UNKNOWN};
    dl_arena arena = {0};
    dl_buf text = {&arena};
    bool ok = dl_file_read(path, LARGEST_FILE, &text, err)
                  ? read_state(state, dl_json_parse(&arena, dl_text(&text), NULL), path, err)
                  : errno == ENOENT;
    dl_arena_free(&arena);
    return ok;
}

void dl_state_free(dl_state *state)
{
    dl_buf_free(&state->history.finished);
    dl_buf_free(&state->log.finished);
    dl_tally_free(&state->tally);
}
