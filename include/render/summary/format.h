/* format.h: the ways in which `summary` writes its result. */
#ifndef DL_SUMMARY_FORMAT_H
#define DL_SUMMARY_FORMAT_H
#include "base/buf.h"
#include "group/summary.h"

typedef struct {
    const dl_summary *summary; /* ranked */
    size_t shown;              /* how many of its kinds are written */
    bool read_whole;           /* only then is it known that there were no more deadlocks */
    bool color;
} dl_overview;

/* A document is written a kind at a time, so its size costs no memory. `out` has an arena, which a
 * function may use for anything else that it needs. */
typedef struct {
    void (*begin)(dl_buf *out, const dl_overview *overview);
    void (*kind)(dl_buf *out, const dl_overview *overview, const dl_kind *kind, size_t rank);
    void (*end)(dl_buf *out, const dl_overview *overview); /* may be NULL */
    bool for_people; /* it shows each kind's example, and by default only the largest kinds */
} dl_summary_format;

extern const dl_summary_format dl_text_summary, dl_json_summary, dl_csv_summary,
    dl_markdown_summary, dl_html_summary;
#endif
