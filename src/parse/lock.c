#include "parse/lock.h"

#include "base/buf.h"
#include "parse/fields.h"

enum { SUPREMUM_HEAP_NO = 1 };

/* Editors turn backticks into other quotes. */
DL_PHRASE(requoted, "\\G(?:'|‘|’|“) (.+?) (?:'|‘|’|”)\\z");
DL_REGEX(quoted_name, "`(?:[^`]++|``)*+`|\"(?:[^\"]++|\"\")*+\"|(?<=artition )[^\\s,`\"]++");

static dl_str unquote(dl_arena *arena, dl_str name)
{
    if (name.size < 2)
        return name;
    char quote = name.data[0];
    dl_match match;
    if (quote == '\'' || quote == '\xE2')
        return dl_find(&requoted, name, 0, &match) ? dl_group(&match, 1) : name;
    char last = name.data[name.size - 1];
    if ((quote != '`' && quote != '"') || last != quote) /* Markdown can eat one of a pair */
        return (quote != '`' && last != '`') || memchr(name.data + 1, '`', name.size - 2)
                   ? name
                   : dl_slice(name, quote == '`', name.size - (last == '`'));
    name = dl_slice(name, 1, name.size - 1);
    if (memchr(name.data, quote, name.size) == NULL)
        return name;
    dl_buf out = {arena};
    for (size_t at = 0; at < name.size; at += name.data[at] == quote ? 2 : 1)
        dl_add_char(&out, name.data[at]);
    return dl_text(&out);
}

/* Verbatim, it stands in backticks and holds none. */
static inline dl_str table_name(dl_arena *arena, const dl_token *token, size_t group)
{
    dl_str name = dl_token_text(token, group);
    return token->verbatim ? dl_slice(name, 1, name.size - 1) : unquote(arena, name);
}

static void read_names(dl_arena *arena, const dl_token *token, dl_lock *lock)
{
    lock->index = unquote(arena, dl_token_text(token, DL_LOCK_INDEX));
    lock->schema = table_name(arena, token, DL_LOCK_SCHEMA);
    lock->table = table_name(arena, token, DL_LOCK_TABLE);

    /* MySQL 5.0 prints `db/t`. */
    dl_str path = lock->schema.data ? DL_NULL : lock->table;
    const char *slash = path.data != NULL ? memchr(path.data, '/', path.size) : NULL;
    if (slash != NULL) {
        lock->schema = dl_slice(path, 0, (size_t)(slash - path.data));
        lock->table = dl_after(path, lock->schema.size + 1);
    }

    /* The words around a partition's name can be translated, or absent. */
    dl_str comment = dl_token_text(token, DL_LOCK_PARTITIONS);
    dl_match name;
    if (comment.data == NULL || !dl_find(&quoted_name, comment, 0, &name))
        return;
    lock->partition = unquote(arena, dl_group(&name, 0));
    if (dl_find(&quoted_name, comment, name.end, &name))
        lock->subpartition = unquote(arena, dl_group(&name, 0));
}

static dl_mode mode_of(dl_str word)
{
    if (word.size == 0 || dl_is_digit(word.data[0]))
        return DL_MODE_UNKNOWN;
    bool shared = dl_lower(word.data[word.size - 1]) == 's';
    return word.size == 1   ? (shared ? DL_MODE_S : DL_MODE_X)
           : word.size == 2 ? (shared ? DL_MODE_IS : DL_MODE_IX)
                            : DL_MODE_AUTO_INC;
}

static dl_scope scope_of(const dl_token *token)
{
    if (dl_token_has(token, DL_LOCK_ON_TABLE))
        return DL_SCOPE_TABLE;
    if (dl_token_has(token, DL_LOCK_INSERT))
        return DL_SCOPE_INSERT_INTENTION;
    if (dl_token_has(token, DL_LOCK_NOT_GAP))
        return DL_SCOPE_RECORD;
    if (dl_token_has(token, DL_LOCK_CUT) || !dl_token_has(token, DL_LOCK_MODE))
        return DL_SCOPE_UNKNOWN;
    return dl_token_has(token, DL_LOCK_GAP) ? DL_SCOPE_GAP : DL_SCOPE_NEXT_KEY;
}

