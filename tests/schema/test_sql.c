#include "sql/lexer.h"
#include "sql/normalise.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static dl_arena arena;

static const char *normalised(const char *statement, bool cut)
{
    return dl_sql_normalise(&arena, dl_cstr(statement), cut).data;
}

/* Fingerprints hash the first text of each row, so a change here needs a new version of them. */
static const char *const kinds[][7] = {
    {"update posts p1_0 set n = (p1_0.n + ?) where p1_0.id = ?",
     "update posts p1_0 set n=(p1_0.n+1) where p1_0.id=38352",
     "UPDATE `sns`.`posts` p1_0\r\n\tSET `n` = ( p1_0 . n + -2.5e-3 ) WHERE p1_0.id = ?;",
     "/* a'b */ update posts p1_0 # it's\n set n=(p1_0.n+.5) -- c\n where p1_0.id=+0x1F /*+ x */",
     "update \"posts\" p1_0 set \"n\"=(\"p1_0\".\"n\"+'1') where p1_0.id=NAME_CONST('i',f(1))"},
    {"update t set a = ? where b is not null and c <> ?",
     "UPDATE t SET a = NULL WHERE b IS NOT NULL AND c != TRUE",
     "UPDATE t SET a = 'it''s' \"a \\\" b\" WHERE b IS NOT NULL AND c <> _binary 'x\\\\'",
     "UPDATE t SET a = DATE '2024-01-01' WHERE b IS NOT NULL AND c <> x'0A'",
     "UPDATE t SET a = ‘it’s’ WHERE\xC2\xA0 b IS NOT NULL AND c <> “b”",
     "UPDATE t SET a = 'C:\\' WHERE b IS NOT NULL AND c <> 'D:'"},
    {"delete from t where id in (?) limit ?", "DELETE FROM t WHERE id IN (1) LIMIT 1",
     "DELETE FROM t WHERE id IN(-1, NULL, UNHEX('0A'), ?) LIMIT 5, 10"},
    {"select * from t where (a, b) in (?) for update",
     "SELECT * FROM t WHERE (a,b) IN ((1,2)) FOR UPDATE",
     "SELECT * FROM t WHERE (a,b) IN ((1,2),(3,NULL)) FOR UPDATE"},
    {"insert into t(a, value) values (?) on duplicate key update t.a = values(a)",
     "INSERT INTO t (a, value) VALUES (1, 2) ON DUPLICATE KEY UPDATE t.a = VALUES(a)",
     "INSERT INTO db.t (a, value) VALUES (DEFAULT, NOW()), (b, TRUE), (-1, NULL) "
     "ON DUPLICATE KEY UPDATE db.t.a = VALUES(a)",
     "INSERT INTO t (a, value) VALUES ROW(1,2), ROW(3,4) ON DUPLICATE KEY UPDATE t.a = VALUES(a)"},
    {"insert into t values (?, (select max(a) from u))",
     "INSERT INTO t VALUES (1, (SELECT MAX(a) FROM u)), (2, (SELECT MAX(a) FROM db.u))"},
    {"update t set a = case id when ? then ? else a end where id = ?",
     "UPDATE t SET a = CASE id WHEN 1 THEN 'x' ELSE a END WHERE id = 1",
     "UPDATE t SET a = CASE id WHEN 1 THEN -1 WHEN 2 THEN NULL WHEN 3 THEN 4 ELSE a END "
     "WHERE id = 1 OR id = 2 OR id = 3"},
    {"delete from t where (a = ? and b between ? and ?) order by a",
     "DELETE FROM t WHERE (a=1 AND b BETWEEN -2 AND -1) OR (a=2 AND b BETWEEN 3 AND 4) ORDER BY a"},
    {"insert into t select ?, now()", "INSERT INTO t SELECT 1, 2, NOW()",
     "INSERT INTO t SELECT 1, NOW() UNION ALL SELECT 2, NOW() UNION ALL SELECT 3, NOW()"},
    {"select a.x from a, b join c on a.i = c.i where i in (select i from d where k in (?))",
     "SELECT a.x FROM p.a, q.b JOIN r.c ON a.i = r.c.i WHERE i IN (SELECT i FROM s.d WHERE k IN "
     "(1,2))"},
    {"update `order ``x``` set n = n - ?, 4_k = @v where 이름 = ?",
     "UPDATE `order ``x``` SET n=n-1, 4_k=@V WHERE `이름`='개발'"},
    {"select insert(t.a, ?), ?, replace(t.b, ?) from t where c = ?",
     "SELECT INSERT(t.a, 1, 2, \"x\"), \"y\", REPLACE(t.b, 'p', 'q') FROM t WHERE c = -?"},
    {"a in (?).c.d", "a IN (1, 2, 3, long_name).c.d"},
    {"update t set a = ? where b = ? or c = ?", "UPDATE t SET a=1 WHERE b=2 OR c=3"},
};

