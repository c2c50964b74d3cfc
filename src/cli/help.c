#include "cli/help.h"

#include "cli/args.h"

enum { WIDTH = 80, OPTION_COLUMN = 30, COMMAND_COLUMN = 11 };

static size_t column(dl_buf *out)
{
    return out->size - dl_line_start(dl_text(out), out->size);
}

/* Continues the line at `indent`, and wraps to it. */
static void add_wrapped(dl_buf *out, const char *text, size_t indent)
{
    if (indent > 0 && column(out) + 2 > indent)
        dl_add_char(out, '\n');
    while (*text != '\0') {
        size_t word = strcspn(text, " ");
        if (column(out) > indent && column(out) + 1 + word > WIDTH)
            dl_add_char(out, '\n');
        dl_add_repeat(out, ' ', column(out) <= indent ? indent - column(out) : 1);
        dl_add(out, (dl_str){text, word});
        text += word + strspn(text + word, " ");
    }
    dl_add_char(out, '\n');
}

void dl_add_overview(dl_buf *out, const dl_command *const *commands)
{
    dl_add_cstr(out,
                "deadlens explains InnoDB deadlocks: who blocked whom, why, and what to change.\n\n"
                "Usage: deadlens COMMAND [OPTION...]\n"
                "       deadlens FILE...    (the same as deadlens show FILE...)\n\n"
                "Commands:\n");
    for (; *commands != NULL; commands++) {
        dl_add_format(out, "  %s", (*commands)->name);
        add_wrapped(out, (*commands)->summary, COMMAND_COLUMN);
    }
    dl_add_cstr(out, "\nOptions:\n"
                     "  --help              show this help; after a command, that command's\n"
                     "  --version           show the version\n"
                     "  --completion SHELL  print the completions for bash, zsh or fish\n\n"
                     "Exit status: 0 done, 1 check found a violation, 2 an error.\n");
}

static void add_option(dl_buf *out, const dl_option *option)
{
    dl_add_format(out, option->letter ? "  -%c, " : "     %c",
                  option->letter ? option->letter : ' ');
    dl_add_format(out, "--%s", option->name);
    if (option->value != NULL)
        dl_add_format(out, option->value_optional ? "[=%s]" : " %s", option->value);
    dl_buf help = {out->arena};
    dl_add_cstr(&help, option->help);
    for (const char *const *choice = option->choices; choice && *choice; choice++)
        dl_add_format(&help, "%s%s%s", choice == option->choices ? " (" : ", ", *choice,
                      choice[1] ? "" : ")");
    add_wrapped(out, dl_text(&help).data, OPTION_COLUMN);
}

void dl_add_command_help(dl_buf *out, const dl_command *command)
{
    dl_add_format(out, "Usage: deadlens %s [OPTION...]%s%s\n\n", command->name,
                  command->operands ? " " : "", command->operands ? command->operands : "");
    add_wrapped(out, command->summary, 0);
    dl_add_cstr(out, "\nOptions:\n");
    dl_options options = dl_command_options(out->arena, command);
    DL_EACH (option, options)
        add_option(out, *option);
}
