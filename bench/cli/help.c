#include "bench/cli/help.h"

#include "reports/base/text.h"

void help_print_overview(FILE *out)
{
    fputs("memstrata measures a GPU's memory hierarchy.\n\n"
          "usage: memstrata COMMAND [options]\n\n",
          out);
    for (const struct command *const *command = commands; *command; command++)
        fprintf(out, "  %-9s %s\n", (*command)->name, (*command)->summary);
    fputs("\n'memstrata COMMAND --help' lists a command's options; --version names this build.\n",
          out);
}

const char *help_option_value(const struct command_option *option, struct pool *pool)
{
    if (!option->choices)
        return option->value ? option->value : "";
    return text_join(option->choices, pool, "|");
}

const char *help_option_usage(const struct command_option *option, struct pool *pool)
{
    const char *value = help_option_value(option, pool);
    return pool_printf(pool, "%s--%s%s%s",
                       option->letter ? pool_printf(pool, "-%c, ", option->letter) : "",
                       option->name, *value ? " " : "", value);
}

const char *help_option_text(const struct command_option *option, struct pool *pool)
{
    return pool_printf(pool, "%s%s", option->help, option->required ? " (required)" : "");
}

void help_print_command(FILE *out, const struct command *command, struct pool *pool)
{
    fprintf(out, "usage: memstrata %s %s%s[options]\n\n%s\n\n", command->name, command->operands,
            *command->operands ? " " : "", command->summary);
    for (const struct command_option *option = command->options; option->name; option++)
        fprintf(out, "  %s\n        %s\n", help_option_usage(option, pool),
                help_option_text(option, pool));
    fputs("  -h, --help\n        print this help\n", out);
}
