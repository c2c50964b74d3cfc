/* error.h: a failure as a value, which names the thing, the reason and the next step. */
#ifndef DL_ERROR_H
#define DL_ERROR_H
#include <stdbool.h>

typedef struct {
    char message[1024];
    char hint[1024]; /* what to do about it; may be empty */
} dl_error;

/* Both return false, so that a caller can `return dl_fail(...)`. dl_fail clears the hint. */
bool dl_fail(dl_error *err, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool dl_hint(dl_error *err, const char *format, ...) __attribute__((format(printf, 2, 3)));
#endif
