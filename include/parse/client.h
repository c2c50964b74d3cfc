/* client.h: the end of a thread line, where host, address, user and state stand unquoted. */
#ifndef DL_PARSE_CLIENT_H
#define DL_PARSE_CLIENT_H
#include "model/deadlock.h"

/* Reads from `at`, just after the query id, and gives where it ends and the statement may start. */
size_t dl_read_client(dl_arena *arena, dl_str text, size_t at, bool verbatim,
                      dl_transaction *transaction);

#endif
