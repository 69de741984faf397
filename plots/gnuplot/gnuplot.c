#include "plots/gnuplot/gnuplot.h"

#include "reports/base/escape.h"
#include "reports/base/held_signals.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

struct file file_of_text(const char *name, const char *extension, const char *text,
                         struct pool *pool)
{
    return (struct file){pool_printf(pool, "%s.%s", name, extension), text, strlen(text)};
}

struct file folder_read(const char *folder, const char *name, struct pool *pool)
{
    struct file file = {.name = name};
    FILE *in = fopen(pool_printf(pool, "%s/%s", folder, name), "rb");
    struct stat status;
    if (in && fstat(fileno(in), &status) == 0) {
        char *data = pool_alloc(pool, (size_t)status.st_size + 1, 1);
        file.bytes = fread(data, 1, (size_t)status.st_size, in);
        file.data = data;
    }
    if (in)
        fclose(in);
    return file;
}

/* A private temporary folder. A signal that would end the program waits until it is removed. */
struct temp_dir {
    const char *path;
    struct held_signals signals;
    struct pool *pool;
};

/* Call temp_dir_remove afterwards, also if this fails. */
static bool temp_dir_create(struct temp_dir *dir, struct pool *pool, struct failure *failure)
{
    const char *parent = text_or(getenv("TMPDIR"), "/tmp");
    *dir = (struct temp_dir){.signals = signals_hold(), .pool = pool};
    dir->path = mkdtemp(pool_printf(pool, "%s/memstrata-XXXXXX", parent));
    return dir->path || FAIL(failure, "cannot create a folder in %s: %s; set TMPDIR to another",
                             parent, strerror(errno));
}

static bool temp_dir_put(const struct temp_dir *dir, struct file file, struct failure *failure)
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

static void temp_dir_remove(const struct temp_dir *dir)
{
    if (dir->path)
        nftw(dir->path, remove_entry, 2, FTW_DEPTH | FTW_PHYS);
    signals_release(&dir->signals);
}

/* One gnuplot process, started without a shell in a temporary folder. */
struct gnuplot_process {
    const struct temp_dir *dir;
    const char *name; /* it reads NAME.batch, and its messages go to NAME.log */
    pid_t id;         /* 0 if it did not start */
    int start_error;  /* the errno, if the program gnuplot could not be executed */
};

/* gnuplot selects the terminal in GNUTERM as it starts, and fails if it lacks that one. */
static char **environment_without_gnuterm(struct pool *pool)
{
    char **kept = NULL;
    size_t count = 0;
    for (char **entry = environ; *entry; entry++)
        if (strncmp(*entry, "GNUTERM=", strlen("GNUTERM=")) != 0)
            *POOL_APPEND(pool, kept, count) = *entry;
    *POOL_APPEND(pool, kept, count) = NULL;
    return kept;
}

static const char *log_name(struct gnuplot_process process)
{
    return pool_printf(process.dir->pool, "%s.log", process.name);
}

static struct gnuplot_process gnuplot_start(const struct temp_dir *dir, const char *name,
                                            const char *commands, struct failure *failure)
{
    struct pool *pool = dir->pool;
    struct gnuplot_process process = {.dir = dir, .name = name};
    struct file batch = file_of_text(name, "batch", commands, pool);
    if (!temp_dir_put(dir, batch, failure))
        return process;

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO,
                                     pool_printf(pool, "%s/%s", dir->path, log_name(process)),
                                     O_WRONLY | O_CREAT, 0600);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &dir->signals.mask_before);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    /* -d skips the user's own settings. gnuplot changes folder itself, since posix_spawn cannot
     * before glibc 2.29; within single quotes, only a quote needs doubling. */
    char *arguments[] = {pool_printf(pool, "gnuplot"),
                         pool_printf(pool, "-d"),
                         pool_printf(pool, "-e"),
                         pool_printf(pool, "cd '%s'", text_replace(pool, dir->path, "'", "''")),
                         pool_printf(pool, "%s", batch.name),
                         NULL};
    process.start_error = posix_spawnp(&process.id, arguments[0], &actions, &attributes, arguments,
                                       environment_without_gnuterm(pool));
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (process.start_error)
        process.id = 0;
    return process;
}

/* gnuplot's last message names the script, the line and the cause. */
static const char *last_message(struct gnuplot_process process)
{
    struct pool *pool = process.dir->pool;
    const char *log = folder_read(process.dir->path, log_name(process), pool).data;
    char *rest = pool_printf(pool, "%s", text_or(log, ""));
    const char *last = "it printed nothing";
    for (const char *line; (line = strsep(&rest, "\n"));)
        last = text_or(line + strspn(line, " \t"), last);
    return escape_terminal(pool, last);
}

