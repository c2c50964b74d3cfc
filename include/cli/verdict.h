/* verdict.h: whether an input was understood, and what to tell whoever gave a near miss. */
#ifndef DL_CLI_VERDICT_H
#define DL_CLI_VERDICT_H
#include "pipeline/stream.h"

/* True if all its deadlocks are known, be there none. `message` is set if there is more to say. */
bool dl_input_is_understood(const dl_input *input, bool allow_empty, dl_error *message);

#endif
