#include "cli/verdict.h"

#define GET_THE_REPORT                                                                             \
    "run deadlens fetch for the server's latest deadlock, or SET GLOBAL "                          \
    "innodb_print_all_deadlocks=ON and give deadlens the error log"

typedef struct {
    dl_sign sign;
    bool harmless; /* in a status or a log, it leaves "no deadlock" true */
    const char *message, *hint;
} near_miss;

/* The first that fits is told. */
static const near_miss near_misses[] = {
    {DL_SIGN_POSTGRESQL, false, "this is a PostgreSQL deadlock, and deadlens reads only InnoDB's",
     "PostgreSQL's own log names both processes and their statements; pgBadger sums them up"},
    {DL_SIGN_GALERA, true,
     "this holds a Galera conflict between nodes, which is no InnoDB deadlock, though clients get "
     "error 1213",
     "set wsrep_log_conflicts=ON to see both sides; retry the transaction, or send the writes for "
     "one row to one node"},
    {DL_SIGN_FRAGMENT, false,
     "this has words of a deadlock report, but no transaction that can be read",
     "give the whole report, from LATEST DETECTED DEADLOCK to WE ROLL BACK TRANSACTION"},
    {DL_SIGN_ERROR_1213, false,
     "this shows that a deadlock happened (error 1213), but not the server's report of it",
     GET_THE_REPORT},
    {DL_SIGN_LOCK_TIMEOUT, true,
     "this shows a lock wait timeout (error 1205), which is no deadlock: one transaction held a "
     "lock too long",
     "run deadlens waits while it happens, to see who is blocking whom"},
    {DL_SIGN_CLIENT_ERROR, true,
     "this is an error message of the mysql client, not the server's status",
     "mend the command that made it; SHOW ENGINE INNODB STATUS needs the PROCESS privilege"},
};

static bool say(dl_error *message, const dl_input *input, const char *text, const char *hint)
{
    dl_fail(message, "%s: %s", input->name, text);
    return dl_hint(message, "%s", hint);
}

bool dl_input_is_understood(const dl_input *input, bool allow_empty, dl_error *message)
{
    if (input->signs & DL_SIGN_HEADINGS_ONLY)
        return say(message, input,
                   "this has only the headings of its deadlocks, with no statements or locks",
                   "the JSON log sink and performance_schema.error_log get no more than that; the "
                   "bodies are in the plain error log (SELECT @@log_error)");
    if (input->problems > 0 || input->deadlocks + input->repeats > 0)
        return input->problems == 0;
    if (!(input->signs & DL_SIGN_TEXT))
        return allow_empty ||
               say(message, input, "the input is empty",
                   "check the command that wrote it; check --allow-empty accepts an empty file");

    bool recognised = input->signs & (DL_SIGN_STATUS | DL_SIGN_ERROR_LOG | DL_SIGN_HISTORY);
    for (const near_miss *miss = near_misses; miss < near_misses + DL_COUNT(near_misses); miss++)
        if (input->signs & miss->sign)
            return say(message, input, miss->message, miss->hint) || (recognised && miss->harmless);
    return recognised ||
           say(message, input,
               "this is not a whole InnoDB status, a MySQL error log or a deadlens history",
               GET_THE_REPORT);
}
