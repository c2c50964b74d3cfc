#include "schema/schema.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* Placeholder: not built yet. */
dl_schema *dl_schema_new(void)
{
    return NULL;
}
void dl_schema_free(dl_schema *schema)
{
}
bool dl_schema_add(dl_schema *schema, dl_str database, dl_str ddl, dl_error *err)
{
    return true;
}
