#include "group/identity.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* Placeholder: not built yet. */
void dl_identify(dl_arena *arena, dl_deadlock *deadlock)
{
}
