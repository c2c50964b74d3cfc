/* clock.h: waiting that SIGTERM and SIGINT cut short. Times are in nanoseconds. */
#ifndef DL_CLOCK_H
#define DL_CLOCK_H
#include <stdbool.h>
#include <stdint.h>

#define DL_MILLISECOND INT64_C(1000000)
#define DL_SECOND (1000 * DL_MILLISECOND)

/* From now on those signals only ask for a stop. */
void dl_defer_stop(void);
/* Once true, it stays true. */
bool dl_stop_asked(void);
/* False if a stop is asked for. */
bool dl_pause(int64_t duration);

/* Never goes back. */
int64_t dl_steady_time(void);
/* Since 1970. */
int64_t dl_wall_time(void);

/* The growing pause between attempts at something that keeps failing. A zeroed one is due. */
typedef struct {
    int64_t pause, due;
} dl_backoff;

void dl_back_off(dl_backoff *backoff);
#endif
