/* normalise.h: a statement without its values. DL_NULL gives DL_NULL. */
#ifndef DL_NORMALISE_H
#define DL_NORMALISE_H
#include "base/str.h"

/* What all runs of a statement share: no literals, list lengths, comments, database names, case or
 * spacing. `cut` says that the server, or a paste, ended it early. */
dl_str dl_sql_normalise(dl_arena *arena, dl_str statement, bool cut);

/* The statement as written, but with ? for each literal, closed or not, and without comments. */
dl_str dl_sql_redact(dl_arena *arena, dl_str statement);
#endif
