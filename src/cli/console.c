#include "cli/console.h"

#include "base/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

const dl_option dl_output_options[] = {
    {"output", 'o', "FILE", "write the result to FILE, not to standard output"},
    {"color", 0, "WHEN", "use colour; auto means on a terminal, unless NO_COLOR is set",
     (const char *const[]){"auto", "always", "never", NULL}, .value_optional = true},
    {0},
};

static bool wants_color(const dl_args *args, int fd)
{
    const char *when = dl_args_get(args, "color");
    if (dl_args_has(args, "color") && (when == NULL || strcmp(when, "auto") != 0))
        return when == NULL || strcmp(when, "always") == 0;
    return isatty(fd) && dl_cstr(getenv("NO_COLOR")).size == 0 &&
           !dl_equal(dl_cstr(getenv("TERM")), DL_S("dumb"));
}

static bool is_file(const struct stat *file, const char *path)
{
    struct stat other;
    int status = strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &other) : stat(path, &other);
    return status == 0 && other.st_dev == file->st_dev && other.st_ino == file->st_ino;
}

static bool is_also_read(const dl_args *args, const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return false;
    bool read = args->operands.count == 0 && is_file(&file, "-");
    DL_EACH (operand, args->operands)
        read = read || is_file(&file, *operand);
    DL_EACH (given, args->given)
        if (given->value != NULL && given->value != path &&
            dl_equal(dl_cstr(given->option->value), DL_S("FILE")))
            read = read || is_file(&file, given->value);
    return read;
}

bool dl_output_open(dl_output *output, const dl_args *args, dl_error *err)
{
    const char *path = dl_args_get(args, "output");
    *output = (dl_output){stdout, "standard output"};
    if (path != NULL && strcmp(path, "-") != 0) {
        if (is_also_read(args, path)) {
            dl_fail(err, "will not overwrite %s, which is also an input", path);
            return dl_hint(err, "give --output another name");
        }
        int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
        *output = (dl_output){fd >= 0 ? fdopen(fd, "w") : NULL, path};
        if (output->file == NULL)
            return dl_fail(err, "cannot write %s: %s", path, strerror(errno));
    }
    int fd = fileno(output->file);
    output->color = wants_color(args, fd);
    static char buffer[128 * 1024];
    if (!isatty(fd))
        setvbuf(output->file, buffer, _IOFBF, sizeof buffer);
    return true;
}

bool dl_output_write(dl_output *output, dl_str text)
{
    if (text.size > 0 && output->failure == 0 &&
        fwrite(text.data, 1, text.size, output->file) != text.size)
        output->failure = errno;
    return output->failure == 0;
}

bool dl_output_close(dl_output *output, dl_error *err)
{
    if ((output->file == stdout ? fflush : fclose)(output->file) != 0 && output->failure == 0)
        output->failure = errno;
    return output->failure == 0 ||
           dl_fail(err, "cannot write %s: %s", output->path, strerror(output->failure));
}

static void print_message(const char *label, dl_str text)
{
    dl_buf line = {0};
    dl_add_cstr(&line, label);
    dl_add_printable(&line, text);
    dl_add_char(&line, '\n');
    fwrite(line.data, 1, line.size, stderr);
    dl_buf_free(&line);
}

int dl_complain(const dl_error *err)
{
    print_message("deadlens: ", dl_cstr(err->message));
    if (err->hint[0] != '\0')
        print_message("  help: ", dl_cstr(err->hint));
    return DL_EXIT_ERROR;
}

void dl_say(const char *format, ...)
{
    dl_buf text = {0};
    va_list values;
    va_start(values, format);
    dl_add_vformat(&text, format, values);
    va_end(values);
    print_message("deadlens: ", dl_text(&text));
    dl_buf_free(&text);
}
