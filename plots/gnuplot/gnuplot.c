#include "plots/gnuplot/gnuplot.h"

#include "plots/gnuplot/process.h"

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
