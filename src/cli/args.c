#include "cli/args.h"

#include "base/buf.h"

#include <getopt.h>

enum { FIRST_LONG_CODE = 256, LONGEST_WORD = 40 };

dl_options dl_command_options(dl_arena *arena, const dl_command *command)
{
    static const dl_option help = {"help", 0, NULL, "show this help"};
    dl_options options = {0};
    if (command->formats != NULL) {
        dl_option *format = DL_NEW(arena, dl_option);
        *format = (dl_option){"format", 'f', "FORMAT", "the form of the result", command->formats};
        *DL_PUSH(arena, options) = format;
    }
    for (const dl_option *const *table = command->options; table && *table; table++)
        for (const dl_option *option = *table; option->name != NULL; option++)
            *DL_PUSH(arena, options) = option;
    *DL_PUSH(arena, options) = &help;
    return options;
}

/* Edits from `a` to `b`, where swapping two neighbours is one edit. */
static size_t distance(dl_str a, dl_str b)
{
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= a.size; i++) {
        for (size_t j = 0; j <= b.size; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            cost[i][j] = dl_min(dl_min(cost[i - 1][j], cost[i][j - 1]) + 1,
                                cost[i - 1][j - 1] + (a.data[i - 1] != b.data[j - 1]));
            if (i > 1 && j > 1 && a.data[i - 1] == b.data[j - 2] && a.data[i - 2] == b.data[j - 1])
                cost[i][j] = dl_min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[a.size][b.size];
}

const char *dl_nearest(dl_str word, const char *const *candidates)
{
    const char *nearest = NULL;
    size_t least = 2 + word.size / 5;
    for (; word.size <= LONGEST_WORD && *candidates != NULL; candidates++) {
        dl_str candidate = dl_cstr(*candidates);
        candidate.size = dl_min(candidate.size, LONGEST_WORD);
        size_t edits = word.size >= 3 && dl_starts(candidate, word) ? 1 : distance(word, candidate);
        if (edits < least) {
            least = edits;
            nearest = *candidates;
        }
    }
    return nearest;
}

/* The value after an = is left out of the message: it may be a password. */
static bool fail_unknown(dl_arena *arena, const dl_command *command, dl_options options,
                         const char *word, dl_error *err)
{
    if (optopt > 0) {
        dl_fail(err, "%s has no option -%c", command->name, optopt);
        return dl_hint(err, "see deadlens %s --help", command->name);
    }
    dl_str name = {word + strspn(word, "-"), strcspn(word + strspn(word, "-"), "=")};
    const char **names = dl_alloc(arena, (options.count + 1) * sizeof *names);
    for (size_t i = 0; i < options.count; i++)
        names[i] = options.items[i]->name;
    const char *nearest = dl_nearest(name, names);
    dl_fail(err, "%s has no option --%.*s", command->name, DL_F(name));
    return nearest ? dl_hint(err, "did you mean --%s?", nearest)
                   : dl_hint(err, "see deadlens %s --help", command->name);
}

static bool check_choice(dl_arena *arena, const dl_option *option, const char *value, dl_error *err)
{
    if (option->choices == NULL || value == NULL)
        return true;
    dl_buf all = {arena};
    for (const char *const *choice = option->choices; *choice != NULL; choice++) {
        if (strcasecmp(*choice, value) == 0 &&
            (strcmp(*choice, value) == 0 || option->ignores_case))
            return true;
        dl_add_format(&all, "%s%s", all.size > 0 ? ", " : "", *choice);
    }
    const char *nearest = dl_nearest(dl_cstr(value), option->choices);
    dl_fail(err, "--%s cannot be '%s'; it is one of %s", option->name, value, dl_text(&all).data);
    return nearest ? dl_hint(err, "did you mean %s?", nearest) : false;
}

static struct option *getopt_tables(dl_arena *arena, dl_options options, dl_buf *letters)
{
    struct option *table = dl_alloc(arena, (options.count + 1) * sizeof *table);
    dl_add_char(letters, ':');
    for (size_t i = 0; i < options.count; i++) {
        const dl_option *option = options.items[i];
        int takes = !option->value           ? no_argument
                    : option->value_optional ? optional_argument
                                             : required_argument;
        table[i] = (struct option){option->name, takes, NULL, FIRST_LONG_CODE + (int)i};
        if (option->letter != 0) {
            dl_add_char(letters, option->letter);
            dl_add_repeat(letters, ':', (size_t)takes);
        }
    }
    return table;
}

static const dl_option *option_for(dl_options options, int code)
{
    for (size_t i = 0; i < options.count; i++)
        if (code == FIRST_LONG_CODE + (int)i || (code != 0 && code == options.items[i]->letter))
            return options.items[i];
    return NULL;
}

/* "--color never" is what people type, though getopt wants an optional value attached. */
static char *detached_choice(dl_arena *arena, const dl_option *option, int argc, char **argv)
{
    dl_error ignored;
    bool follows = option->value_optional && option->choices != NULL && optind < argc &&
                   check_choice(arena, option, argv[optind], &ignored);
    return follows ? argv[optind++] : NULL;
}

bool dl_parse_args(dl_args *args, const dl_command *command, int argc, char **argv, dl_error *err)
{
    dl_options options = dl_command_options(args->arena, command);
    dl_buf letters = {args->arena};
    const struct option *table = getopt_tables(args->arena, options, &letters);
    for (int code; (code = getopt_long(argc, argv, dl_text(&letters).data, table, NULL)) != -1;) {
        const dl_option *option = option_for(options, code == ':' || code == '?' ? optopt : code);
        if (option == NULL && code == '?' && optopt == 'h')
            option = *DL_LAST(options);
        else if (option == NULL)
            return fail_unknown(args->arena, command, options, argv[optind - 1], err);
        else if (code == ':' || code == '?')
            return dl_fail(err, "--%s %s", option->name,
                           code == ':' ? "needs a value" : "takes no value");
        char *value = optarg ? optarg : detached_choice(args->arena, option, argc, argv);
        if (!check_choice(args->arena, option, value, err))
            return false;
        *DL_PUSH(args->arena, args->given) = (dl_given){option, value};
    }
    if (optind < argc && command->operands == NULL) {
        dl_fail(err, "%s takes only options", command->name);
        return dl_hint(err, "see deadlens %s --help", command->name);
    }
    while (optind < argc)
        *DL_PUSH(args->arena, args->operands) = argv[optind++];
    args->default_format = command->formats ? command->formats[0] : NULL;
    return true;
}

static const dl_given *last_given(const dl_args *args, const char *name)
{
    const dl_given *last = NULL;
    DL_EACH (given, args->given)
        if (strcmp(given->option->name, name) == 0)
            last = given;
    return last;
}

bool dl_args_has(const dl_args *args, const char *name)
{
    return last_given(args, name) != NULL;
}

const char *dl_args_get(const dl_args *args, const char *name)
{
    const dl_given *given = last_given(args, name);
    if (given != NULL)
        return given->value;
    return strcmp(name, "format") == 0 ? args->default_format : NULL;
}

dl_strs dl_args_all(const dl_args *args, const char *name)
{
    dl_strs values = {0};
    DL_EACH (given, args->given)
        if (strcmp(given->option->name, name) == 0)
            *DL_PUSH(args->arena, values) = dl_cstr(given->value);
    return values;
}

bool dl_args_number(const dl_args *args, const char *name, int64_t *value, dl_error *err)
{
    const char *text = dl_args_get(args, name);
    if (text == NULL)
        return true;
    *value = dl_number(dl_cstr(text));
    return *value != DL_UNKNOWN || dl_fail(err, "--%s needs a whole number, not '%s'", name, text);
}
