#include "cli/completion.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* Placeholder: not built yet. */
bool dl_add_completion(dl_buf *out, const char *shell, const dl_command *const *commands)
{
    return false;
}
