#include "harness/process/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CHUNK_BYTES = 1 << 16 };

bool child_start(struct child *child, void (*work)(void *context, FILE *channel), void *context,
                 struct failure *failure)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return FAIL(failure, "cannot create a pipe: %s", strerror(errno));
    fflush(NULL);
    pid_t parent = getpid();
    *child = (struct child){.pid = fork(), .pipe = ends[0]};
    if (child->pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        close(ends[0]);
        /* The parent may have died before that request. */
        if (getppid() == parent)
            work(context, fdopen(ends[1], "w"));
        exit(0);
    }
    if (child->pid < 0) {
        failure_set(failure, "cannot start a process: %s", strerror(errno));
        close(ends[0]);
    }
    close(ends[1]);
    return child->pid > 0;
}

static bool read_chunk(struct child *child, int wait_ms)
{
    if (child->ended || poll(&(struct pollfd){child->pipe, POLLIN, 0}, 1, wait_ms) <= 0)
        return false;
    char *larger = realloc(child->buffer, child->filled + CHUNK_BYTES);
    if (!larger)
        abort();
    child->buffer = larger;
    ssize_t bytes = read(child->pipe, child->buffer + child->filled, CHUNK_BYTES);
    child->ended = bytes <= 0;
    child->filled += child->ended ? 0 : (size_t)bytes;
    return !child->ended;
}

const char *child_read_line(struct child *child, int wait_ms)
{
    if (child->consumed) {
        child->filled -= child->consumed;
        memmove(child->buffer, child->buffer + child->consumed, child->filled);
        child->consumed = 0;
    }
    size_t searched = 0;
    do {
        char *end =
            child->filled ? memchr(child->buffer + searched, '\n', child->filled - searched) : NULL;
        if (end) {
            *end = '\0';
            child->consumed = (size_t)(end + 1 - child->buffer);
            return child->buffer;
        }
        searched = child->filled;
    } while (read_chunk(child, wait_ms));
    return NULL;
}

int child_finish(struct child *child)
{
    close(child->pipe);
    free(child->buffer);
    if (!child->ended)
        kill(child->pid, SIGKILL);
    /* A process that is stuck in the driver may never be reaped. */
    int status = 0;
    for (int waited_ms = 0; waited_ms < 3000 && waitpid(child->pid, &status, WNOHANG) == 0;
         waited_ms++)
        usleep(1000);
    return child->ended && WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}
