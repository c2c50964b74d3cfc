/* link.h: a server that may come and go, and what it adds to a deadlock. */
#ifndef DL_LINK_H
#define DL_LINK_H
#include "collect/clock.h"
#include "collect/job.h"
#include "server/catalog.h"

/* With no settings in the job, it never connects and only analyses. */
typedef struct {
    const dl_job *job;
    dl_connection *connection; /* NULL while the server is away */
    dl_backoff backoff;
    dl_error failure; /* of the last attempt */
    bool refused;     /* that failure will not pass by itself */
    dl_catalog catalog;
    dl_analysis how;
    int64_t catalog_due; /* when to forget it, because tables are altered */
    dl_time zone_sample; /* the last time that the server placed in a zone */
} dl_link;

/* It needs closing after a failure too. */
bool dl_link_open(dl_link *link, const dl_job *job, dl_error *err);
/* Connects, unless it is connected or failed too recently. */
bool dl_link_connect(dl_link *link, dl_error *err);
/* The same, and asks a question: that finds a lost connection, and keeps an idle one alive. */
bool dl_link_check(dl_link *link, dl_error *err);
/* Drops the connection, so that the next attempt follows a pause. Returns false. */
bool dl_link_fail(dl_link *link, const dl_error *why);
/* Analyses a parsed deadlock. Only a `recent` one can have earlier statements. */
void dl_link_analyse(dl_link *link, dl_arena *arena, dl_deadlock *deadlock, bool recent);
void dl_link_close(dl_link *link);
#endif
