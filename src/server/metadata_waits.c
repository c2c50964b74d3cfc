#include "survey.h"

#include "activity.h"
#include "base/regex.h"
#include "sql/lexer.h"

enum { THREAD, TYPE, SCHEMA, NAME, MODE, STATUS, COLUMNS };

enum { IX, S, SH, SR, SW, SWLP, SU, SRO, SNW, SNRW, X, MODES };
#define BIT(mode) (1U << (mode))

/* What a request waits for, among the locks granted and among the requests pending: the server's
 * own compatibility tables, which it does not expose. */
static const struct {
    const char *name;
    unsigned granted, pending;
} modes[MODES + 1] = {
    [IX] = {"INTENTION_EXCLUSIVE", BIT(S) | BIT(X), BIT(S) | BIT(X)},
    [S] = {"SHARED", BIT(IX) | BIT(X), BIT(X)},
    [SH] = {"SHARED_HIGH_PRIO", BIT(X), 0},
    [SR] = {"SHARED_READ", BIT(SNRW) | BIT(X), BIT(SNRW) | BIT(X)},
    [SW] = {"SHARED_WRITE", BIT(SRO) | BIT(SNW) | BIT(SNRW) | BIT(X),
            BIT(SNW) | BIT(SNRW) | BIT(X)},
    [SWLP] = {"SHARED_WRITE_LOW_PRIO", BIT(SRO) | BIT(SNW) | BIT(SNRW) | BIT(X),
              BIT(SRO) | BIT(SNW) | BIT(SNRW) | BIT(X)},
    [SU] = {"SHARED_UPGRADABLE", BIT(SU) | BIT(SNW) | BIT(SNRW) | BIT(X), BIT(X)},
    [SRO] = {"SHARED_READ_ONLY", BIT(SW) | BIT(SWLP) | BIT(SNRW) | BIT(X),
             BIT(SW) | BIT(SNRW) | BIT(X)},
    [SNW] = {"SHARED_NO_WRITE", BIT(SW) | BIT(SWLP) | BIT(SU) | BIT(SNW) | BIT(SNRW) | BIT(X),
             BIT(X)},
    [SNRW] = {"SHARED_NO_READ_WRITE", BIT(MODES) - BIT(SR), BIT(X)},
    [X] = {"EXCLUSIVE", BIT(MODES) - 1, 0},
};

/* MODES for one that is not in the table, which then blocks nothing. */
static size_t mode_named(dl_str name)
{
    size_t mode = 0;
    while (mode < MODES && !dl_equal(name, dl_cstr(modes[mode].name)))
        mode++;
    return mode;
}

static bool is_pending(const dl_str *lock)
{
    return dl_equal(lock[STATUS], DL_S("PENDING"));
}

static bool blocks(const dl_str *lock, const dl_str *request)
{
    if (dl_equal(lock[THREAD], request[THREAD]) || !dl_equal(lock[NAME], request[NAME]) ||
        !dl_equal(lock[SCHEMA], request[SCHEMA]) || !dl_equal(lock[TYPE], request[TYPE]))
        return false;
    size_t wanted = mode_named(request[MODE]);
    return (is_pending(lock) ? modes[wanted].pending : modes[wanted].granted) &
           BIT(mode_named(lock[MODE]));
}

static void describe_request(dl_survey *survey, const dl_str *request, dl_rows locks)
{
    dl_wait *wait = dl_session_of(survey, dl_number(request[THREAD]))->wait;
    if (wait == NULL || wait->kind == DL_WAIT_INNODB)
        return;
    if (wait->kind == DL_WAIT_METADATA) {
        wait->object = request[TYPE];
        wait->mode = request[MODE];
        wait->schema = request[SCHEMA];
    }
    wait->name = request[NAME];
    DL_EACH (lock, locks)
        if (blocks(*lock, request))
            *DL_PUSH(survey->arena, wait->blockers) =
                (dl_blocker){dl_session_of(survey, dl_number((*lock)[THREAD])), is_pending(*lock)};
}

