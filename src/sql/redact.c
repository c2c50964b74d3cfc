#include "sql/lexer.h"
#include "sql/normalise.h"

dl_str dl_sql_redact(dl_arena *arena, dl_str statement)
{
    if (statement.data == NULL)
        return statement;
    dl_buf out = {arena};
    for (dl_str rest = statement; rest.size > 0;) {
        const char *space = rest.data;
        dl_sql_token token = dl_sql_next(&rest);
        dl_add(&out, (dl_str){space, (size_t)(token.text.data - space)});
        if (token.kind == DL_SQL_STRING || token.kind == DL_SQL_NUMBER)
            dl_add_char(&out, '?');
        else if (token.kind != DL_SQL_COMMENT)
            dl_add(&out, token.text);
        else if (out.size > 0 && !dl_is_space(out.data[out.size - 1]))
            dl_add_char(&out, ' ');
    }
    return dl_copy(arena, dl_trim(dl_text(&out)));
}
