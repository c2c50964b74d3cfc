#include "render/deadlock/notes.h"

#include "render/lines.h"

static dl_str missing_words(dl_arena *arena, dl_strs missing)
{
    enum { MOST_PARTS = 6 };
    dl_buf out = {arena};
    size_t shown = dl_min(missing.count, MOST_PARTS);
    dl_add(&out, DL_S("The report is incomplete: the input lacks "));
    for (size_t i = 0; i < shown; i++) {
        dl_add_cstr(&out, i == 0 ? "" : i + 1 == missing.count ? " and " : ", ");
        dl_add(&out, missing.items[i]);
    }
    dl_add_cstr(&out, shown < missing.count ? " and more." : ".");
    return dl_text(&out);
}

static bool has_inferences(const dl_deadlock *deadlock)
{
    DL_EACH (edge, deadlock->edges)
        if (edge->inferred)
            return true;
    return false;
}

/* Why the awaited keys may be off, or DL_NULL. */
static dl_str key_doubt(const dl_deadlock *deadlock)
{
    /* Of a live server, a note already says which grant would give the schema. */
    bool from_file = deadlock->source.line != DL_UNKNOWN;
    dl_str doubt = DL_NULL;
    DL_EACH (member, deadlock->transactions) {
        if (member->waits == NULL || member->waits->records.count == 0)
            continue;
        const dl_record *record = member->waits->records.items;
        if (record->mismatch.size > 0)
            return record->mismatch;
        if (record->key.count > 0 && record->key.items[0].guessed && from_file &&
            !deadlock->redacted)
            doubt = DL_S("Keys are guessed from their bytes; --schema names and decodes them.");
    }
    return doubt;
}

static dl_str missed_words(dl_arena *arena, int64_t missed)
{
    dl_buf out = {arena};
    dl_add(&out, DL_S("The collector missed "));
    dl_add_counted(&out, missed, "deadlock");
    dl_add(&out, DL_S(" before this one."));
    return dl_text(&out);
}

dl_strs dl_notes_of(dl_arena *arena, const dl_deadlock *deadlock)
{
    dl_strs notes = {0};
    if (deadlock->missing.count > 0)
        *DL_PUSH(arena, notes) = missing_words(arena, deadlock->missing);
    if (has_inferences(deadlock))
        *DL_PUSH(arena, notes) =
            DL_S("What is marked inferred is not in the report, but follows from it.");
    dl_str doubt = key_doubt(deadlock);
    if (doubt.data != NULL)
        *DL_PUSH(arena, notes) = doubt;
    DL_EACH (note, deadlock->notes)
        *DL_PUSH(arena, notes) = *note;
    if (deadlock->missed > 0)
        *DL_PUSH(arena, notes) = missed_words(arena, deadlock->missed);
    return notes;
}
