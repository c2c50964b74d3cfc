#include "collect/collector.h"

#include "collect/from_log.h"
#include "collect/from_server.h"

#include <signal.h>

/* A commit waits for the disk, so a follower makes few. Its records are visible at once. */
#define BUSY_COMMITS DL_SECOND
#define IDLE_COMMITS (10 * DL_SECOND)

typedef struct {
    const dl_job *job;
    dl_error told; /* the failure that still lasts, if any */
    int64_t rounds;
    bool failed;
} collector;

/* A failure that lasts is told once. Returns false. */
static bool tell(collector *c, const dl_error *err)
{
    if (strcmp(err->message, c->told.message) != 0)
        c->job->warn(err);
    c->told = *err;
    return false;
}

/* The log is read even while its server is away: it may be rotated before the server is back. */
static bool collect_once(dl_log_reader *reader, dl_poller *poller, dl_error *err)
{
    dl_journal *journal = reader->journal;
    bool from_log = journal->job->log.path != NULL;
    dl_error away;
    bool reached =
        !from_log || journal->job->settings == NULL || dl_link_check(reader->link, &away);
    if (!(from_log ? dl_collect_from_log(reader, err) : dl_collect_from_server(poller, err)))
        return false;
    journal->state.last_success = dl_wall_time() / DL_SECOND;
    if (!reached)
        *err = away;
    return reached;
}

static bool is_commit_due(const dl_journal *journal, int64_t next_round)
{
    int64_t period = journal->state.appending ? BUSY_COMMITS : IDLE_COMMITS;
    return next_round >= journal->committed_at + period;
}

static bool commit(collector *c, dl_journal *journal)
{
    dl_error err;
    return !journal->broken && (dl_journal_commit(journal, &err) || tell(c, &err));
}

/* False if it was the last round with this journal. */
static bool run_round(collector *c, dl_log_reader *reader, dl_poller *poller)
{
    dl_journal *journal = reader->journal;
    int64_t next = dl_steady_time() + c->job->interval;
    dl_error err;
    bool ok = collect_once(reader, poller, &err) || tell(c, &err);
    bool first = c->rounds++ == 0;
    if (!c->job->follow || (first && reader->link->refused)) {
        c->failed = !commit(c, journal) || !ok || reader->unreadable > 0;
        return false;
    }
    if ((first || is_commit_due(journal, next)) && commit(c, journal) && ok)
        c->told.message[0] = '\0';
    if (!journal->broken && dl_pause(next - dl_steady_time()))
        return true;
    commit(c, journal);
    return false;
}

static void run_rounds(collector *c, dl_journal *journal, dl_link *link)
{
    dl_log_reader reader = {journal, link, -1};
    dl_poller poller = {journal, link};
    while (run_round(c, &reader, &poller))
        continue;
    dl_log_reader_close(&reader);
    dl_poller_close(&poller);
}

/* False when there is nothing more to do. */
static bool run_journal(collector *c, dl_link *link)
{
    dl_error err;
    dl_journal journal;
    dl_journal_opening opening = dl_journal_open(&journal, c->job, &err);
    /* A run that overlaps another leaves the work to it. */
    if (opening == DL_JOURNAL_FAILED || (opening == DL_JOURNAL_BUSY && c->job->follow))
        tell(c, &err);
    c->failed = opening == DL_JOURNAL_FAILED && c->rounds == 0;
    if (opening == DL_JOURNAL_OPEN)
        run_rounds(c, &journal, link);
    dl_journal_close(&journal);
    return c->job->follow && !c->failed;
}

bool dl_collect(const dl_job *job)
{
    collector c = {job};
    dl_backoff backoff = {0};
    dl_link link;
    dl_error err;
    c.failed = !dl_link_open(&link, job, &err);
    if (c.failed)
        tell(&c, &err);
    dl_defer_stop();
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size is then met like a full disk */
    while (!c.failed && dl_pause(backoff.pause) && run_journal(&c, &link))
        dl_back_off(&backoff);
    dl_link_close(&link);
    return !c.failed;
}
