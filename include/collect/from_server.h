/* from_server.h: a server's latest deadlock into a journal, with the count of those missed. */
#ifndef DL_FROM_SERVER_H
#define DL_FROM_SERVER_H
#include "collect/journal.h"
#include "collect/link.h"

/* `dl_poller poller = {journal, link};` */
typedef struct {
    dl_journal *journal;
    dl_link *link;
    dl_arena arena;
    bool met;           /* on this connection, it is known whether the server has restarted */
    bool first_meeting; /* nothing is known yet of this server's counter */
    int looks_left;     /* at the status, for a report that the counter has promised */
} dl_poller;

/* Looks once. After a failure of the server, the link is dropped. */
bool dl_collect_from_server(dl_poller *poller, dl_error *err);
void dl_poller_close(dl_poller *poller);
#endif
