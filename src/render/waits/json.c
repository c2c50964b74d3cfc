#include "render/waits.h"

#include "base/json.h"

enum { FORMAT_VERSION = 1 };

static void add_texts(cJSON *parent, const char *name, dl_strs texts)
{
    cJSON *array = dl_json_add_array(parent, name);
    DL_EACH (text, texts)
        dl_json_add_text(array, NULL, *text);
}

static void add_lock(cJSON *object, const dl_lock *lock)
{
    const dl_record *record = lock->records.count > 0 ? lock->records.items : NULL;
    dl_json_add_text(object, "schema", lock->schema);
    dl_json_add_text(object, "table", lock->table);
    dl_json_add_text(object, "partition", lock->partition);
    dl_json_add_text(object, "index", lock->index);
    dl_json_add_word(object, "mode", dl_mode_name(lock->mode));
    dl_json_add_word(object, "scope", dl_scope_name(lock->scope));
    dl_json_add_bool(object, "supremum", record != NULL && record->supremum);
    if (record == NULL || record->key.count == 0) {
        dl_json_add_null(object, "key");
        return;
    }
    cJSON *key = dl_json_add_array(object, "key");
    DL_EACH (value, record->key) {
        cJSON *part = dl_json_add_object(key, NULL);
        dl_json_add_text(part, "column", value->column);
        dl_json_add_text(part, "value", value->text);
        dl_json_add_bool(part, "guessed", value->guessed);
        dl_json_add_bool(part, "cut", value->cut);
    }
}

static void add_wait(cJSON *object, const dl_wait *wait)
{
    static const char *const kinds[] = {
        [DL_WAIT_INNODB] = "innodb", [DL_WAIT_METADATA] = "metadata", [DL_WAIT_NAMED] = "named"};
    dl_json_add_word(object, "kind", kinds[wait->kind]);
    if (wait->kind == DL_WAIT_INNODB) {
        add_lock(object, wait->lock ? wait->lock : &(dl_lock){0});
    } else {
        dl_json_add_text(object, "object", wait->object);
        dl_json_add_text(object, "schema", wait->schema);
        dl_json_add_text(object, "name", wait->name);
        dl_json_add_text(object, "mode", wait->mode);
    }
    dl_json_add_int(object, "waited_seconds", wait->waited);
    dl_json_add_int(object, "seconds_left", dl_time_left(wait));
    dl_json_add_bool(object, "timeout_assumed", wait->timeout_assumed);
    cJSON *blockers = dl_json_add_array(object, "blocked_by");
    DL_EACH (blocker, wait->blockers) {
        cJSON *item = dl_json_add_object(blockers, NULL);
        dl_json_add_int(item, "thread_id", blocker->session->thread_id);
        dl_json_add_bool(item, "queued", blocker->queued);
        dl_json_add_bool(item, "doubtful", blocker->doubtful);
    }
}

static void add_transaction(cJSON *object, const dl_session *session)
{
    dl_json_add_text(object, "id", session->transaction_id);
    dl_json_add_int(object, "age_seconds", session->transaction_seconds);
    dl_json_add_text(object, "isolation", session->isolation);
    dl_json_add_int(object, "rows_locked", session->rows_locked);
    dl_json_add_int(object, "rows_modified", session->rows_modified);
}

static void add_session(cJSON *object, const dl_session *session)
{
    dl_json_add_int(object, "thread_id", session->thread_id);
    dl_json_add_int(object, "depth", (int64_t)session->depth);
    dl_json_add_int(object, "frees", (int64_t)session->frees);
    dl_json_add_text(object, "user", session->user);
    dl_json_add_text(object, "host", session->host);
    dl_json_add_text(object, "database", session->database);
    dl_json_add_bool(object, "idle", session->idle);
    dl_json_add_int(object, "seconds", session->seconds);
    dl_json_add_text(object, "statement", session->statement);
    if (session->last_known)
        add_texts(object, "last_statements", session->last_statements);
    else
        dl_json_add_null(object, "last_statements");
    dl_json_add_bool(object, "last_statements_of_transaction", session->last_of_transaction);
    if (session->isolation.data != NULL)
        add_transaction(dl_json_add_object(object, "transaction"), session);
    else
        dl_json_add_null(object, "transaction");
    if (session->wait != NULL)
        add_wait(dl_json_add_object(object, "waits"), session->wait);
    else
        dl_json_add_null(object, "waits");
}

static void add_kill(cJSON *object, const dl_blocking *blocking)
{
    dl_json_add_text(object, "statement", blocking->kill.sql);
    cJSON *threads = dl_json_add_array(object, "thread_ids");
    DL_EACH (session, blocking->kill.sessions)
        dl_json_add_int(threads, NULL, (*session)->thread_id);
    dl_json_add_int(object, "frees", (int64_t)blocking->kill.frees);
}

void dl_add_waits_json(dl_buf *out, const dl_blocking *blocking)
{
    cJSON *root = dl_json_new_object(out->arena);
    dl_json_add_int(root, "format_version", FORMAT_VERSION);
    dl_json_add_text(root, "server", blocking->server);
    dl_json_add_text(root, "time", dl_time_text(out->arena, blocking->time));
    dl_json_add_int(root, "waiting", (int64_t)blocking->waiting);
    cJSON *sessions = dl_json_add_array(root, "sessions");
    DL_EACH (session, blocking->sessions)
        add_session(dl_json_add_object(sessions, NULL), *session);
    if (blocking->kill.sessions.count > 0)
        add_kill(dl_json_add_object(root, "kill"), blocking);
    else
        dl_json_add_null(root, "kill");
    add_texts(root, "notes", blocking->notes);
    dl_json_print(out, root, true);
    dl_add_char(out, '\n');
}
