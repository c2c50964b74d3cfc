#include "cli/completion.h"

#include "classify/classify.h"
#include "cli/args.h"

/* What to offer for a value or an operand. */
typedef struct {
    enum { NOTHING, FILES, FOLDERS, HOSTS, WORDS } kind;
    const char *words; /* separated by spaces */
} offer;

typedef struct {
    const char *name;
    void (*add)(dl_buf *out, const dl_command *const *commands);
} shell_writer;

static const dl_option top_options[] = {
    {"help", 0, NULL, "show the commands"},
    {"version", 0, NULL, "show the version"},
    {"completion", 0, "SHELL", "print the completions for a shell",
     (const char *const[]){"bash", "zsh", "fish", NULL}},
};

static void add_word(dl_buf *words, const char *word)
{
    dl_add_format(words, words->size > 0 ? " %s" : "%s", word);
}

static offer offer_for(dl_arena *arena, const char *name, const char *const *choices)
{
    dl_str value = dl_cstr(name);
    dl_buf words = {arena};
    for (; choices != NULL && *choices != NULL; choices++)
        add_word(&words, *choices);
    for (size_t i = 0; dl_contains(value, DL_S("PATTERN")) && dl_pattern_id(i) != NULL; i++)
        add_word(&words, dl_pattern_id(i));
    if (words.size > 0)
        return (offer){WORDS, dl_text(&words).data};
    bool file = dl_contains(value, DL_S("FILE")) || dl_contains(value, DL_S("PATH")) ||
                dl_contains(value, DL_S("SOCKET"));
    return (offer){file                              ? FILES
                   : dl_contains(value, DL_S("DIR")) ? FOLDERS
                   : dl_equal(value, DL_S("HOST"))   ? HOSTS
                                                     : NOTHING};
}

static offer value_offer(dl_arena *arena, const dl_option *option)
{
    return offer_for(arena, option->value, option->choices);
}

/* For use inside single quotes. A backslash goes before each of `special`. */
static void add_quoted(dl_buf *out, const char *text, const char *special)
{
    for (; text != NULL && *text != '\0'; text++) {
        if (*text == '\'') {
            dl_add_cstr(out, "'\\''");
            continue;
        }
        dl_add_repeat(out, '\\', strchr(special, *text) != NULL);
        dl_add_char(out, *text);
    }
}

static void add_bash_offer(dl_buf *out, offer what)
{
    static const char *const flags[] = {
        [NOTHING] = "-W ''", [FILES] = "-f", [FOLDERS] = "-d", [HOSTS] = "-A hostname"};
    if (what.kind == WORDS)
        dl_add_format(out, "offer=(-W '%s')", what.words);
    else
        dl_add_format(out, "offer=(%s)", flags[what.kind]);
}

static void add_bash_case(dl_buf *out, const char *label, dl_options options, offer operand)
{
    dl_add_format(out, "    %s)\n        options='", label);
    DL_EACH (option, options)
        dl_add_format(out, "%s--%s", option == options.items ? "" : " ", (*option)->name);
    dl_add_cstr(out, "'\n        case $previous in\n");
    DL_EACH (each, options) {
        const dl_option *option = *each;
        if (option->value == NULL || (option->value_optional && option->choices == NULL))
            continue;
        dl_add_format(out, "        --%s", option->name);
        if (option->letter != 0)
            dl_add_format(out, " | -%c", option->letter);
        dl_add_cstr(out, ") ");
        add_bash_offer(out, value_offer(out->arena, option));
        dl_add_cstr(out, " ;;\n");
    }
    dl_add_cstr(out, "        *) ");
    add_bash_offer(out, operand);
    dl_add_cstr(out, " ;;\n        esac\n        ;;\n");
}

static void add_bash_command(dl_buf *out, const char *label, const dl_command *command)
{
    add_bash_case(out, label, dl_command_options(out->arena, command),
                  offer_for(out->arena, command->operands, NULL));
}

