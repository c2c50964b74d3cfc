#include "collect/clock.h"

#include <signal.h>
#include <time.h>

static sigset_t stop_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGINT);
    return signals;
}

void dl_defer_stop(void)
{
    sigset_t signals = stop_signals();
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
}

bool dl_pause(int64_t duration)
{
    sigset_t signals = stop_signals();
    duration = duration > 0 ? duration : 0;
    int taken = sigtimedwait(&signals, NULL,
                             &(struct timespec){duration / DL_SECOND, duration % DL_SECOND});
    /* Left pending, the signal is its own record. */
    if (taken > 0)
        raise(taken);
    return taken <= 0;
}

bool dl_stop_asked(void)
{
    return !dl_pause(0);
}

static int64_t read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * DL_SECOND + now.tv_nsec;
}

int64_t dl_steady_time(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

int64_t dl_wall_time(void)
{
    return read_clock(CLOCK_REALTIME);
}

void dl_back_off(dl_backoff *backoff)
{
    const int64_t shortest = 100 * DL_MILLISECOND, longest = 10 * DL_SECOND;
    int64_t doubled = 2 * backoff->pause;
    backoff->pause = doubled < shortest ? shortest : doubled > longest ? longest : doubled;
    backoff->due = dl_steady_time() + backoff->pause;
}
