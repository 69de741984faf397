#include "plots/gnuplot/temp_dir.h"

#include "reports/base/text.h"

#include <errno.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>

bool temp_dir_create(struct temp_dir *dir, struct pool *pool, struct failure *failure)
{
    const char *parent = text_or(getenv("TMPDIR"), "/tmp");
    *dir = (struct temp_dir){.signals = signals_hold(), .pool = pool};
    dir->path = mkdtemp(pool_printf(pool, "%s/memstrata-XXXXXX", parent));
    return dir->path || FAIL(failure, "cannot create a folder in %s: %s; set TMPDIR to another",
                             parent, strerror(errno));
}

bool temp_dir_put(const struct temp_dir *dir, struct file file, struct failure *failure)
{
    FILE *out = fopen(pool_printf(dir->pool, "%s/%s", dir->path, file.name), "wb");
    bool written = out && fwrite(file.data, 1, file.bytes, out) == file.bytes;
    return (out && fclose(out) == 0 && written) ||
           FAIL(failure, "cannot write to %s: %s", dir->path, strerror(errno));
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

void temp_dir_remove(const struct temp_dir *dir)
{
    if (dir->path)
        nftw(dir->path, remove_entry, 2, FTW_DEPTH | FTW_PHYS);
    signals_release(&dir->signals);
}
