#include "base/file.h"
#include "base/regex.h"
#include "cli/args.h"
#include "cli/completion.h"
#include "cli/console.h"
#include "cli/help.h"

#include <errno.h>
#include <unistd.h>

static const dl_command *const commands[] = {
    &dl_show_command,    &dl_fetch_command, &dl_summary_command, &dl_check_command,
    &dl_collect_command, &dl_waits_command, &dl_explain_command, NULL,
};

static const dl_command *command_named(const char *name)
{
    for (const dl_command *const *command = commands; *command != NULL; command++)
        if (strcmp((*command)->name, name) == 0)
            return *command;
    return NULL;
}

static int print(dl_buf *text)
{
    if (dl_write_all(STDOUT_FILENO, dl_text(text)))
        return DL_EXIT_DONE;
    dl_say("cannot write standard output: %s", strerror(errno));
    return DL_EXIT_ERROR;
}

static int run(dl_arena *arena, const dl_command *command, int argc, char **argv)
{
    dl_args args = {arena};
    dl_error err;
    if (!dl_parse_args(&args, command, argc, argv, &err))
        return dl_complain(&err);
    if (!dl_args_has(&args, "help"))
        return command->run(&args);
    dl_buf help = {arena};
    dl_add_command_help(&help, command);
    return print(&help);
}

/* A first word that is neither a command nor a file may be a slip for a command. */
static const char *intended_command(const char *word)
{
    const char *names[DL_COUNT(commands)] = {0};
    for (size_t i = 0; commands[i] != NULL; i++)
        names[i] = commands[i]->name;
    return word[0] != '-' && access(word, F_OK) != 0 ? dl_nearest(dl_cstr(word), names) : NULL;
}

static int dispatch(dl_arena *arena, int argc, char **argv)
{
    const char *first = argc > 1 ? argv[1] : isatty(STDIN_FILENO) ? "--help" : "-";
    const char *second = argc > 2 ? argv[2] : "";
    bool help = strcmp(first, "--help") == 0 || strcmp(first, "help") == 0;
    const dl_command *command = command_named(help ? second : first);
    dl_buf out = {arena};
    dl_error err;
    if (command != NULL && !help)
        return run(arena, command, argc - 1, argv + 1);
    if (command != NULL) {
        dl_add_command_help(&out, command);
    } else if (help || (strcmp(first, "-h") == 0 && argc == 2)) {
        dl_add_overview(&out, commands);
    } else if (strcmp(first, "--version") == 0) {
        dl_add_cstr(&out, "deadlens " DL_VERSION "\n");
    } else if (strcmp(first, "--completion") == 0) {
        if (!dl_add_completion(&out, second, commands)) {
            dl_fail(&err, "--completion needs a shell: bash, zsh or fish");
            return dl_complain(&err);
        }
    } else if (intended_command(first) != NULL) {
        dl_fail(&err, "'%s' is neither a command nor a file", first);
        dl_hint(&err, "did you mean deadlens %s?", intended_command(first));
        return dl_complain(&err);
    } else {
        return run(arena, &dl_show_command, argc, argv);
    }
    return print(&out);
}

int main(int argc, char **argv)
{
    dl_arena arena = {0};
    int status = dispatch(&arena, argc, argv);
    dl_arena_free(&arena);
    dl_regex_release();
    return status;
}
