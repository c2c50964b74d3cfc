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
    while (slot->name.data[0] != name.data[0] || !dl_equal(slot->name, name))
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

/* `open` is the first brace of `text`, or its end. False if a fact is not known. */
static bool fill(dl_buf *out, const char *text, const char *open, const dl_facts *facts, bool sql)
{
    bool known = true;
    for (;; open = strchrnul(text, '{')) {
        dl_add(out, (dl_str){text, (size_t)(open - text)});
        if (*open == '\0')
            return known;
        const char *end = open + 1;
        while (*end >= 'a' && *end != '}')
            end++;
        for (text = end; *text++ != '}';)
            continue;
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
}

void dl_add_prose(dl_buf *out, const char *template, const dl_facts *facts)
{
    fill(out, template, strchrnul(template, '{'), facts, false);
}

static dl_str filled(dl_arena *arena, const char *template, const dl_facts *facts, bool sql)
{
    enum { USUAL_BYTES = 200 };
    if (template == NULL)
        return DL_NULL;
    const char *open = strchrnul(template, '{');
    if (*open == '\0')
        return (dl_str){template, (size_t)(open - template)};
    dl_buf out = {arena};
    dl_reserve(&out, USUAL_BYTES);
    return fill(&out, template, open, facts, sql) || !sql ? dl_text(&out) : DL_NULL;
}

dl_str dl_prose(dl_arena *arena, const char *template, const dl_facts *facts)
{
    return filled(arena, template, facts, false);
}

dl_str dl_sql(dl_arena *arena, const char *template, const dl_facts *facts)
{
    return filled(arena, template, facts, true);
}