static void runs_of_one_statement_normalise_alike(void **state)
{
    (void)state;
    for (size_t kind = 0; kind < DL_COUNT(kinds); kind++)
        for (const char *const *statement = kinds[kind]; *statement != NULL; statement++)
            assert_string_equal(normalised(*statement, false), kinds[kind][0]);
}

/* A statement is `head`, many of `item`, and `tail`; it is cut at every place from FROM on. */
static void where_a_statement_is_cut_does_not_matter(void **state)
{
    (void)state;
    enum { ITEMS = 60, FROM = 230 };
    static const struct {
        const char *head, *item, *tail, *expected;
    } cases[] = {
        {"INSERT INTO t (a, b) VALUES ", "(-1.5, NULL, 'x, ''y', NOW()), ",
         "(1) ON DUPLICATE KEY UPDATE b = 2", "insert into t(a, b) values (?)"},
        {"UPDATE t SET s = 1 WHERE (id IN (", "12345, ", "6) AND k = 'x')",
         "update t set s = ? where (id in (?))"},
        {"UPDATE t SET body = '", "some text ", "', n = n + 1 WHERE id IN (1, 2) AND k = 3",
         "update t set body = ? ..."},
        {"INSERT INTO t VALUES ", "(1, (SELECT MAX(a) FROM u)), ", "(2, 3)",
         "insert into t values (? ..."},
        {"UPDATE t SET a = CASE id ", "WHEN 1 THEN 'x' ", "END WHERE id IN (1, 2)",
         "update t set a = case id when ? ..."},
    };
    for (size_t i = 0; i < DL_COUNT(cases); i++) {
        dl_buf text = {&arena};
        dl_add_cstr(&text, cases[i].head);
        for (int item = 0; item < ITEMS; item++)
            dl_add_cstr(&text, cases[i].item);
        dl_add_cstr(&text, cases[i].tail);
        for (; text.size >= FROM; text.size--)
            assert_string_equal(normalised(dl_text(&text).data, true), cases[i].expected);
    }
}

static void a_cut_statement_without_values_keeps_a_fixed_head(void **state)
{
    (void)state;
    dl_buf text = {&arena};
    dl_add_cstr(&text, "SELECT ");
    while (text.size < 1000)
        dl_add_format(&text, "t.column%zu, ", text.size);
    const char *head = normalised(dl_text(&text).data, true);
    assert_true(dl_starts(dl_cstr(head), DL_S("select t.column7, t.column18,")));
    for (; text.size > 800; text.size--)
        assert_string_equal(normalised(dl_text(&text).data, true), head);
}

static void a_cut_in_a_comment_or_a_string_needs_no_flag(void **state)
{
    (void)state;
    assert_string_equal(normalised("UPDATE t SET a=1 WHERE b=2 /* trace", true),
                        "update t set a = ? where b = ?");
    assert_string_equal(normalised("UPDATE t SET a=1, b='xy", false), "update t set a = ? ...");
}

static void redaction_keeps_all_but_values_and_comments(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"UPDATE `t 1` SET a='x',\n  b=-0x1F WHERE c2=\"y\"",
         "UPDATE `t 1` SET a=?,\n  b=-? WHERE c2=?"},
        {"/* x */SELECT/*!y*/a -- z\nFROM t #w", "SELECT a \nFROM t"},
        {"SELECT N'x', b'01', 1e5, ‘y’, 'cut \\' sho", "SELECT ?, ?, ?, ?, ?"},
        {"SET a = 'C:\\', b = 'secret', c = 'x\\', y'", "SET a = ?, b = ?, c = ?"},
        {"SELECT 1 /* cut", "SELECT ?"},
    };
    for (size_t i = 0; i < DL_COUNT(cases); i++)
        assert_string_equal(dl_sql_redact(&arena, dl_cstr(cases[i][0])).data, cases[i][1]);
    assert_null(dl_sql_redact(&arena, DL_NULL).data);
}

static void quoted_text_reads_back_as_one_token(void **state)
{
    (void)state;
    dl_str hostile = DL_S("a`; DROP 'x' \"y\" -- é");
    dl_buf out = {&arena};
    dl_sql_add_name(&out, hostile);
    dl_sql_add_string(&out, hostile);
    dl_str rest = dl_text(&out);
    assert_true(dl_equal(dl_sql_unquote(&arena, dl_sql_next(&rest)), hostile));
    assert_true(dl_equal(dl_sql_unquote(&arena, dl_sql_next(&rest)), hostile));
    assert_int_equal(rest.size, 0);

    out.size = 0;
    dl_sql_add_string(&out, DL_S("\\'"));
    assert_string_equal(dl_text(&out).data, "_utf8mb4 X'5C27'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_of_one_statement_normalise_alike),
        cmocka_unit_test(where_a_statement_is_cut_does_not_matter),
        cmocka_unit_test(a_cut_statement_without_values_keeps_a_fixed_head),
        cmocka_unit_test(a_cut_in_a_comment_or_a_string_needs_no_flag),
        cmocka_unit_test(redaction_keeps_all_but_values_and_comments),
        cmocka_unit_test(quoted_text_reads_back_as_one_token),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    dl_arena_free(&arena);
    return failed;
}
