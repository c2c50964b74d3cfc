#include "patterns.h"

#include "classify/classify.h"

#define TEXT(literal)                                                                              \
    {                                                                                              \
        literal, sizeof(literal) - 1                                                               \
    }

#define ACCOUNTS                                                                                   \
    "CREATE TABLE accounts (id INT PRIMARY KEY, balance INT);\n"                                   \
    "INSERT INTO accounts VALUES (1, 100), (2, 100), (3, 100);\n"
#define ACCOUNT .table = TEXT("accounts"), .where = TEXT("`id` = 1"), .key = TEXT("accounts:1")
#define POSTS                                                                                      \
    "CREATE TABLE posts (id INT PRIMARY KEY, comment_count INT);\n"                                \
    "CREATE TABLE comments (id INT AUTO_INCREMENT PRIMARY KEY, post_id INT,\n"                     \
    "  CONSTRAINT fk_post FOREIGN KEY (post_id) REFERENCES posts (id));\n"                         \
    "INSERT INTO posts VALUES (38352, 0), (38353, 0);\n"
#define POST                                                                                       \
    .table = TEXT("posts"), .parent = TEXT("posts"), .child = TEXT("comments"),                    \
    .column = TEXT("comment_count"), .where = TEXT("`id` = 38352"), .key = TEXT("posts:38352")
#define COMMENT(id) "INSERT INTO comments (post_id) VALUES (" #id ");\n"
#define COUNT(id) "UPDATE posts SET comment_count = comment_count + 1 WHERE id = " #id ";\n"
#define CHANGE(id) "UPDATE accounts SET balance = balance + 1 WHERE id = " #id ";\n"
#define UPSERT(id) "INSERT INTO accounts VALUES (" #id ", 1) ON DUPLICATE KEY UPDATE balance = 1;\n"

