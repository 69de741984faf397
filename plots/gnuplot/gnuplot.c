#include "plots/gnuplot/gnuplot.h"

#include "reports/base/escape.h"
#include "reports/base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* A process costs as much as a few figures, most of it to load fonts. */
enum { MAX_PROCESSES = 4, MIN_FIGURES_PER_PROCESS = 8 };

static const char *const terminals[] = {"svg", "pngcairo", "pdfcairo", "tikz"};

struct workshop {
    const char *folder;
    struct pool *pool;
    struct failure *failure;
};

struct process {
    pid_t id; /* 0 if it did not start */
    const char *log;
};

static bool workshop_open(struct workshop *shop, struct pool *pool, struct failure *failure)
{
    const char *parent = text_or(getenv("TMPDIR"), "/tmp");
    *shop =
        (struct workshop){mkdtemp(pool_printf(pool, "%s/memstrata-XXXXXX", parent)), pool, failure};
    return shop->folder || FAIL(failure, "cannot create a folder in %s: %s; set TMPDIR to another",
                                parent, strerror(errno));
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static void workshop_close(const struct workshop *shop)
{
    if (shop->folder)
        nftw(shop->folder, remove_entry, 2, FTW_DEPTH | FTW_PHYS);
}

static const char *install_advice(enum format format)
{
    return format == FORMAT_TIKZ
               ? "install the package gnuplot-nox (Debian, Ubuntu) or gnuplot-latex (Fedora, RHEL)"
               : "install the package gnuplot-nox (Debian, Ubuntu) or gnuplot (Fedora, RHEL, "
                 "conda)";
}

/* -d skips the user's own settings. */
static struct process start(const struct workshop *shop, const char *commands, const char *name,
                            enum format format)
{
    struct pool *pool = shop->pool;
    struct process process = {.log = pool_printf(pool, "%s.log", name)};
    char *arguments[] = {pool_printf(pool, "gnuplot"), pool_printf(pool, "-d"),
                         pool_printf(pool, "%s.batch", name), NULL};
    if (!output_write(pool_printf(pool, "%s/%s", shop->folder, arguments[2]), commands,
                      strlen(commands), shop->failure))
        return process;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addchdir_np(&actions, shop->folder);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, process.log, O_WRONLY | O_CREAT,
                                     0600);
    int error = posix_spawnp(&process.id, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error) {
        process.id = 0;
        failure_set(shop->failure, "cannot start gnuplot: %s; %s", strerror(error),
                    install_advice(format));
    }
    return process;
}

/* gnuplot's last line of output names the script, the line and the cause. */
static const char *last_words(const struct workshop *shop, struct process process)
{
    const char *log = folder_read(shop->folder, process.log, shop->pool).data;
    char *rest = pool_printf(shop->pool, "%s", text_or(log, ""));
    const char *last = "it printed nothing";
    for (const char *line; (line = strsep(&rest, "\n"));)
        last = text_or(line + strspn(line, " \t"), last);
    return escape_terminal(shop->pool, last);
}

static bool finish(const struct workshop *shop, struct process process)
{
    int status = 0;
    if (!process.id)
        return false;
    while (waitpid(process.id, &status, 0) < 0 && errno == EINTR)
        continue;
    if (WIFSIGNALED(status))
        return FAIL(shop->failure, "gnuplot failed: %s", strsignal(WTERMSIG(status)));
    if (WEXITSTATUS(status) == 0)
        return true;
    return FAIL(shop->failure, "gnuplot failed with exit code %d: %s", WEXITSTATUS(status),
                last_words(shop, process));
}

static bool has_terminal(const struct workshop *shop, enum format format)
{
    /* gnuplot 6 only warns of a terminal that it lacks. */
    const char *commands =
        pool_printf(shop->pool, "set terminal %s\nif (GPVAL_TERM eq 'unknown') { exit status 1 }\n",
                    terminals[format]);
    struct process process = start(shop, commands, "check", format);
    struct failure cause = {0};
    if (!process.id)
        return false;
    return finish(&(struct workshop){shop->folder, shop->pool, &cause}, process) ||
           FAIL(shop->failure, "gnuplot has no working %s terminal; %s (%s)", terminals[format],
                install_advice(format), cause.message);
}

