#include "model/wording.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* Placeholder: not built yet. */
