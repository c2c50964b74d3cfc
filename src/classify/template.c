#include "facts.h"

#include "sql/lexer.h"

#define SLOT(field) {#field, sizeof #field - 1}, offsetof(dl_facts, field)

static const struct slot {
    dl_str name;
    size_t offset;
    const char *unknown;
    bool is_name;
} slots[] = {
    {SLOT(table), "the table", true},
    {SLOT(member), "one transaction"},
    {SLOT(place), "a row"},
    {SLOT(where), "the key"},
    {SLOT(child), "the child table", true},
    {SLOT(column), "the counter", true},
    {SLOT(parent), "the parent table", true},
    {SLOT(other), "another transaction"},
    {SLOT(constraint), "a foreign key"},
    {SLOT(statement), "its next statement"},
    {SLOT(key), "table:key", true},

    {SLOT(columns), "the filtered columns"},
    {SLOT(earlier), "another statement"},
    {SLOT(writes), "some rows"},
    {SLOT(locked), "many rows"},
    {SLOT(places), "the same rows"},
};

/* Templates are constants, so every name is there. */
static const struct slot *slot_named(dl_str name)
{
    const struct slot *slot = slots;
    while (!dl_equal(slot->name, name))
        slot++;
    return slot;
}

static void add_name(dl_buf *out, dl_str name, dl_str suffix, bool sql)
{
    if (sql) {
        dl_sql_add_name(out, name);
        out->size--; /* the suffix goes inside the quotes */
    } else {
        dl_add_char(out, '`');
        dl_add(out, name);
    }
    dl_add(out, suffix);
    dl_add_char(out, '`');
}

/* False if a fact is not known. */
static bool fill(dl_buf *out, const char *text, const dl_facts *facts, bool sql)
{
    bool known = true;
    for (const char *open; (open = strchr(text, '{')) != NULL;) {
        dl_add(out, (dl_str){text, (size_t)(open - text)});
        const char *end = open + 1;
        while (*end >= 'a' && *end != '}')
            end++;
        text = strchr(end, '}') + 1;
        const struct slot *slot = slot_named((dl_str){open + 1, (size_t)(end - open - 1)});
        dl_str value = *(const dl_str *)((const char *)facts + slot->offset);
        known &= value.data != NULL;
        if (value.data == NULL)
            dl_add_cstr(out, slot->unknown);
        else if (slot->is_name)
            add_name(out, value, (dl_str){end + 1, *end == '+' ? (size_t)(text - end - 2) : 0},
                     sql);
        else
            dl_add(out, value);
    }
    dl_add_cstr(out, text);
    return known;
}

void dl_add_prose(dl_buf *out, const char *template, const dl_facts *facts)
{
    fill(out, template, facts, false);
}

static dl_str filled(dl_arena *arena, const char *template, const dl_facts *facts, bool sql)
{
    enum { ROOM_FOR_FACTS = 100 };
    dl_str text = dl_cstr(template);
    if (template == NULL || memchr(text.data, '{', text.size) == NULL)
        return text;
    dl_buf out = {arena};
    dl_reserve(&out, text.size + ROOM_FOR_FACTS);
    return fill(&out, template, facts, sql) || !sql ? dl_text(&out) : DL_NULL;
}

dl_str dl_prose(dl_arena *arena, const char *template, const dl_facts *facts)
{
    return filled(arena, template, facts, false);
}

dl_str dl_sql(dl_arena *arena, const char *template, const dl_facts *facts)
{
    return filled(arena, template, facts, true);
}