bool gnuplot_check(enum format format, struct failure *failure)
{
    struct pool pool = {0};
    struct workshop shop;
    bool works = workshop_open(&shop, &pool, failure) && has_terminal(&shop, format);
    workshop_close(&shop);
    pool_free(&pool);
    return works;
}

static struct file text_file(const struct drawing *drawing, const char *extension, const char *text,
                             struct pool *pool)
{
    return (struct file){pool_printf(pool, "%s.%s", drawing->name, extension), text, strlen(text)};
}

static bool put(const struct workshop *shop, struct file file)
{
    FILE *out = fopen(pool_printf(shop->pool, "%s/%s", shop->folder, file.name), "wb");
    bool written = out && fwrite(file.data, 1, file.bytes, out) == file.bytes;
    return (out && fclose(out) == 0 && written) ||
           FAIL(shop->failure, "cannot write to %s: %s", shop->folder, strerror(errno));
}

static bool take(const struct workshop *shop, const char *name, struct file *file)
{
    *file = folder_read(shop->folder, name, shop->pool);
    return file->bytes > 0 || FAIL(shop->failure, "gnuplot failed: it did not write %s", name);
}

static bool draw_in(const struct workshop *shop, struct drawing *drawings, size_t count,
                    enum format format)
{
    struct pool *pool = shop->pool;
    size_t processes = 1 + count / MIN_FIGURES_PER_PROCESS;
    processes = processes < MAX_PROCESSES ? processes : MAX_PROCESSES;
    struct text_list batches[MAX_PROCESSES] = {0};
    for (size_t i = 0; i < count; i++) {
        if (!put(shop, text_file(&drawings[i], "gp", drawings[i].script, pool)) ||
            !put(shop, text_file(&drawings[i], "dat", drawings[i].data, pool)))
            return false;
        text_list_add(&batches[i % processes], pool, "load '%s.gp'\n", drawings[i].name);
    }
    struct process running[MAX_PROCESSES];
    for (size_t i = 0; i < processes; i++)
        running[i] = start(shop, text_list_join(&batches[i], pool, "reset session\n"),
                           pool_printf(pool, "%zu", i), format);
    bool drawn = true;
    for (size_t i = 0; i < processes; i++)
        drawn &= finish(shop, running[i]);
    for (size_t i = 0; drawn && i < count; i++)
        drawn = take(shop, pool_printf(pool, "%s.%s", drawings[i].name, format_extensions[format]),
                     &drawings[i].picture);
    return drawn;
}

bool gnuplot_draw(struct drawing *drawings, size_t count, enum format format, struct pool *pool,
                  struct failure *failure)
{
    struct workshop shop;
    bool drawn = workshop_open(&shop, pool, failure) && has_terminal(&shop, format) &&
                 draw_in(&shop, drawings, count, format);
    workshop_close(&shop);
    return drawn;
}

/* TeX Live lacks the package that gnuplot's TikZ needs. A copy that is there already stays. */
static bool add_tikz_package(const char *folder, struct file *files, size_t *count,
                             struct pool *pool, struct failure *failure)
{
    static const char *const names[] = {"gnuplot-lua-tikz.sty", "gnuplot-lua-tikz-common.tex"};
    struct workshop shop;
    bool made =
        workshop_open(&shop, pool, failure) &&
        finish(&shop, start(&shop, "set terminal tikz createstyle\n", "style", FORMAT_TIKZ));
    for (size_t i = 0; made && i < COUNT_OF(names); i++)
        if (folder_check(folder, names[i], &(struct failure){0}))
            made = take(&shop, names[i], &files[(*count)++]);
    workshop_close(&shop);
    return made;
}

bool gnuplot_publish(struct drawing *drawings, size_t count, enum format format, const char *folder,
                     struct pool *pool, struct failure *failure)
{
    if (!gnuplot_draw(drawings, count, format, pool, failure))
        return false;
    struct file *files = pool_alloc(pool, 3 * count + 2, sizeof *files);
    size_t file_count = 0;
    for (size_t i = 0; i < count; i++) {
        files[file_count++] = drawings[i].picture;
        files[file_count++] = text_file(&drawings[i], "gp", drawings[i].script, pool);
        files[file_count++] = text_file(&drawings[i], "dat", drawings[i].data, pool);
    }
    return (format != FORMAT_TIKZ || add_tikz_package(folder, files, &file_count, pool, failure)) &&
           folder_write(folder, files, file_count, failure);
}