static dl_options options_before_command(dl_arena *arena)
{
    dl_options options = {0};
    for (size_t i = 0; i < DL_COUNT(top_options); i++)
        *DL_PUSH(arena, options) = &top_options[i];
    return options;
}

/* A first word that is no command is a file, which means show. */
static void add_bash(dl_buf *out, const dl_command *const *commands)
{
    dl_arena *arena = out->arena;
    dl_buf names = {arena};
    dl_add_cstr(out,
                "# shellcheck shell=bash\n"
                "_deadlens() {\n"
                "    local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}\n"
                "    local command=${COMP_WORDS[1]} options offer\n"
                "    [[ $word == = ]] && word=\n"
                "    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
                "    [[ $COMP_CWORD == 1 || $command == --completion ]] && command=\n"
                "    case $command in\n");
    add_bash_case(out, "''", options_before_command(arena), (offer){FILES});
    for (size_t i = 0; commands[i] != NULL; i++) {
        add_word(&names, commands[i]->name);
        if (commands[i] != &dl_show_command)
            add_bash_command(out, commands[i]->name, commands[i]);
    }
    add_bash_command(out, "*", &dl_show_command);
    dl_add_format(out,
                  "    esac\n"
                  "    [[ $COMP_CWORD == 1 ]] && offer+=(-W '%s')\n"
                  "    [[ $word == -* ]] && offer=(-W \"$options\")\n"
                  "    mapfile -t COMPREPLY < <(compgen \"${offer[@]}\" -- \"$word\")\n"
                  "    [[ ${offer[0]} != -[fd] ]] || compopt -o filenames 2>/dev/null\n"
                  "    return 0\n"
                  "}\n"
                  "complete -F _deadlens deadlens\n",
                  dl_text(&names).data);
}

static void add_zsh_offer(dl_buf *out, offer what)
{
    static const char *const actions[] = {
        [NOTHING] = " ", [FILES] = "_files", [FOLDERS] = "_files -/", [HOSTS] = "_hosts"};
    dl_add_format(out, what.kind == WORDS ? "(%s)" : "%s",
                  what.kind == WORDS ? what.words : actions[what.kind]);
}

static void add_zsh_option(dl_buf *out, const dl_option *option, bool as_letter)
{
    const char *long_joint = option->value_optional ? "=-" : "=";
    const char *letter_joint = option->value_optional ? "-" : "+";
    if (as_letter)
        dl_add_format(out, " \\\n        '*-%c", option->letter);
    else
        dl_add_format(out, " \\\n        '*--%s", option->name);
    dl_add_format(out, "%s[", option->value == NULL ? "" : as_letter ? letter_joint : long_joint);
    add_quoted(out, option->help, "[]:\\");
    dl_add_char(out, ']');
    if (option->value != NULL) {
        dl_add_format(out, "%s%s:", option->value_optional ? "::" : ":", option->value);
        add_zsh_offer(out, value_offer(out->arena, option));
    }
    dl_add_char(out, '\'');
}

static void add_zsh_options(dl_buf *out, dl_options options)
{
    dl_add_cstr(out, "    _arguments -S");
    DL_EACH (option, options) {
        add_zsh_option(out, *option, false);
        if ((*option)->letter != 0)
            add_zsh_option(out, *option, true);
    }
}

static void add_zsh_command(dl_buf *out, const char *label, const dl_command *command)
{
    dl_add_format(out, "%s)\n", label);
    add_zsh_options(out, dl_command_options(out->arena, command));
    if (command->operands != NULL) {
        dl_add_cstr(out, " \\\n        '*:operand:");
        add_zsh_offer(out, offer_for(out->arena, command->operands, NULL));
        dl_add_char(out, '\'');
    }
    dl_add_cstr(out, "\n    ;;\n");
}