void dl_read_lock(dl_arena *arena, const dl_token *token, dl_lock *lock)
{
    read_names(arena, token, lock);
    lock->owner = dl_token_text(token, DL_LOCK_OWNER);
    lock->space = dl_token_number(token, DL_LOCK_SPACE);
    lock->page = dl_token_number(token, DL_LOCK_PAGE);
    lock->mode = mode_of(dl_token_text(token, DL_LOCK_MODE));
    lock->scope = scope_of(token);
    lock->waiting = dl_token_has(token, DL_LOCK_WAITING);
    if (dl_token_has(token, DL_LOCK_SUPREMUM))
        *DL_PUSH(arena, lock->records) =
            (dl_record){SUPREMUM_HEAP_NO, DL_UNKNOWN, DL_UNKNOWN, .supremum = true};
}

/* The size of the field's line that starts `line`, or 0 if that is no such line or has another
 * joined to it. The line of a short value is as long as its length says. */
static size_t field_line_size(dl_str line)
{
    enum { SHORTEST = sizeof " 999: len 9;", LONGEST = 256, WITHOUT_VALUE = 32, CUT_AT = 30 };
    if (line.size < SHORTEST || line.data[0] != ' ' || !dl_is_digit(line.data[1]))
        return 0;
    size_t at = line.data[2] == ':'   ? sizeof " 9: len"
                : line.data[3] == ':' ? sizeof " 99: len"
                                      : sizeof " 999: len";
    size_t length = (size_t)(line.data[at++] - '0');
    if (dl_is_digit(line.data[at]))
        length = 10 * length + (size_t)(line.data[at++] - '0');
    size_t size = at + sizeof "; hex ; asc ;;" - 1 + 3 * length;
    if (length < CUT_AT)
        return size < line.size && line.data[size] == '\n' && line.data[size - 1] == ';' ? size : 0;
    size = dl_line_end(
        dl_slice(line, 0, dl_min(line.size, length == CUT_AT ? LONGEST : WITHOUT_VALUE)), 0);
    return line.data[size - 1] == ';' ? size : 0;
}

/* Steps over up to `count` field lines, and gives how many are left. */
static int64_t skip_field_lines(dl_str text, size_t *at, int64_t count)
{
    for (size_t size; count > 0 && *at < text.size && text.data[*at] == '\n' &&
                      (size = field_line_size(dl_after(text, *at + 1))) > 0;
         count--)
        *at += 1 + size;
    return count;
}

/* Reads field by field, since only its length tells a field's text from the next token. */
static bool skip_respaced_fields(dl_str text, size_t *at, int64_t count)
{
    dl_fields fields = {dl_after(text, *at)};
    dl_field field;
    dl_token next = {DL_TOKEN_END};
    while (fields.position < count) {
        dl_str rest = fields.rest;
        size_t start = dl_skip_space(rest, 0);
        bool adjacent = start < rest.size && dl_is_digit(rest.data[start]);
        if (!adjacent) {
            dl_next_token(dl_slice(rest, 0, dl_min(rest.size, DL_LONGEST_NOTE)), 0, &next);
            fields.rest.size = next.match.start;
        }
        if (!dl_next_field(&fields, &field))
            break;
        *at = (size_t)(fields.rest.data - text.data);
        fields.rest = dl_after(text, *at);
    }
    return fields.position >= count;
}

dl_dump_state dl_read_record(dl_str text, const dl_token *token, dl_record *record)
{
    record->heap_no = dl_token_number(token, DL_RECORD_HEAP_NO);
    record->field_count = dl_token_number(token, DL_RECORD_FIELDS);
    record->info_bits = dl_token_number(token, DL_RECORD_INFO);
    record->redundant = dl_ends(dl_token_text(token, DL_RECORD_FORMAT), DL_S("-byte"));
    record->supremum = record->heap_no == SUPREMUM_HEAP_NO;

    size_t start = token->match.end, end = start;
    dl_dump_state state = DL_DUMP_AS_PRINTED;
    if (skip_field_lines(text, &end, record->field_count) > 0) {
        bool text_ends = dl_skip_space(text, end) == text.size;
        end = start;
        state = skip_respaced_fields(text, &end, record->field_count) ? DL_DUMP_RESPACED
                : text_ends                                           ? DL_DUMP_UNFINISHED
                                                                      : DL_DUMP_PARTIAL;
    }
    record->dump = dl_slice(text, start, end);
    return state;
}
