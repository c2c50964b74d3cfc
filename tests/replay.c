/* Runs a fuzz target on each file named, in a build without libFuzzer. */
#include "base/file.h"

#include <stdio.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int main(int count, char **paths)
{
    enum { LARGEST_SEED = 1 << 24 };
    for (int i = 1; i < count; i++) {
        dl_buf seed = {0};
        dl_error err;
        bool read = dl_file_read(paths[i], LARGEST_SEED, &seed, &err);
        dl_str text = dl_text(&seed);
        if (read)
            LLVMFuzzerTestOneInput((const uint8_t *)text.data, text.size);
        dl_buf_free(&seed);
        if (!read) {
            fprintf(stderr, "%s\n", err.message);
            return 1;
        }
    }
    return count > 1 ? 0 : 1;
}
