#include "collect/link.h"

#include "server/earlier.h"
#include "server/status.h"

#define CATALOG_LIFE (60 * DL_SECOND)

static void forget_catalog(dl_catalog *catalog)
{
    dl_catalog_free(catalog);
    if (catalog->schema != NULL)
        dl_schema_free(catalog->schema);
}

static bool renew_catalog(dl_link *link, dl_error *err)
{
    dl_catalog renewed = {dl_schema_new()};
    dl_analysis how = {0};
    link->catalog_due = dl_steady_time() + CATALOG_LIFE;
    bool ok = link->job->analysis(link->job->context, renewed.schema, &how, err);
    forget_catalog(ok ? &link->catalog : &renewed);
    if (!ok)
        return false;
    link->catalog = renewed;
    link->how = how;
    if (link->job->settings != NULL)
        link->how.schema = renewed.schema;
    return true;
}

bool dl_link_open(dl_link *link, const dl_job *job, dl_error *err)
{
    *link = (dl_link){job};
    return renew_catalog(link, err);
}

bool dl_link_connect(dl_link *link, dl_error *err)
{
    if (link->connection == NULL && dl_steady_time() >= link->backoff.due) {
        dl_failure why = DL_FAILURE_NONE;
        link->connection = dl_connect(link->job->settings, &why, err);
        link->refused = why == DL_FAILURE_DENIED;
        if (link->connection == NULL)
            return dl_link_fail(link, err);
    }
    if (link->connection == NULL)
        *err = link->failure;
    return link->connection != NULL;
}

bool dl_link_check(dl_link *link, dl_error *err)
{
    dl_arena arena = {0};
    dl_rows rows;
    bool ok = dl_link_connect(link, err) &&
              (dl_query(link->connection, &arena, DL_S("SELECT 1"), 1, &rows, err) ||
               dl_link_fail(link, err));
    dl_arena_free(&arena);
    return ok;
}

bool dl_link_fail(dl_link *link, const dl_error *why)
{
    /* Only a failure that follows another closely lengthens the pause. */
    if (dl_steady_time() > link->backoff.due + CATALOG_LIFE)
        link->backoff.pause = 0;
    dl_back_off(&link->backoff);
    if (link->connection != NULL)
        link->refused = dl_last_failure(link->connection) == DL_FAILURE_DENIED;
    dl_disconnect(link->connection);
    link->connection = NULL;
    link->failure = *why;
    link->catalog_due = 0;
    return false;
}

/* An offset changes only on the minute, so a storm needs few questions. */
static void add_zone(dl_link *link, dl_arena *arena, dl_time *time)
{
    dl_time *sample = &link->zone_sample;
    if (!sample->zoned || sample->clock / 60 != time->clock / 60) {
        *sample = *time;
        dl_server_add_zone(link->connection, arena, sample);
    }
    time->zoned = sample->zoned;
    time->offset_minutes = sample->offset_minutes;
}

static void consult_server(dl_link *link, dl_arena *arena, dl_deadlock *deadlock, bool recent)
{
    dl_error err;
    if (recent)
        dl_recall_earlier(link->connection, arena, deadlock);
    if (deadlock->time.known && !deadlock->time.zoned)
        add_zone(link, arena, &deadlock->time);
    if (dl_steady_time() >= link->catalog_due && !renew_catalog(link, &err))
        link->job->warn(&err);
    dl_catalog_load(&link->catalog, link->connection, arena, deadlock);
}

void dl_link_analyse(dl_link *link, dl_arena *arena, dl_deadlock *deadlock, bool recent)
{
    if (link->connection != NULL)
        consult_server(link, arena, deadlock, recent);
    dl_analyse(arena, deadlock, &link->how);
}

void dl_link_close(dl_link *link)
{
    dl_disconnect(link->connection);
    forget_catalog(&link->catalog);
}