static void add_zsh(dl_buf *out, const dl_command *const *commands)
{
    dl_add_cstr(out, "#compdef deadlens\nlocal -a subcommands=(\n");
    for (const dl_command *const *command = commands; *command != NULL; command++) {
        dl_add_format(out, "    '%s:", (*command)->name);
        add_quoted(out, (*command)->summary, "\\");
        dl_add_cstr(out, "'\n");
    }
    dl_add_cstr(out, ")\nif [[ $CURRENT == 2 || $words[2] == --completion ]]; then\n");
    add_zsh_options(out, options_before_command(out->arena));
    dl_add_cstr(out, " \\\n        '1:command:{_describe command subcommands; _files}'\n"
                     "    return\nfi\n"
                     "local name=$words[2]\n"
                     "if (( ${subcommands[(I)${(b)name}:*]} )); then\n"
                     "    shift words\n    (( CURRENT-- ))\nfi\n"
                     "case $name in\n");
    for (size_t i = 0; commands[i] != NULL; i++)
        if (commands[i] != &dl_show_command)
            add_zsh_command(out, commands[i]->name, commands[i]);
    add_zsh_command(out, "*", &dl_show_command);
    dl_add_cstr(out, "esac\n");
}

static void add_fish_offer(dl_buf *out, offer what)
{
    static const char *const flags[] = {
        [NOTHING] = " -f",
        [FILES] = " -F",
        [FOLDERS] = " -f -a '(__fish_complete_directories)'",
        [HOSTS] = " -f -a '(__fish_print_hostnames)'",
    };
    dl_add_format(out, what.kind == WORDS ? " -f -a '%s'" : "%s",
                  what.kind == WORDS ? what.words : flags[what.kind]);
}

static void add_fish_options(dl_buf *out, const char *condition, dl_options options)
{
    DL_EACH (each, options) {
        const dl_option *option = *each;
        dl_add_format(out, "complete -c deadlens -n '%s' -l %s", condition, option->name);
        if (option->letter != 0)
            dl_add_format(out, " -s %c", option->letter);
        if (option->value != NULL) {
            dl_add_cstr(out, option->value_optional ? "" : " -r");
            add_fish_offer(out, value_offer(out->arena, option));
        }
        dl_add_cstr(out, " -d '");
        add_quoted(out, option->help, "\\");
        dl_add_cstr(out, "'\n");
    }
}

static const char *fish_condition(dl_arena *arena, const dl_command *command,
                                  const dl_command *const *commands)
{
    if (command != &dl_show_command)
        return dl_format(arena, "__fish_seen_subcommand_from %s", command->name).data;
    dl_buf condition = {arena};
    add_word(&condition, "not __fish_use_subcommand; and not __fish_seen_subcommand_from");
    for (; *commands != NULL; commands++)
        if (*commands != command)
            add_word(&condition, (*commands)->name);
    return dl_text(&condition).data;
}

static void add_fish(dl_buf *out, const dl_command *const *commands)
{
    dl_arena *arena = out->arena;
    add_fish_options(out, "__fish_use_subcommand", options_before_command(arena));
    for (size_t i = 0; commands[i] != NULL; i++) {
        const dl_command *command = commands[i];
        const char *chosen = fish_condition(arena, command, commands);
        dl_add_format(out, "complete -c deadlens -n __fish_use_subcommand -a %s -d '",
                      command->name);
        add_quoted(out, command->summary, "\\");
        dl_add_format(out, "'\ncomplete -c deadlens -n '%s'", chosen);
        add_fish_offer(out, offer_for(arena, command->operands, NULL));
        dl_add_char(out, '\n');
        add_fish_options(out, chosen, dl_command_options(arena, command));
    }
}

bool dl_add_completion(dl_buf *out, const char *shell, const dl_command *const *commands)
{
    static const shell_writer writers[] = {
        {"bash", add_bash}, {"zsh", add_zsh}, {"fish", add_fish}};
    for (size_t i = 0; i < DL_COUNT(writers); i++) {
        if (strcmp(writers[i].name, shell) == 0) {
            writers[i].add(out, commands);
            return true;
        }
    }
    return false;
}
