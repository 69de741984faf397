#include "plots/gnuplot/folder.h"

#include "reports/base/held_signals.h"
#include "reports/base/output.h"
#include "reports/result/write.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static const char LIST_NAME[] = ".memstrata-files.json";

struct folder {
    const char *path;
    json_t *list; /* maps the name of each file that memstrata wrote to its checksum */
    struct pool *pool;
    struct failure *failure;
    int lock; /* a descriptor of the folder, or -1 */
};

/* What is to be done to a folder. */
struct changes {
    struct file *files;
    size_t file_count;
    struct text_list outdated; /* the names of files to remove */
};

/* Until folder_close, other processes wait here, so that the list and the files agree. A folder
 * that does not exist yet, or whose file system has no locks, is opened without one. */
static struct folder folder_open(const char *path, struct pool *pool, struct failure *failure)
{
    int lock = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock >= 0)
        flock(lock, LOCK_EX);
    json_t *list =
        pool_keep(pool, json_load_file(pool_printf(pool, "%s/%s", path, LIST_NAME), 0, NULL));
    return (struct folder){path, json_is_object(list) ? list : pool_keep(pool, json_object()), pool,
                           failure, lock};
}

static void folder_close(const struct folder *folder)
{
    if (folder->lock >= 0)
        close(folder->lock);
}

static const char *path_of(const struct folder *folder, const char *name)
{
    return pool_printf(folder->pool, "%s/%s", folder->path, name);
}

/* FNV-1a, which is enough to notice an edit. */
static const char *checksum(struct file file, struct pool *pool)
{
    uint64_t hash = 0xCBF29CE484222325;
    for (size_t i = 0; i < file.bytes; i++)
        hash = (hash ^ (unsigned char)file.data[i]) * 0x100000001B3;
    return pool_printf(pool, "%016" PRIx64, hash);
}

/* Whether nothing of the user's is lost if `file` takes the place of the one of its name. */
static bool may_replace(const struct folder *folder, struct file file)
{
    struct pool *pool = folder->pool;
    const char *path = path_of(folder, file.name);
    struct stat status;
    if (lstat(path, &status) != 0)
        return true;
    const char *listed = NULL;
    if (S_ISREG(status.st_mode)) {
        const char *present = checksum(folder_read(folder->path, file.name, pool), pool);
        listed = fact_text(folder->list, file.name);
        if (strcmp(file.name, LIST_NAME) == 0 || (listed && strcmp(present, listed) == 0) ||
            (file.data && strcmp(present, checksum(file, pool)) == 0))
            return true;
    }
    return FAIL(folder->failure, "%s %s; move it, or choose another folder", path,
                listed ? "has been edited" : "was not written by memstrata");
}

/* Whether the folder, or else its nearest ancestor that exists, takes new files. */
static bool is_writable(const struct folder *folder)
{
    if (!*folder->path)
        return FAIL(folder->failure, "the folder's path is empty");
    char *nearest = pool_printf(folder->pool, "%s", folder->path);
    while (access(nearest, F_OK) != 0 && errno == ENOENT && strcmp(nearest, ".") != 0)
        nearest = dirname(nearest);
    return access(pool_printf(folder->pool, "%s/.", nearest), W_OK | X_OK) == 0 ||
           FAIL(folder->failure, "cannot write to the folder %s: %s", folder->path,
                strerror(errno));
}

bool folder_check(const char *folder, const char *name, struct failure *failure)
{
    struct pool pool = {0};
    struct folder opened = folder_open(folder, &pool, failure);
    bool writable = is_writable(&opened) && may_replace(&opened, (struct file){.name = name});
    folder_close(&opened);
    pool_free(&pool);
    return writable;
}

static bool write_listed(const struct folder *folder, struct file file)
{
    if (!output_write(path_of(folder, file.name), file.data, file.bytes, folder->failure))
        return false;
    json_object_set_new(folder->list, file.name, json_string(checksum(file, folder->pool)));
    return true;
}

static bool remove_listed(const struct folder *folder, const char *name)
{
    const char *path = path_of(folder, name);
    if (unlink(path) != 0)
        return FAIL(folder->failure, "cannot remove %s: %s", path, strerror(errno));
    json_object_del(folder->list, name);
    return true;
}

