/* wording.h: locks and rows in plain words, the same in every report and format. */
#ifndef DL_WORDING_H
#define DL_WORDING_H
#include "base/buf.h"
#include "model/lock.h"

/* "id = 38352", "show_id = 1, seat = 500"; with no schema "38352", "(1, 500)". A cut value ends
 * in an ellipsis. Nothing for a record with no key. */
void dl_add_key(dl_buf *out, const dl_record *record);
/* The same for any values, such as a record's `row`. */
void dl_add_values(dl_buf *out, dl_values values);

/* What `lock` covers of `record`, which may be NULL: "`posts` row `id = 38352`",
 * "the gap before `seat = 500` in `seats`", "the gap at the end of ...", "the table `posts`". */
void dl_add_place(dl_buf *out, const dl_lock *lock, const dl_record *record);

/* "a shared lock", "an exclusive lock", "the auto-increment lock", "room to insert". */
const char *dl_lock_words(const dl_lock *lock);
#endif
