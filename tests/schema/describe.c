/* describe-schema FILE DATABASE.TABLE...: what the schema reader makes of those tables. */
#include "input/source.h"
#include "schema/schema.h"

#include <stdio.h>

static void print_column(const dl_column *column)
{
    static const char *const kinds[] = {"opaque",   "integer",   "bit",  "decimal", "float", "date",
                                        "datetime", "timestamp", "time", "year",    "enum",  "set",
                                        "text",     "binary",    "uuid", "inet"};
    const dl_type *type = &column->type;
    bool text = type->kind == DL_TYPE_TEXT;
    printf("column %.*s %s(%zu)", DL_F(column->name), kinds[type->kind],
           type->bytes ? type->bytes : type->length);
    if (text && type->charset.data != NULL)
        printf(" %.*s", DL_F(type->charset));
    DL_EACH (member, type->members)
        printf(" '%.*s'", DL_F(*member));
    printf("%s%s%s%s\n", type->is_unsigned ? " unsigned" : "", column->nullable ? " null" : "",
           column->auto_increment ? " auto" : "", column->virtual ? " virtual" : "");
}

static void print_index(const dl_table *table, const dl_index *index)
{
    const char *kind = index == table->clustered ? "clustered" : index->unique ? "unique" : "index";
    printf("%s %.*s:", index->fulltext ? "fulltext" : kind, DL_F(index->name));
    DL_EACH (field, index->fields) {
        printf(" %.*s", DL_F(field->name));
        if (field->prefix > 0)
            printf("(%d)", (int)field->prefix);
    }
    putchar('\n');
}

static void print_keys(const char *direction, dl_foreign_keys keys)
{
    DL_EACH (each, keys) {
        const dl_foreign_key *key = *each;
        printf("%s %.*s: %.*s", direction, DL_F(key->name), DL_F(key->child_table));
        DL_EACH (column, key->child_columns)
            printf(" %.*s", DL_F(*column));
        printf(" -> %.*s", DL_F(key->parent_table));
        DL_EACH (column, key->parent_columns)
            printf(" %.*s", DL_F(*column));
        printf("%s%s\n", key->delete_cascades ? ", on delete" : "",
               key->update_cascades ? ", on update" : "");
    }
}

static void describe(const dl_schema *schema, const char *name)
{
    size_t dot = strcspn(name, ".");
    dl_str database = {name, dot}, table_name = dl_cstr(name + dot + 1);
    const dl_table *table = dl_schema_table(schema, database, table_name);
    if (table != NULL) {
        DL_EACH (column, table->columns)
            print_column(column);
        DL_EACH (index, table->indexes)
            print_index(table, index);
    }
    print_keys("from", dl_schema_keys_from(schema, database, table_name));
    print_keys("to", dl_schema_keys_to(schema, database, table_name));
}

int main(int count, char **arguments)
{
    dl_schema *schema = dl_schema_new();
    dl_buf ddl = {0};
    dl_error err;
    bool ok = dl_source_read_all(arguments[1], SIZE_MAX / 2, &ddl, &err) &&
              dl_schema_add(schema, DL_NULL, dl_text(&ddl), &err);
    dl_buf_free(&ddl);
    if (!ok)
        fprintf(stderr, "%s\n", err.message);
    for (int i = 2; ok && i < count; i++)
        describe(schema, arguments[i]);
    dl_schema_free(schema);
    return ok ? 0 : 2;
}