static bool apply(const struct folder *folder, const struct changes *changes)
{
    bool allowed = may_replace(folder, (struct file){.name = LIST_NAME});
    for (size_t i = 0; allowed && i < changes->file_count; i++)
        allowed = may_replace(folder, changes->files[i]) &&
                  output_check(path_of(folder, changes->files[i].name), folder->failure);
    if (!allowed)
        return false;

    /* An interrupt in between would leave new pictures beside old data. */
    struct held_signals held = signals_hold();
    bool done = true;
    for (size_t i = 0; done && i < changes->outdated.count; i++)
        done = remove_listed(folder, changes->outdated.items[i]);
    for (size_t i = 0; done && i < changes->file_count; i++)
        done = write_listed(folder, changes->files[i]);
    /* What was written before a failure is listed too, so that a second try may replace it. */
    const char *list = document_text(folder->pool, folder->list);
    done &= output_write(path_of(folder, LIST_NAME), list, strlen(list), folder->failure);
    signals_release(&held);
    return done;
}

bool folder_write(const char *folder, struct file file, struct failure *failure)
{
    if (!output_make_folder(folder, failure))
        return false;
    struct pool pool = {0};
    struct folder opened = folder_open(folder, &pool, failure);
    bool written = apply(&opened, &(struct changes){.files = &file, .file_count = 1});
    folder_close(&opened);
    pool_free(&pool);
    return written;
}

/* Finds the figure's pictures in other formats that show other data than `data`. False if one of
 * them is the user's, and so can neither go nor stay. */
static bool find_outdated(const struct folder *folder, const struct drawing *drawing,
                          struct file data, struct text_list *outdated)
{
    const char *listed = fact_text(folder->list, data.name);
    if (!listed || strcmp(listed, checksum(data, folder->pool)) == 0)
        return true;
    for (enum format format = 0; format_names[format]; format++) {
        const char *name =
            pool_printf(folder->pool, "%s.%s", drawing->name, format_extensions[format]);
        if (strcmp(name, drawing->picture.name) == 0 || access(path_of(folder, name), F_OK) != 0)
            continue;
        if (!may_replace(folder, (struct file){.name = name})) {
            failure_prefix(folder->failure, "a picture of the old data would stay beside the new");
            return false;
        }
        text_list_add(outdated, folder->pool, "%s", name);
    }
    return true;
}

static void add_file(struct changes *changes, struct file file, struct pool *pool)
{
    *POOL_APPEND(pool, changes->files, changes->file_count) = file;
}

/* A copy of the package that the user put there or edited stays as it is. */
static void add_tikz_package(const struct folder *folder, const struct file *package,
                             struct changes *changes)
{
    struct folder without_complaint = *folder;
    without_complaint.failure = &(struct failure){0};
    for (size_t i = 0; i < TIKZ_PACKAGE_FILES; i++)
        if (may_replace(&without_complaint, (struct file){.name = package[i].name}))
            add_file(changes, package[i], folder->pool);
}

static bool add_figure(const struct folder *folder, const struct drawing *drawing,
                       struct changes *changes)
{
    struct pool *pool = folder->pool;
    struct file data = file_of_text(drawing->name, "dat", drawing->data, pool);
    add_file(changes, drawing->picture, pool);
    add_file(changes, file_of_text(drawing->name, "gp", drawing->script, pool), pool);
    add_file(changes, data, pool);
    return find_outdated(folder, drawing, data, &changes->outdated);
}

bool folder_write_figures(const char *folder, struct drawing *drawings, size_t count,
                          enum format format, struct pool *pool, struct text_list *removed,
                          struct failure *failure)
{
    struct file package[TIKZ_PACKAGE_FILES];
    if (!gnuplot_draw(drawings, count, format, pool, failure) ||
        (format == FORMAT_TIKZ && !gnuplot_tikz_package(package, pool, failure)) ||
        !output_make_folder(folder, failure))
        return false;
    struct folder opened = folder_open(folder, pool, failure);
    struct changes changes = {0};
    bool done = true;
    for (size_t i = 0; done && i < count; i++)
        done = add_figure(&opened, &drawings[i], &changes);
    if (format == FORMAT_TIKZ)
        add_tikz_package(&opened, package, &changes);
    done = done && apply(&opened, &changes);
    folder_close(&opened);
    if (done)
        *removed = changes.outdated;
    return done;
}
