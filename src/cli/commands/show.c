#include "cli/command.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* Placeholder: not built yet. */
const dl_command dl_show_command = {"show"};
