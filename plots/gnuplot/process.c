#include "plots/gnuplot/process.h"

#include "reports/base/escape.h"
#include "reports/base/text.h"

#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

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

struct gnuplot_process gnuplot_start(const struct temp_dir *dir, const char *name,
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

bool gnuplot_finish(struct gnuplot_process process, struct failure *failure)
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
