/* survey.h: the state that the readers of each kind of wait share. */
#ifndef DL_SURVEY_H
#define DL_SURVEY_H
#include "server/blocking.h"
#include "server/catalog.h"

typedef struct {
    dl_connection *connection;
    dl_arena *arena;
    dl_catalog catalog;
    dl_blocking *blocking;
    dl_map by_thread; /* of dl_session * */
} dl_survey;

/* Finds or adds it. With DL_UNKNOWN it always adds one. */
dl_session *dl_session_of(dl_survey *survey, int64_t thread_id);
/* Makes the session a waiter, with the time that its statement has run. */
dl_wait *dl_start_wait(dl_survey *survey, dl_session *session, int kind);
/* The sessions' transactions, their row and table waits, and who blocks those. */
bool dl_survey_innodb(dl_survey *survey, dl_error *err);
/* For the sessions whose state says that they wait for a metadata lock or a name. */
void dl_survey_metadata(dl_survey *survey);

/* What the transaction list of a status says that each thread waits for: dl_lock * by thread id. */
dl_map dl_awaited_in_status(dl_arena *arena, dl_str status);
/* The same from the lock tables, whose keys have no types. NULL if the lock is not there. */
dl_lock *dl_awaited_in_tables(dl_connection *connection, dl_arena *arena, dl_str lock_id);
#endif
