#include "classify/classify.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* Placeholder: not built yet. */
void dl_classify(dl_arena *arena, dl_deadlock *deadlock, const dl_schema *schema)
{
    deadlock->diagnosis.pattern = DL_S("unknown");
}
void dl_explain(dl_arena *arena, dl_deadlock *deadlock, const dl_schema *schema)
{
}
const char *dl_pattern_id(size_t position)
{
    return NULL;
}
const char *dl_pattern_summary(dl_str id)
{
    return NULL;
}