static bool read_metadata_locks(dl_survey *survey)
{
    dl_str sql = DL_S("SELECT t.PROCESSLIST_ID, LOWER(OBJECT_TYPE), OBJECT_SCHEMA, OBJECT_NAME, "
                      "LOCK_TYPE, LOCK_STATUS FROM performance_schema.metadata_locks "
                      "JOIN performance_schema.threads t ON t.THREAD_ID = OWNER_THREAD_ID "
                      "WHERE LOCK_STATUS IN ('GRANTED', 'PENDING') AND t.PROCESSLIST_ID > 0");
    dl_rows locks;
    dl_error ignored;
    if (!dl_server(survey->connection)->performance_schema ||
        !dl_query(survey->connection, survey->arena, sql, COLUMNS, &locks, &ignored))
        return false;
    DL_EACH (lock, locks)
        if (is_pending(*lock))
            describe_request(survey, *lock, locks);
    return true;
}

/* Reads the name and timeout of a statement's one GET_LOCK('name', 10), where they are literals. */
static void read_get_lock(dl_arena *arena, dl_str statement, dl_wait *wait)
{
    dl_sql_token call[5] = {0};
    size_t calls = 0;
    for (dl_sql_token token; (token = dl_sql_next_code(&statement)).kind != DL_SQL_END;) {
        if (!dl_sql_is(token, "GET_LOCK"))
            continue;
        calls++;
        dl_str rest = statement;
        for (size_t i = 0; i < DL_COUNT(call); i++)
            call[i] = dl_sql_next_code(&rest);
    }
    if (calls != 1 || call[1].kind != DL_SQL_STRING || !dl_sql_is(call[2], ","))
        return;
    wait->name = dl_sql_unquote(arena, call[1]);
    if (dl_sql_is(call[4], ")"))
        wait->timeout = dl_number(call[3].text);
}

/* This works without performance_schema, and takes no lock. */
static void ask_for_holder(dl_survey *survey, dl_wait *wait)
{
    dl_buf sql = {survey->arena};
    dl_add_cstr(&sql, "SELECT IS_USED_LOCK(");
    dl_sql_add_string(&sql, wait->name);
    dl_add_char(&sql, ')');
    dl_rows rows;
    dl_error ignored;
    dl_query(survey->connection, survey->arena, dl_text(&sql), 1, &rows, &ignored);
    dl_session *holder = rows.count > 0 && rows.items[0][0].data != NULL
                             ? dl_session_of(survey, dl_number(rows.items[0][0]))
                             : NULL;
    if (holder != NULL && holder->wait != wait)
        *DL_PUSH(survey->arena, wait->blockers) = (dl_blocker){holder};
}

static dl_wait *wait_in_state(dl_survey *survey, dl_session *session)
{
    DL_REGEX(waiting, "\\GWaiting for (.+?)(?: metadata lock| lock|(?<= flush))\\z");
    dl_match match;
    if (session->wait != NULL || session->state.data == NULL)
        return NULL;
    if (dl_equal(session->state, DL_S("User lock")))
        read_get_lock(survey->arena, session->statement,
                      dl_start_wait(survey, session, DL_WAIT_NAMED));
    else if (dl_find(&waiting, session->state, 0, &match))
        dl_start_wait(survey, session, DL_WAIT_METADATA)->object = dl_group(&match, 1);
    return session->wait;
}

void dl_survey_metadata(dl_survey *survey)
{
    DL_LIST(dl_wait *) waits = {0};
    DL_EACH (session, survey->blocking->sessions)
        if (wait_in_state(survey, *session) != NULL)
            *DL_PUSH(survey->arena, waits) = (*session)->wait;
    if (waits.count == 0)
        return;
    dl_str why =
        read_metadata_locks(survey)
            ? DL_S("performance_schema does not show them. It records only locks taken after: "
                   "UPDATE performance_schema.setup_instruments SET ENABLED = 'YES' "
                   "WHERE NAME = 'wait/lock/metadata/sql/mdl';")
            : dl_why_unread(survey->connection, survey->arena);
    bool unknown = false;
    DL_EACH (wait, waits) {
        if ((*wait)->kind == DL_WAIT_NAMED && (*wait)->blockers.count == 0 && (*wait)->name.data)
            ask_for_holder(survey, *wait);
        unknown |= (*wait)->blockers.count == 0;
    }
    if (unknown)
        *DL_PUSH(survey->arena, survey->blocking->notes) =
            dl_format(survey->arena, "The holders of metadata locks are unknown: %s", why.data);
}
