#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

bool dl_fail(dl_error *err, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vsnprintf(err->message, sizeof err->message, format, values);
    va_end(values);
    err->hint[0] = '\0';
    return false;
}

bool dl_hint(dl_error *err, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vsnprintf(err->hint, sizeof err->hint, format, values);
    va_end(values);
    return false;
}
