#include "parse/member.h"

static int64_t or_zero(int64_t count)
{
    return count == DL_UNKNOWN ? 0 : count;
}

static void read_counts(const dl_token *token, dl_transaction *member)
{
    member->lock_structs = dl_token_number(token, DL_COUNTS_STRUCTS);
    member->heap_size = dl_token_number(token, DL_COUNTS_HEAP);
    member->row_locks = dl_token_number(token, DL_COUNTS_ROWS);
    member->undo_entries = dl_token_number(token, DL_COUNTS_UNDO);
    /* The server names undo entries only if there are any. */
    if (dl_token_has(token, DL_COUNTS_WHOLE))
        member->undo_entries = or_zero(member->undo_entries);
}

void dl_read_member_lines(dl_arena *arena, const dl_token *token, dl_transaction *member)
{
    if (dl_token_has(token, DL_TRX_ID)) {
        member->id = dl_token_text(token, DL_TRX_ID);
        member->active_seconds = dl_token_number(token, DL_TRX_SECONDS);
        member->operation = dl_token_text(token, DL_TRX_OPERATION);
    }
    if (!token->verbatim)
        member->operation = dl_squeeze(arena, member->operation);
    if (dl_token_has(token, DL_TABLES_IN_USE)) {
        member->tables_in_use = dl_token_number(token, DL_TABLES_IN_USE);
        member->tables_locked = dl_token_number(token, DL_TABLES_LOCKED);
    }
    if (dl_token_has(token, DL_COUNTS_STRUCTS))
        read_counts(token, member);
    member->thread_id = dl_token_number(token, DL_THREAD_ID);
    member->thread_handle = dl_token_text(token, DL_THREAD_HANDLE);
    member->query_id = dl_token_number(token, DL_THREAD_QUERY);
}

bool dl_member_is_past(const dl_transaction *member, size_t line)
{
    return member->waits != NULL || member->printed.count > 0 || member->thread_id != DL_UNKNOWN ||
           (line != DL_THREAD_ID && member->lock_structs != DL_UNKNOWN) ||
           (line == DL_TRX_ID && member->id.data != NULL);
}
