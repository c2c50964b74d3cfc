#include "base/json.h"

#include "base/plain.h"
#include <pthread.h>
#include <stdlib.h>
#include <unistr.h>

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

/* cJSON keeps a parent's last child in `prev` of the first. */
void dl_json_add(cJSON *parent, const char *name, cJSON *value)
{
    value->string = (char *)name;
    value->type |= cJSON_StringIsConst;
    if (parent->child == NULL) {
        parent->child = value;
    } else {
        value->prev = parent->child->prev;
        value->prev->next = value;
    }
    parent->child->prev = value;
}

/* One allocation holds the node and `room` bytes for its text. A deadlock has some 200 nodes, and
 * cJSON's constructors would take longer to make them than its printer takes to print them. */
static inline cJSON *add_node(cJSON *parent, const char *name, int type, size_t room)
{
    cJSON *node = dl_alloc_uninitialised(current, sizeof *node + room);
    *node = (cJSON){.type = type, .valuestring = (char *)(node + 1)};
    dl_json_add(parent, name, node);
    return node;
}

cJSON *dl_json_add_object(cJSON *parent, const char *name)
{
    return add_node(parent, name, cJSON_Object, 0);
}

cJSON *dl_json_add_array(cJSON *parent, const char *name)
{
    return add_node(parent, name, cJSON_Array, 0);
}

void dl_json_add_null(cJSON *parent, const char *name)
{
    add_node(parent, name, cJSON_NULL, 0);
}

void dl_json_add_bool(cJSON *parent, const char *name, bool value)
{
    add_node(parent, name, value ? cJSON_True : cJSON_False, 0);
}

/* A NUL would end cJSON's string, so it is written as the mysql client writes it. */
static dl_str without_nul(dl_str text)
{
    dl_buf out = {current};
    for (const char *nul; (nul = memchr(text.data, '\0', text.size)) != NULL;) {
        dl_add(&out, dl_slice(text, 0, (size_t)(nul - text.data)));
        dl_add(&out, DL_S("\\0"));
        text = dl_after(text, (size_t)(nul + 1 - text.data));
    }
    dl_add(&out, text);
    return dl_text(&out);
}

static bool needs_no_escape(dl_str text)
{
    while ((text = dl_after(text, dl_plain_length(text))).size > 0) {
        int size = u8_mblen((const uint8_t *)text.data, text.size);
        if (size < 2)
            return false;
        text = dl_after(text, (size_t)size);
    }
    return true;
}

/* With nothing to escape, cJSON need not look at each byte again. Gives whether all is plain. */
DL_INLINE bool quote(char *quoted, dl_str text)
{
    quoted[0] = '"';
    memcpy(quoted + 1 + text.size, "\"", 2);
    return dl_copy_plain(quoted + 1, text);
}

static __attribute__((noinline)) void leave_to_cjson(cJSON *node, dl_str text)
{
    if (needs_no_escape(text))
        return;
    node->type ^= cJSON_Raw | cJSON_String;
    node->valuestring = (char *)without_nul(dl_valid_utf8(current, text)).data;
}

void dl_json_add_text(cJSON *parent, const char *name, dl_str text)
{
    cJSON *node = add_node(parent, name, text.data ? cJSON_Raw : cJSON_NULL, text.size + 3);
    if (text.data != NULL && !quote(node->valuestring, text))
        leave_to_cjson(node, text);
}

void dl_json_add_word(cJSON *parent, const char *name, const char *word)
{
    dl_json_add_text(parent, name, dl_cstr(word));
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
    if (value == DL_UNKNOWN) {
        dl_json_add_null(parent, name);
        return;
    }
    cJSON *node = add_node(parent, name, cJSON_Raw, DL_MOST_DIGITS + 1);
    node->valuestring[DL_MOST_DIGITS] = '\0';
    node->valuestring = dl_digits(node->valuestring + DL_MOST_DIGITS, value);
}

/* cJSON reads back each piece that it writes, which is quicker in the tree's warm arena than in a
 * caller's buffer. It fails only past 2 GiB. */
static const char *print(cJSON *tree, int usual_size, bool indented)
{
    const char *text = cJSON_PrintBuffered(tree, usual_size, indented);
    if (text == NULL)
        abort();
    return text;
}

const char *dl_json_part(cJSON *tree)
{
    return print(tree, 512, false);
}

void dl_json_add_part(cJSON *parent, const char *name, const char *part)
{
    add_node(parent, name, cJSON_Raw, 0)->valuestring = (char *)part;
}

void dl_json_print(dl_buf *out, cJSON *tree, bool indented)
{
    dl_add_cstr(out, print(tree, 8192, indented));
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
