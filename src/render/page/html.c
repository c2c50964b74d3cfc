#include "render/page/html.h"

#include "render/escape.h"
#include "render/page/prose.h"
#include "sql/lexer.h"

static const unsigned char head[] = {
#include "head.html.inc"
};
static const unsigned char style[] = {
#include "page.css.inc"
};

void dl_html_begin(dl_buf *out, dl_str title)
{
    dl_add(out, (dl_str){(const char *)head, sizeof head});
    dl_html_text(out, "<title>", title, " · deadlens</title>\n<style>\n");
    dl_add(out, (dl_str){(const char *)style, sizeof style});
    dl_add_cstr(out, "</style>\n</head>\n<body>\n<main>\n");
}

void dl_html_end(dl_buf *out)
{
    dl_add_cstr(out, "</main>\n<footer>Written by deadlens " DL_VERSION ".</footer>\n"
                     "</body>\n</html>\n");
}

void dl_html_text(dl_buf *out, const char *before, dl_str text, const char *after)
{
    if (text.size == 0)
        return;
    dl_add_cstr(out, before);
    dl_add_xml(out, text);
    dl_add_cstr(out, after);
}

void dl_html_prose(dl_buf *out, const char *before, dl_str prose, const char *after)
{
    if (prose.size == 0)
        return;
    dl_add_cstr(out, before);
    dl_spans spans = dl_spans_of(out->arena, prose);
    DL_EACH (span, spans)
        dl_html_text(out, span->code ? "<code>" : "", span->text, span->code ? "</code>" : "");
    dl_add_cstr(out, after);
}

void dl_html_sql(dl_buf *out, dl_str sql)
{
    dl_str unwritten = dl_trim(sql), rest = unwritten;
    if (rest.size == 0)
        return;
    dl_add_cstr(out, "<pre>");
    for (dl_sql_token token; (token = dl_sql_next(&rest)).kind != DL_SQL_END;) {
        bool comment = token.kind == DL_SQL_COMMENT;
        if (!comment && token.kind != DL_SQL_STRING && token.kind != DL_SQL_NUMBER)
            continue;
        size_t start = (size_t)(token.text.data - unwritten.data);
        dl_add_xml(out, dl_slice(unwritten, 0, start));
        dl_html_text(out, comment ? "<i>" : "<b>", token.text, comment ? "</i>" : "</b>");
        unwritten = dl_after(unwritten, start + token.text.size);
    }
    dl_add_xml(out, unwritten);
    dl_add_cstr(out, "</pre>\n");
}

void dl_html_verdict(dl_buf *out, dl_str pattern, dl_confidence confidence)
{
    dl_html_text(out, "<span class=\"pattern\">", pattern, "</span> ");
    if (!dl_equal(pattern, DL_S("unknown")))
        dl_add_format(out, "<span class=\"tag\">%s</span>", dl_confidence_name(confidence));
}
