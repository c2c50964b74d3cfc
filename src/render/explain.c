#include "render/explain.h"

#include "base/json.h"

enum { CATALOGUE_VERSION = 1, INDENT = 2, ID_WIDTH = 19, UNDER_NUMBER = 5 };

void dl_put_catalogue(dl_lines *lines, dl_entries entries)
{
    DL_EACH (entry, entries) {
        dl_begin_line(lines, 0, ID_WIDTH);
        dl_put(lines, DL_STRONG, dl_cstr(entry->id));
        dl_pad_to(lines, ID_WIDTH);
        dl_put(lines, DL_PLAIN, dl_cstr(entry->summary));
        dl_end_line(lines);
    }
    dl_end_line(lines);
    dl_paragraph(lines, 0, DL_PLAIN,
                 DL_S("For a mechanism, a reproduction and remedies: `deadlens explain PATTERN`"));
}

static void put_heading(dl_lines *lines, dl_str heading)
{
    dl_end_line(lines);
    dl_paragraph(lines, 0, DL_STRONG, heading);
}

static void put_sql(dl_lines *lines, size_t indent, dl_str sql)
{
    dl_begin_line(lines, indent, indent);
    dl_put_lines(lines, DL_CODE, dl_trim(sql));
    dl_end_line(lines);
}

static void put_reproduction(dl_lines *lines, const dl_reproduction *reproduction)
{
    put_heading(lines, DL_S("Reproduce it"));
    dl_paragraph(lines, INDENT, DL_PLAIN,
                 DL_S("Run the setup in a scratch database. Then run each step on the connection "
                      "that it names, with autocommit off; go on when it ends or waits."));
    if (strchr(reproduction->steps, '!') != NULL)
        dl_paragraph(lines, INDENT, DL_PLAIN, DL_S("A step marked !1062 fails with that error."));
    if (strchr(reproduction->steps, '[') != NULL)
        dl_paragraph(lines, INDENT, DL_PLAIN,
                     DL_S("T[1..205] is 205 connections, and {n} the number of each."));
    if (reproduction->needs != NULL)
        dl_labelled(lines, INDENT, DL_CAUTION, DL_S("Needs: "), dl_cstr(reproduction->needs));
    dl_end_line(lines);
    put_sql(lines, INDENT, dl_cstr(reproduction->setup));
    dl_end_line(lines);
    put_sql(lines, INDENT, dl_cstr(reproduction->steps));
}

static void put_remedies(dl_lines *lines, dl_remedies remedies)
{
    put_heading(lines, DL_S("Remedies, best first"));
    DL_EACH (remedy, remedies) {
        dl_str number = dl_format(lines->out->arena, "%td. ", remedy - remedies.items + 1);
        dl_labelled(lines, INDENT, DL_GOOD, number, remedy->text);
        if (remedy->sql.data != NULL)
            put_sql(lines, UNDER_NUMBER + INDENT, remedy->sql);
        dl_labelled(lines, UNDER_NUMBER, DL_FAINT, DL_S("Cost: "), remedy->cost);
    }
}

void dl_put_pattern(dl_lines *lines, const dl_entry *entry)
{
    dl_labelled(lines, 0, DL_BAD, dl_format(lines->out->arena, "%s: ", entry->id),
                dl_cstr(entry->summary));
    put_heading(lines, DL_S("Mechanism"));
    dl_paragraph(lines, INDENT, DL_PLAIN, dl_cstr(entry->mechanism));
    put_reproduction(lines, &entry->reproduction);
    put_remedies(lines, entry->remedies);
    if (entry->reproduction.cured != NULL) {
        put_heading(lines, DL_S("The same steps with the first remedy"));
        put_sql(lines, INDENT, dl_cstr(entry->reproduction.cured));
    }
}

static void add_entry(cJSON *object, const dl_entry *entry)
{
    dl_json_add_word(object, "id", entry->id);
    dl_json_add_word(object, "summary", entry->summary);
    dl_json_add_word(object, "mechanism", entry->mechanism);
    cJSON *reproduction = dl_json_add_object(object, "reproduction");
    dl_json_add_word(reproduction, "needs", entry->reproduction.needs);
    dl_json_add_word(reproduction, "setup", entry->reproduction.setup);
    dl_json_add_word(reproduction, "steps", entry->reproduction.steps);
    dl_json_add_word(reproduction, "cured", entry->reproduction.cured);
    cJSON *remedies = dl_json_add_array(object, "remedies");
    DL_EACH (remedy, entry->remedies) {
        cJSON *item = dl_json_add_object(remedies, NULL);
        dl_json_add_text(item, "id", remedy->id);
        dl_json_add_text(item, "text", remedy->text);
        dl_json_add_text(item, "cost", remedy->cost);
        dl_json_add_text(item, "sql", remedy->sql);
    }
}

void dl_add_catalogue_json(dl_buf *out, dl_entries entries)
{
    cJSON *root = dl_json_new_object(out->arena);
    dl_json_add_int(root, "format_version", CATALOGUE_VERSION);
    cJSON *patterns = dl_json_add_array(root, "patterns");
    DL_EACH (entry, entries)
        add_entry(dl_json_add_object(patterns, NULL), entry);
    dl_json_print(out, root, true);
    dl_add_char(out, '\n');
}