// clang-format off
const dl_description dl_patterns[DL_NO_PATTERN + 1] = {
[DL_SEARCH_TOO_DEEP] = {TEXT("search-too-deep"),
    "No cycle: the server gave up searching a long chain of waits",
    "Before a transaction waits, the server follows the chain of waits to look for a cycle. Older "
    "servers stop after 200 transactions or a million locks, and roll back the one that asked, as "
    "if they had found one. The real fault is the length of the queue.",
    {"MySQL before 8.0.18, or MariaDB before 10.6",
     "CREATE TABLE tickets (id INT PRIMARY KEY);\n",
     "T[1..205]: INSERT INTO tickets VALUES ({n});\n"
     "T[2..205]: DELETE FROM tickets WHERE id = {n} - 1;\n",
     "T[1..205]: INSERT INTO tickets VALUES ({n});\n"
     "T[1..205]: COMMIT;\n"
     "T[2..205]: DELETE FROM tickets WHERE id = {n} - 1;\n"},
    {DL_OLD_SERVER}},

[DL_AUTO_INC] = {TEXT("auto-inc"),
    "An insert waits for a row while it holds the table's auto-increment lock",
    "An insert that cannot know its number of rows, such as INSERT ... SELECT or LOAD DATA, holds "
    "the table's auto-increment lock until the statement ends. If it then waits for a row, the "
    "holder of that row cannot insert into the table. In MariaDB, a victim that was waiting for that "
    "lock gets error 1467, not 1213.",
    {"innodb_autoinc_lock_mode below 2, the default of MySQL 5.7 and MariaDB",
     ACCOUNTS "CREATE TABLE letters (id INT AUTO_INCREMENT PRIMARY KEY, account INT);\n",
     "A: INSERT INTO accounts VALUES (4, 0), (5, 0), (6, 0), (7, 0), (8, 0),\n"
     "  (9, 0), (10, 0), (11, 0), (12, 0);\n"
     "B: INSERT INTO letters (account) SELECT id FROM accounts;\n"
     "A: INSERT INTO letters (account) VALUES (4);\n"},
    {.table = TEXT("letters")}},

[DL_TABLE_LOCK] = {TEXT("table-lock"),
    "A lock on a whole table meets another transaction's use of it",
    "With autocommit off, LOCK TABLES also locks each table inside InnoDB, one after another, and "
    "so does MariaDB's bulk load into an empty table. Such a lock conflicts with every transaction "
    "that has a row locked there, even by a foreign-key check.",
    {"MySQL 5.7 or MariaDB; later MySQL makes it a wait for a metadata lock",
     "CREATE TABLE authors (id INT PRIMARY KEY);\n"
     "CREATE TABLE shelves (id INT PRIMARY KEY);\n"
     "CREATE TABLE books (author INT, shelf INT,\n"
     "  FOREIGN KEY (author) REFERENCES authors (id),\n"
     "  FOREIGN KEY (shelf) REFERENCES shelves (id));\n"
     "INSERT INTO authors VALUES (1);\n"
     "INSERT INTO shelves VALUES (1);\n",
     "A: INSERT INTO books VALUES (NULL, 1);\n"
     "B: LOCK TABLES authors WRITE, shelves WRITE;\n"
     "A: INSERT INTO books VALUES (1, NULL);\n",
     "A: INSERT INTO books VALUES (NULL, 1);\n"
     "B: SELECT * FROM shelves WHERE id = 1 FOR UPDATE;\n"
     "B: SELECT * FROM authors WHERE id = 1 FOR UPDATE;\n"
     "A: INSERT INTO books VALUES (1, NULL);\n"},
    {.table = TEXT("shelves")}},

[DL_FK_PARENT_UPGRADE] = {TEXT("fk-parent-upgrade"),
    "A foreign-key check shares the parent row, which is then wanted exclusively",
    "Writing a child row checks that its parent exists, and keeps a shared lock on the parent until "
    "the commit. Two transactions can share it. When each then updates the parent, as to count its "
    "children, each waits for the other's shared lock. The report never mentions the child table. "
    "No isolation level avoids this, and neither does optimistic locking, whose UPDATE needs the "
    "same exclusive lock.",
    {NULL, POSTS,
     "A: " COMMENT(38352) "B: " COMMENT(38352) "A: " COUNT(38352) "B: " COUNT(38352),
     "A: " COUNT(38352) "B: " COUNT(38352) "A: " COMMENT(38352) "B: " COMMENT(38352)},
    {DL_UPGRADE, POST}},

[DL_SHARED_UPGRADE] = {TEXT("shared-upgrade"),
    "A row is read with a shared lock, and then wanted exclusively",
    "FOR SHARE, LOCK IN SHARE MODE and any SELECT under SERIALIZABLE take shared locks, which many "
    "transactions can hold at once. None of them can then change the row until all the others end. "
    "Before MySQL 8.0.29, and in MariaDB, one reader is enough if a writer has queued behind it.",
    {NULL, ACCOUNTS,
     "A: SELECT balance FROM accounts WHERE id = 1 LOCK IN SHARE MODE;\n"
     "B: SELECT balance FROM accounts WHERE id = 1 LOCK IN SHARE MODE;\n"
     "A: " CHANGE(1) "B: " CHANGE(1),
     "A: SELECT balance FROM accounts WHERE id = 1 FOR UPDATE;\n"
     "B: SELECT balance FROM accounts WHERE id = 1 FOR UPDATE;\n"
     "A: " CHANGE(1) "B: " CHANGE(1)},
    {DL_UPGRADE, ACCOUNT}},

[DL_DUPLICATE_KEY] = {TEXT("duplicate-key"),
    "The shared lock of a uniqueness check",
    "An insert that meets its own key in a unique index takes a shared lock on that entry, and "
    "keeps it even when it fails with error 1062 or is ignored. If the entry is deleted or rolled "
    "back, the lock passes to the gap, where it stops other inserts. READ COMMITTED changes none of "
    "this.",
    {NULL, ACCOUNTS,
     "A!1062: INSERT INTO accounts VALUES (1, 1);\n"
     "B!1062: INSERT INTO accounts VALUES (1, 1);\n"
     "A: " CHANGE(1) "B: " CHANGE(1),
     "A: " UPSERT(1) "B: " UPSERT(1)},
    {DL_UPGRADE, ACCOUNT}},

[DL_UPSERT] = {TEXT("upsert"),
    "The locks or row order of ON DUPLICATE KEY UPDATE or REPLACE",
    "An upsert locks each existing row that it meets exclusively, in the order of its values. In a "
    "unique secondary index it locks the gap before the entry as well, under any isolation level, "
    "so upserts of different keys can block each other.",
    {NULL, ACCOUNTS,
     "A: " UPSERT(1) "B: " UPSERT(2) "A: " UPSERT(2) "B: " UPSERT(1),
     "A: " UPSERT(1) "B: " UPSERT(1) "A: " UPSERT(2) "B: " UPSERT(2)},
    {0, ACCOUNT}},

[DL_SOURCE_READ] = {TEXT("source-read"),
    "A statement that writes takes shared locks on rows that it only reads",
    "Under REPEATABLE READ, INSERT ... SELECT, CREATE TABLE ... SELECT and a subquery of an UPDATE "
    "or DELETE lock every row that they read, so that a replica would read the same. A multi-table "
    "UPDATE and a DELETE do so under READ COMMITTED too.",
    {NULL, ACCOUNTS "CREATE TABLE archive (id INT, balance INT);\n",
     "A: " CHANGE(3) "B: INSERT INTO archive SELECT * FROM accounts;\n" "A: " CHANGE(1),
     "B: SET TRANSACTION ISOLATION LEVEL READ COMMITTED;\n"
     "A: " CHANGE(3) "B: INSERT INTO archive SELECT * FROM accounts;\n" "A: " CHANGE(1)},
    {0, ACCOUNT}},

[DL_FK_CHECK_ORDER] = {TEXT("fk-check-order"),
    "A foreign-key check or cascade locks a row of another table",
    "A foreign key makes a statement lock rows that it does not name. Writing a child locks its "
    "parent. Deleting a parent locks its children, or the gap where they would be, and a cascade "
    "changes them. These hidden locks come in an order that the code does not show.",
    {NULL, POSTS,
     "A: " COUNT(38352) "B: " COUNT(38353) "A: " COMMENT(38353) "B: " COMMENT(38352),
     "A: SELECT 1 FROM posts WHERE id IN (38352, 38353) ORDER BY id FOR UPDATE;\n"
     "B: SELECT 1 FROM posts WHERE id IN (38352, 38353) ORDER BY id FOR UPDATE;\n"
     "A: " COUNT(38352) "B: " COUNT(38353) "A: " COMMENT(38353) "B: " COMMENT(38352)},
    {0, POST}},

[DL_UNINDEXED_SCAN] = {TEXT("unindexed-scan"),
    "A locking statement with no usable index locks rows that it does not need",
    "InnoDB locks the rows that a statement looks at, not those that it wants. With no index for "
    "its filter, that is the whole table, so transactions that share no row still block each other. "
    "A function around the column, a leading wildcard, or a number compared with text defeats an "
    "index that exists.",
    {NULL,
     "CREATE TABLE users (id INT PRIMARY KEY, name VARCHAR(20), visits INT);\n"
     "INSERT INTO users VALUES (1, 'ann', 0), (2, 'bob', 0), (3, 'cy', 0),\n"
     "  (4, 'di', 0), (5, 'ed', 0), (6, 'flo', 0);\n",
#define VISITS                                                                                     \
     "A: UPDATE users SET visits = 1 WHERE id = 2;\n"                                              \
     "B: UPDATE users SET visits = 1 WHERE id = 5;\n"                                              \
     "A: UPDATE users SET visits = 2 WHERE name = 'bob';\n"                                        \
     "B: UPDATE users SET visits = 2 WHERE name = 'ed';\n"
     VISITS, "A: ALTER TABLE users ADD INDEX (name);\n" VISITS},
    {.table = TEXT("users"), .columns = TEXT("`name`")}},

[DL_GAP_INSERT] = {TEXT("gap-insert"),
    "An insert into a gap that another transaction has locked",
    "Under REPEATABLE READ, a locking read, UPDATE or DELETE that finds no row locks the gap where "
    "it would be. Such locks never block each other, even FOR UPDATE; they only block inserts. So "
    "two transactions can both check that a row is missing, and then neither can insert it.",
    {NULL, ACCOUNTS,
     "A: SELECT * FROM accounts WHERE id = 7 FOR UPDATE;\n"
     "B: SELECT * FROM accounts WHERE id = 8 FOR UPDATE;\n"
     "A: INSERT INTO accounts VALUES (7, 0);\n"
     "B: INSERT INTO accounts VALUES (8, 0);\n",
     "A: INSERT INTO accounts VALUES (7, 0);\n"
     "B: INSERT INTO accounts VALUES (8, 0);\n"},
    {DL_MUTUAL, .table = TEXT("accounts"), .key = TEXT("accounts:7")}},

[DL_QUEUED_WAITER] = {TEXT("queued-waiter"),
    "A holder needs a wider lock on its row, and queues behind its own waiter",
    "Requests for a row are served in order. When the holder of a row asks for the row together "
    "with the gap before it, that is a new request, and it goes behind a transaction that is "
    "already waiting for the holder.",
    {"MySQL before 8.0.18, or an old MariaDB", ACCOUNTS,
     "A: " CHANGE(2) "B: " CHANGE(2) "A: UPDATE accounts SET balance = 0 WHERE id > 1;\n",
     "A: UPDATE accounts SET balance = 0 WHERE id > 1;\n" "B: " CHANGE(2) "A: " CHANGE(2)},
    {DL_OLD_SERVER, .table = TEXT("accounts"), .key = TEXT("accounts:2")}},

[DL_INDEX_ORDER] = {TEXT("index-order"),
    "The same rows are reached through two indexes",
    "A search by a secondary index locks the entry and then the row. A change by primary key locks "
    "the row and then its entries. So two statements can deadlock over a single row, as a job "
    "queue's poller and worker do. An index merge walks two indexes within one statement.",
    {NULL,
     "CREATE TABLE jobs (id INT PRIMARY KEY, state INT, note TEXT, KEY (state));\n"
     "INSERT INTO jobs (id, state) VALUES (1, 0), (2, 9), (3, 9), (4, 9), (5, 9);\n",
     "A: UPDATE jobs SET note = 'started' WHERE id = 1;\n"
     "B: SELECT * FROM jobs WHERE state = 0 LIMIT 1 FOR UPDATE;\n"
     "A: UPDATE jobs SET state = 1 WHERE id = 1;\n",
     "A: UPDATE jobs SET note = 'started' WHERE id = 1;\n"
     "B: SELECT id INTO @job FROM jobs WHERE state = 0 LIMIT 1;\n"
     "B: SELECT * FROM jobs WHERE id = @job AND state = 0 FOR UPDATE;\n"
     "A: UPDATE jobs SET state = 1 WHERE id = 1;\n"},
    {DL_JOB_QUEUE, .table = TEXT("jobs")}},

[DL_TABLE_ORDER] = {TEXT("table-order"),
    "Tables are locked in opposite orders",
    "A transaction keeps its row locks until it ends. When one changes a row in one table and then "
    "in another, and a second goes the other way, each can get its first row and wait for its "
    "second.",
    {NULL,
     ACCOUNTS "CREATE TABLE orders (id INT PRIMARY KEY, paid INT);\n"
     "INSERT INTO orders VALUES (1, 0);\n",
#define PAY "UPDATE orders SET paid = paid + 1 WHERE id = 1;\n"
     "A: " CHANGE(1) "B: " PAY "A: " PAY "B: " CHANGE(1),
     "A: " CHANGE(1) "B: " CHANGE(1) "A: " PAY "B: " PAY},
    {0, ACCOUNT, .places = TEXT("`accounts` and `orders`")}},

[DL_ROW_ORDER] = {TEXT("row-order"),
    "Rows of one table are locked in opposite orders",
    "A transaction keeps its row locks until it ends. A transfer from 1 to 2 and a transfer from 2 "
    "to 1 can each get their first row and wait for their second. Unsorted batches do the same, "
    "and any number of transactions can form the ring.",
    {NULL, ACCOUNTS,
     "A: " CHANGE(1) "B: " CHANGE(2) "A: " CHANGE(2) "B: " CHANGE(1),
     "A: " CHANGE(1) "B: " CHANGE(1) "A: " CHANGE(2) "B: " CHANGE(2)},
    {0, ACCOUNT}},

[DL_NO_PATTERN] = {TEXT("unknown"), "The report shows too little of the cycle to name its cause"},
};
// clang-format on

dl_pattern dl_pattern_named(dl_str id)
{
    dl_pattern pattern = 0;
    while (pattern < DL_NO_PATTERN && !dl_equal(dl_patterns[pattern].id, id))
        pattern++;
    return pattern;
}

const char *dl_pattern_id(size_t position)
{
    return position < DL_NO_PATTERN ? dl_patterns[position].id.data : NULL;
}

const char *dl_pattern_summary(dl_str id)
{
    const dl_description *found = &dl_patterns[dl_pattern_named(id)];
    return dl_equal(found->id, id) ? found->summary : NULL;
}

bool dl_look_up_pattern(dl_arena *arena, dl_str id, dl_entry *entry)
{
    dl_pattern pattern = dl_pattern_named(id);
    const dl_description *found = &dl_patterns[pattern];
    *entry = (dl_entry){found->id.data, found->summary, found->mechanism, found->reproduction};
    dl_add_remedies(arena, pattern, &found->facts, true, &entry->remedies);
    return pattern != DL_NO_PATTERN;
}