/* Waits for its end, and says whether it succeeded. It is killed if the user interrupts. */
static bool gnuplot_finish(struct gnuplot_process process, struct failure *failure)
{
    if (!process.id)
        return process.start_error &&
               FAIL(failure, "cannot start gnuplot: %s", strerror(process.start_error));
    int status = 0;
    while (waitpid(process.id, &status, WNOHANG) == 0)
        if (!signals_await_child(&process.dir->signals)) {
            kill(process.id, SIGKILL);
            waitpid(process.id, NULL, 0);
            return FAIL(failure, "interrupted while gnuplot was drawing");
        }
    if (WIFSIGNALED(status))
        return FAIL(failure, "gnuplot failed: %s", strsignal(WTERMSIG(status)));
    return WEXITSTATUS(status) == 0 || FAIL(failure, "gnuplot failed with exit code %d: %s",
                                            WEXITSTATUS(status), last_message(process));
}

/* A process costs as much as a few figures, most of it to load fonts. */
enum { MAX_PROCESSES = 4, MIN_FIGURES_PER_PROCESS = 8 };

static const char *const terminals[] = {"svg", "pngcairo", "pdfcairo", "tikz"};

static const char *install_advice(enum format format)
{
    return format == FORMAT_TIKZ
               ? "install the package gnuplot-nox (Debian, Ubuntu) or gnuplot-latex (Fedora, RHEL)"
               : "install the package gnuplot-nox (Debian, Ubuntu) or gnuplot (Fedora, RHEL, "
                 "conda)";
}

static bool has_terminal(const struct temp_dir *dir, enum format format, struct failure *failure)
{
    /* gnuplot 6 only warns of a terminal that it lacks. */
    const char *commands =
        pool_printf(dir->pool, "set terminal %s\nif (GPVAL_TERM eq 'unknown') { exit status 1 }\n",
                    terminals[format]);
    struct gnuplot_process process = gnuplot_start(dir, "check", commands, failure);
    struct failure cause = {0};
    if (gnuplot_finish(process, &cause))
        return true;
    return process.start_error ? FAIL(failure, "%s; %s", cause.message, install_advice(format))
                               : FAIL(failure, "gnuplot has no working %s terminal; %s (%s)",
                                      terminals[format], install_advice(format), cause.message);
}

bool gnuplot_check(enum format format, struct failure *failure)
{
    struct pool pool = {0};
    struct temp_dir dir;
    bool works = temp_dir_create(&dir, &pool, failure) && has_terminal(&dir, format, failure);
    temp_dir_remove(&dir);
    pool_free(&pool);
    return works;
}

static bool read_output(const struct temp_dir *dir, const char *name, struct file *file,
                        struct failure *failure)
{
    *file = folder_read(dir->path, name, dir->pool);
    return file->bytes > 0 || FAIL(failure, "gnuplot failed: it did not write %s", name);
}

static bool draw_in(const struct temp_dir *dir, struct drawing *drawings, size_t count,
                    enum format format, struct failure *failure)
{
    struct pool *pool = dir->pool;
    size_t processes = smaller(1 + count / MIN_FIGURES_PER_PROCESS, MAX_PROCESSES);
    struct text_list batches[MAX_PROCESSES] = {0};
    for (size_t i = 0; i < count; i++) {
        const char *name = drawings[i].name;
        if (!temp_dir_put(dir, file_of_text(name, "gp", drawings[i].script, pool), failure) ||
            !temp_dir_put(dir, file_of_text(name, "dat", drawings[i].data, pool), failure))
            return false;
        text_list_add(&batches[i % processes], pool, "load '%s.gp'\n", name);
    }
    struct gnuplot_process running[MAX_PROCESSES];
    for (size_t i = 0; i < processes; i++)
        running[i] = gnuplot_start(dir, pool_printf(pool, "%zu", i),
                                   text_list_join(&batches[i], pool, "reset session\n"), failure);
    bool drawn = true;
    for (size_t i = 0; i < processes; i++)
        drawn &= gnuplot_finish(running[i], failure);
    for (size_t i = 0; drawn && i < count; i++) {
        const char *name = pool_printf(pool, "%s.%s", drawings[i].name, format_extensions[format]);
        drawn = read_output(dir, name, &drawings[i].picture, failure);
    }
    return drawn;
}

bool gnuplot_draw(struct drawing *drawings, size_t count, enum format format, struct pool *pool,
                  struct failure *failure)
{
    struct temp_dir dir;
    bool drawn = temp_dir_create(&dir, pool, failure) && has_terminal(&dir, format, failure) &&
                 draw_in(&dir, drawings, count, format, failure);
    temp_dir_remove(&dir);
    return drawn;
}

bool gnuplot_tikz_package(struct file files[TIKZ_PACKAGE_FILES], struct pool *pool,
                          struct failure *failure)
{
    struct temp_dir dir;
    bool made =
        temp_dir_create(&dir, pool, failure) &&
        gnuplot_finish(gnuplot_start(&dir, "style", "set terminal tikz createstyle\n", failure),
                       failure) &&
        read_output(&dir, "gnuplot-lua-tikz.sty", &files[0], failure) &&
        read_output(&dir, "gnuplot-lua-tikz-common.tex", &files[1], failure);
    temp_dir_remove(&dir);
    return made;
}
