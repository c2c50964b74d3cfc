#include "history/history.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* Placeholder: not built yet. */
bool dl_is_history(dl_str start)
{
    return false;
}
size_t dl_read_history(dl_arena *arena, dl_str text, dl_ending ending, dl_batch *batch)
{
    return text.size;
}
