/* option_file.h: the mysql client's option files, such as ~/.my.cnf. */
#ifndef DL_OPTION_FILE_H
#define DL_OPTION_FILE_H
#include "server/settings.h"

/* Reads the usual files in the client's order, with `extra` (which may be NULL) before the
 * user's own. */
bool dl_read_usual_option_files(dl_arena *arena, dl_settings *settings, const char *extra,
                                dl_error *err);
/* Reads one file, which must exist, and those that it includes. */
bool dl_read_option_file(dl_arena *arena, dl_settings *settings, const char *path, dl_error *err);

typedef struct {
    enum {
        DL_LINE_BLANK,
        DL_LINE_GROUP,
        DL_LINE_OPTION,
        DL_LINE_INCLUDE,
        DL_LINE_INCLUDE_DIR,
        DL_LINE_INVALID
    } kind;
    dl_str name;  /* of the group, option, file or folder */
    dl_str value; /* without quotes, escapes or comment; DL_NULL where there is no "=" */
} dl_option_line;

dl_option_line dl_parse_option_line(dl_arena *arena, dl_str line);
#endif
