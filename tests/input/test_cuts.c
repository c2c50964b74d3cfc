/* Cuts each report that is named on the command line at every byte. */
#include "base/file.h"
#include "input/text.h"
#include "pipeline/analyse.h"

#include <setjmp.h>
#include <stdlib.h>

#include <cmocka.h>

/* In a block of its own, so that a sanitizer sees any read past the cut. */
static size_t read_part(dl_arena *arena, dl_str text, dl_ending ending, dl_batch *batch)
{
    text.data = memcpy(dl_alloc_uninitialised(arena, text.size), text.data, text.size);
    size_t known = batch->found.count, done = dl_read_text(arena, text, ending, batch);
    for (size_t i = known; i < batch->found.count; i++) {
        dl_analyse(arena, &batch->found.items[i].deadlock, &(dl_analysis){0});
        dl_describe(arena, &batch->found.items[i].deadlock, &(dl_analysis){0});
    }
    return done;
}

#define assert_number_or_unknown(part, whole, member)                                              \
    assert_true((part)->member == DL_UNKNOWN || (part)->member == (whole)->member)
#define assert_text_or_null(part, whole, member)                                                   \
    assert_true((part)->member.data == NULL || dl_equal((part)->member, (whole)->member))

static void assert_lock_is_true(const dl_lock *part, const dl_lock *whole)
{
    assert_text_or_null(part, whole, schema);
    assert_text_or_null(part, whole, table);
    assert_text_or_null(part, whole, index);
    assert_number_or_unknown(part, whole, page);
    assert_true(part->mode == DL_MODE_UNKNOWN || part->mode == whole->mode);
    assert_true(part->scope == DL_SCOPE_UNKNOWN || part->scope == whole->scope);
    DL_EACH (record, part->records)
        assert_number_or_unknown(record, whole->records.items, heap_no);
}

static void assert_member_is_true(const dl_transaction *part, const dl_transaction *whole)
{
    assert_text_or_null(part, whole, id);
    assert_text_or_null(part, whole, user);
    assert_number_or_unknown(part, whole, thread_id);
    assert_number_or_unknown(part, whole, query_id);
    assert_number_or_unknown(part, whole, undo_entries);
    if (!part->statement_cut)
        assert_text_or_null(part, whole, statement);
    if (part->waits != NULL)
        assert_lock_is_true(part->waits, whole->waits);
}

static void a_cut_report_invents_nothing(void **state)
{
    dl_str text = dl_text(*state);
    dl_arena kept = {0}, arena = {0};
    dl_batch all = {0};
    read_part(&kept, text, DL_INPUT_ENDS, &all);
    assert_int_equal(all.found.count, 1);
    const dl_deadlock *whole = &all.found.items->deadlock;
    for (size_t cut = 0; cut < text.size; cut++, dl_arena_reset(&arena)) {
        dl_batch batch = {0};
        read_part(&arena, dl_slice(text, 0, cut), DL_INPUT_ENDS, &batch);
        assert_in_range(batch.found.count, 0, 1);
        if (batch.found.count == 0)
            continue;
        const dl_deadlock *part = &batch.found.items->deadlock;
        assert_true(part->missing.count > 0 || dl_equal(part->id, whole->id));
        assert_number_or_unknown(part, whole, printed_victim);
        assert_in_range(part->transactions.count, 1, whole->transactions.count);
        for (size_t i = 0; i < part->transactions.count; i++)
            assert_member_is_true(&part->transactions.items[i], &whole->transactions.items[i]);
    }
    dl_arena_free(&arena);
    dl_arena_free(&kept);
}

static void a_report_read_in_two_steps_is_found_once(void **state)
{
    dl_str text = dl_text(*state);
    dl_arena kept = {0}, arena = {0};
    dl_batch all = {0};
    read_part(&kept, text, DL_INPUT_ENDS, &all);
    for (size_t cut = 0; cut < text.size; cut++, dl_arena_reset(&arena)) {
        dl_batch batch = {0};
        size_t done = read_part(&arena, dl_slice(text, 0, cut), DL_WRITER_PAUSED, &batch);
        read_part(&arena, dl_after(text, done), DL_INPUT_ENDS, &batch);
        assert_int_equal(batch.found.count, 1);
        assert_int_equal(batch.problems.count, 0);
        assert_int_equal(batch.found.items->deadlock.missing.count, 0);
        assert_true(dl_equal(batch.found.items->deadlock.id, all.found.items->deadlock.id));
    }
    dl_arena_free(&arena);
    dl_arena_free(&kept);
}

int main(int count, char **paths)
{
    int failed = 0;
    cmocka_set_test_filter(getenv("CMOCKA_TEST_FILTER"));
    for (int i = 1; i < count; i++) {
        dl_buf text = {0};
        dl_error err;
        failed += !dl_file_read(paths[i], SIZE_MAX, &text, &err);
        const struct CMUnitTest tests[] = {
            cmocka_unit_test_prestate(a_cut_report_invents_nothing, &text),
            cmocka_unit_test_prestate(a_report_read_in_two_steps_is_found_once, &text),
        };
        failed += cmocka_run_group_tests_name(paths[i], tests, NULL, NULL);
        dl_buf_free(&text);
    }
    return failed > 0;
}
