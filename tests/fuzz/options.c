/* Reads bytes as the lines of an option file. It follows no !include, so it opens no file. */
#include "server/option_file.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    dl_arena arena = {0};
    dl_settings settings = {0};
    dl_error err;
    dl_str text = {(const char *)data, size};
    for (size_t at = 0, end; at < size; at = end + 1) {
        end = dl_line_end(text, at);
        dl_option_line line = dl_parse_option_line(&arena, dl_slice(text, at, end));
        if (line.name.size + line.value.size > end - at)
            abort();
        if (line.kind == DL_LINE_OPTION)
            dl_settings_set(&arena, &settings, line.name, line.value, &err);
    }
    dl_tls_mode mode = dl_settings_tls(&settings);
    if (mode < DL_TLS_DISABLED || mode > DL_TLS_VERIFY_IDENTITY ||
        dl_settings_address(&arena, &settings).size == 0)
        abort();
    dl_arena_free(&arena);
    return 0;
}
