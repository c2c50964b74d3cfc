#include "graph/graph.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* Placeholder: not built yet. */
void dl_build_graph(dl_arena *arena, dl_deadlock *deadlock)
{
}
