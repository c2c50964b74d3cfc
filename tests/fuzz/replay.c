/* Runs a fuzz target on each file in the folders named, in a build without libFuzzer. */
#include "base/file.h"

#include <ftw.h>
#include <stdio.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static int replay(const char *path, const struct stat *status, int kind)
{
    if (kind != FTW_F)
        return 0;
    dl_buf seed = {0};
    dl_error err;
    bool read = dl_file_read(path, (size_t)status->st_size, &seed, &err);
    if (read)
        LLVMFuzzerTestOneInput((const uint8_t *)dl_text(&seed).data, seed.size);
    else
        fprintf(stderr, "%s\n", err.message);
    dl_buf_free(&seed);
    return !read;
}

int main(int count, char **folders)
{
    enum { OPEN_FOLDERS = 8 };
    for (int i = 1; i < count; i++)
        if (ftw(folders[i], replay, OPEN_FOLDERS) != 0)
            return 1;
    return count > 1 ? 0 : 1;
}
