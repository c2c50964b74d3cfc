/* json.h: cJSON on an arena. Nothing is deleted: a tree dies with the arena it was made in. */
#ifndef DL_JSON_H
#define DL_JSON_H
#include "base/buf.h"

#include <cJSON.h>

/* These three choose the arena for all that the calling thread builds next. */
cJSON *dl_json_new_object(dl_arena *arena);
cJSON *dl_json_new_array(dl_arena *arena);
/* Parses the value at the start of `text` and sets `used` (if given) to its length.
 * NULL if that is not JSON. */
cJSON *dl_json_parse(dl_arena *arena, dl_str text, size_t *used);

/* Each adds a member to an object, or with a NULL `name` an item to an array. `name` is not copied.
 * DL_NULL, a NULL word and DL_UNKNOWN become null. Text is made valid UTF-8. What they
 * add is for printing: it cannot be read back from the tree. */
cJSON *dl_json_add_object(cJSON *parent, const char *name);
cJSON *dl_json_add_array(cJSON *parent, const char *name);
void dl_json_add_text(cJSON *parent, const char *name, dl_str text);
void dl_json_add_texts(cJSON *parent, const char *name, dl_strs texts);
void dl_json_add_word(cJSON *parent, const char *name, const char *word);
void dl_json_add_int(cJSON *parent, const char *name, int64_t value);
void dl_json_add_bool(cJSON *parent, const char *name, bool value);
void dl_json_add_null(cJSON *parent, const char *name);
void dl_json_add(cJSON *parent, const char *name, cJSON *value);

/* A tree on one line, to be added to any number of others of the same arena. */
const char *dl_json_part(cJSON *tree);
void dl_json_add_part(cJSON *parent, const char *name, const char *part);

/* Appends the tree that was built last, on one line or indented, with no newline after it. */
void dl_json_print(dl_buf *out, cJSON *tree, bool indented);

/* A member that is absent or of another type gives NULL, DL_NULL, DL_UNKNOWN or false. */
const cJSON *dl_json_member(const cJSON *object, const char *name);
dl_str dl_json_text(const cJSON *object, const char *name);
int64_t dl_json_int(const cJSON *object, const char *name);
bool dl_json_bool(const cJSON *object, const char *name);

/* Removes a member and gives it, or NULL. Taking members in the order that they were written costs
 * one comparison each. `object` may be NULL. */
cJSON *dl_json_take(cJSON *object, const char *name);
#endif
