#include "decode/key.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* Placeholder: not built yet. */
void dl_decode_record(dl_arena *arena, const dl_schema *schema, const dl_lock *lock,
                      dl_record *record, bool full_row)
{
}
int64_t dl_record_writer(const dl_record *record, bool *inserted)
{
    return DL_UNKNOWN;
}
