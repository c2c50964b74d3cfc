#include "base/json.h"

#include <limits.h>
#include <pthread.h>

/* cJSON's hooks are global to the process, so each thread names its own arena here. */
static _Thread_local dl_arena *current;

static void *allocate(size_t size)
{
    return dl_alloc_uninitialised(current, size);
}

static void keep(void *memory)
{
    (void)memory;
}

static void install_hooks(void)
{
    cJSON_InitHooks(&(cJSON_Hooks){allocate, keep});
}

static void use(dl_arena *arena)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_hooks);
    current = arena;
}

cJSON *dl_json_new_object(dl_arena *arena)
{
    use(arena);
    return cJSON_CreateObject();
}

cJSON *dl_json_new_array(dl_arena *arena)
{
    use(arena);
    return cJSON_CreateArray();
}

cJSON *dl_json_parse(dl_arena *arena, dl_str text, size_t *used)
{
    use(arena);
    /* Before 1.7.18, cJSON reads one byte past a text that ends in a comma. */
    while (dl_ends(text, DL_S(",")))
        text.size--;
    const char *end = text.data;
    cJSON *tree = cJSON_ParseWithLengthOpts(text.data, text.size, &end, false);
    if (used != NULL)
        *used = (size_t)(end - text.data);
    return tree;
}

void dl_json_add(cJSON *parent, const char *name, cJSON *value)
{
    if (name != NULL)
        cJSON_AddItemToObjectCS(parent, name, value);
    else
        cJSON_AddItemToArray(parent, value);
}

cJSON *dl_json_add_object(cJSON *parent, const char *name)
{
    cJSON *object = cJSON_CreateObject();
    dl_json_add(parent, name, object);
    return object;
}

cJSON *dl_json_add_array(cJSON *parent, const char *name)
{
    cJSON *array = cJSON_CreateArray();
    dl_json_add(parent, name, array);
    return array;
}

void dl_json_add_null(cJSON *parent, const char *name)
{
    dl_json_add(parent, name, cJSON_CreateNull());
}

void dl_json_add_word(cJSON *parent, const char *name, const char *word)
{
    dl_json_add(parent, name, word ? cJSON_CreateStringReference(word) : cJSON_CreateNull());
}

void dl_json_add_text(cJSON *parent, const char *name, dl_str text)
{
    dl_json_add_word(parent, name, dl_copy(current, dl_valid_utf8(current, text)).data);
}

void dl_json_add_texts(cJSON *parent, const char *name, dl_strs texts)
{
    cJSON *array = dl_json_add_array(parent, name);
    DL_EACH (text, texts)
        dl_json_add_text(array, NULL, *text);
}

/* cJSON's own numbers are doubles, which lose digits and are slow to print. */
void dl_json_add_int(cJSON *parent, const char *name, int64_t value)
{
    char room[24];
    dl_buf digits = {current, room, 0, sizeof room};
    dl_add_int(&digits, value);
    dl_json_add(parent, name,
                value == DL_UNKNOWN ? cJSON_CreateNull() : cJSON_CreateRaw(dl_text(&digits).data));
}

void dl_json_add_bool(cJSON *parent, const char *name, bool value)
{
    dl_json_add(parent, name, cJSON_CreateBool(value));
}

void dl_json_print(dl_buf *out, cJSON *tree, bool indented)
{
    for (size_t room = 8192;; room = out->capacity * 2) {
        char *end = dl_reserve(out, room);
        int size = (int)dl_min(out->capacity - out->size, INT_MAX);
        if (cJSON_PrintPreallocated(tree, end, size, indented)) {
            out->size += strlen(end);
            return;
        }
    }
}

const cJSON *dl_json_member(const cJSON *object, const char *name)
{
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

dl_str dl_json_text(const cJSON *object, const char *name)
{
    return dl_cstr(cJSON_GetStringValue(dl_json_member(object, name)));
}

int64_t dl_json_int(const cJSON *object, const char *name)
{
    double value = cJSON_GetNumberValue(dl_json_member(object, name));
    return value >= 0 && value < 1e18 ? (int64_t)value : DL_UNKNOWN;
}

bool dl_json_bool(const cJSON *object, const char *name)
{
    return cJSON_IsTrue(dl_json_member(object, name));
}

cJSON *dl_json_take(cJSON *object, const char *name)
{
    for (cJSON **link = object ? &object->child : NULL; link && *link; link = &(*link)->next) {
        cJSON *member = *link;
        if (member->string[0] == name[0] && strcmp(member->string, name) == 0) {
            *link = member->next;
            return member;
        }
    }
    return NULL;
}
