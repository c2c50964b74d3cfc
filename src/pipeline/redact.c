#include "pipeline/redact.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* Placeholder: not built yet. */
void dl_redact(dl_arena *arena, dl_deadlock *deadlock)
{
}
