/* Finds the statements in a dump, a script or a copy of the client's output. */
#include "base/regex.h"
#include "ddl.h"

/* A prompt, or what stands before the DDL in the batch, vertical and boxed forms of SHOW CREATE. */
DL_REGEX(client_lead, "\\G(?:(?:mysql|(?:MariaDB|MySQL) \\[[^\\n]{0,200}?\\])>"
                      "|[^';\\n]{0,300}?(?:\\t|\\| |Create Table: )(?=CREATE TABLE ))");
DL_REGEX(database_label, "  Database: (.*)");

static void use(dl_ddl *ddl)
{
    dl_str name = dl_cursor_name(&ddl->cursor);
    bool alone = ddl->cursor.token.kind == DL_SQL_END || dl_cursor_starts_line(&ddl->cursor);
    if (name.data != NULL && alone)
        ddl->database = name;
}

static void skip_statement(dl_ddl *ddl)
{
    while (ddl->cursor.token.kind != DL_SQL_END)
        dl_cursor_advance(&ddl->cursor);
}

/* Those that are skipped are here because their strings can span lines and hold anything. */
static const struct {
    const char *words;
    void (*read)(dl_ddl *ddl);
} statements[] = {
    {"create", dl_ddl_create},
    {"alter table", dl_ddl_alter_table},
    {"alter ignore table", dl_ddl_alter_table},
    {"alter online table", dl_ddl_alter_table},
    {"rename table", dl_ddl_rename_table},
    {"drop table", dl_ddl_drop_table},
    {"drop index", dl_ddl_drop_index},
    {"use", use},
    {"insert", skip_statement},
    {"replace", skip_statement},
    {"update", skip_statement},
    {"set", skip_statement},
};

static dl_str after_line(dl_str text)
{
    return dl_after(text, dl_line_end(text, 0));
}

/* Other lines are not lexed: an apostrophe in prose would hide the DDL after it. */
static dl_str after_other(const dl_ddl *ddl, dl_str text)
{
    dl_str delimiter = ddl->cursor.delimiter;
    size_t at = 0;
    while (at < text.size && text.data[at] != '\n' && !dl_starts(dl_after(text, at), delimiter))
        at++;
    return dl_after(text, at);
}

static dl_str read_statement(dl_ddl *ddl, dl_str text)
{
    dl_cursor *cursor = &ddl->cursor;
    dl_cursor_start(cursor, text);
    for (size_t i = 0; i < DL_COUNT(statements); i++)
        if (dl_cursor_take(cursor, statements[i].words)) {
            statements[i].read(ddl);
            return dl_cursor_remainder(cursor);
        }
    return after_other(ddl, dl_cursor_remainder(cursor));
}

/* In batch mode the client prints the statement on one line, with \n for each newline. */
static bool is_escaped(dl_str text)
{
    if (!dl_starts(text, DL_S("CREATE TABLE ")))
        return false;
    dl_str head = dl_slice(text, 0, dl_min(text.size, 300));
    return dl_contains(dl_slice(head, 0, dl_line_end(head, 0)), DL_S("(\\n "));
}

/* The header is all that names the database in a dump of one. */
static void read_comment(dl_ddl *ddl, dl_str comment)
{
    dl_match header;
    if (!dl_starts(comment, DL_S("-- Host: ")) || !dl_find(&database_label, comment, 0, &header))
        return;
    dl_str name = dl_trim(dl_group(&header, 1));
    if (name.size > 0)
        ddl->database = dl_copy(ddl->cursor.arena, name);
}

static dl_str set_delimiter(dl_ddl *ddl, dl_str rest)
{
    dl_str delimiter = dl_trim(dl_slice(rest, 0, dl_line_end(rest, 0)));
    if (delimiter.size > 0)
        ddl->cursor.delimiter = delimiter;
    return after_line(rest);
}

/* Reads one statement, comment or other line off `text`, which starts with `first`. */
static dl_str read_next(dl_ddl *ddl, dl_str text, dl_sql_token first)
{
    dl_match lead;
    bool versioned = dl_versioned_mark(text) > 0;
    if (first.kind == DL_SQL_COMMENT) {
        read_comment(ddl, first.text);
        return dl_after(text, first.text.size);
    }
    if (dl_starts(text, ddl->cursor.delimiter))
        return dl_after(text, ddl->cursor.delimiter.size);
    if (dl_sql_is(first, "delimiter"))
        return set_delimiter(ddl, dl_after(text, first.text.size));
    if (is_escaped(text)) {
        dl_str line = dl_slice(text, 0, dl_line_end(text, 0));
        read_statement(ddl, dl_sql_unescape(ddl->cursor.arena, line));
        return after_line(text);
    }
    if (!dl_starts(text, DL_S("CREATE ")) && dl_find(&client_lead, text, 0, &lead))
        return dl_after(text, lead.end);
    return first.kind == DL_SQL_WORD || versioned ? read_statement(ddl, text)
                                                  : after_other(ddl, text);
}

/* Moves `text` on to its first token. A quote, which need never close, is not followed, nor is a
 * versioned comment. */
static dl_sql_token first_token(dl_str *text)
{
    *text = dl_sql_skip_space(*text);
    dl_str rest = *text;
    if (rest.size > 0 && (strchr("'\"`\xE2", rest.data[0]) != NULL || dl_versioned_mark(rest) > 0))
        rest.size = 1;
    return dl_sql_next(&rest);
}

bool dl_schema_add(dl_schema *schema, dl_str database, dl_str text, dl_error *err)
{
    dl_ddl ddl = {schema,
                  {&schema->arena, .delimiter = DL_S(";")},
                  dl_copy(&schema->arena, database),
                  .exact = database.data != NULL};
    dl_str rest = text, statement = text;
    while (ddl.fault == NULL) {
        dl_sql_token first = first_token(&rest);
        if (first.kind == DL_SQL_END)
            break;
        statement = rest;
        rest = read_next(&ddl, rest, first);
    }
    dl_catalogue_finish(schema);
    if (ddl.fault != NULL) {
        size_t line = 1 + dl_count_newlines(dl_slice(text, 0, text.size - statement.size));
        dl_fail(err, "the table at line %zu %s", line, ddl.fault);
        return dl_hint(err, "complete or remove that statement, or dump the schema again");
    }
    if (ddl.defined)
        return true;
    dl_fail(err, "it holds no CREATE TABLE statement");
    return dl_hint(err, "make a schema file with: mysqldump --no-data DATABASE");
}
