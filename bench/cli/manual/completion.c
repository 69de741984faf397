#include "bench/cli/help.h"
#include "bench/cli/manual/manual.h"
#include "bench/probes/registry.h"
#include "reports/base/text.h"

#include <string.h>

static const char opening[] =
    "# bash completion for memstrata, written from its option tables.\n"
    "_memstrata() {\n"
    "    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words=\n"
    "    # bash splits --option=value into three words.\n"
    "    if [[ $current == = ]]; then\n"
    "        current=\n"
    "    elif [[ $previous == = ]]; then\n"
    "        previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
    "    fi\n"
    "    case $COMP_CWORD:${COMP_WORDS[1]}:$previous:$current in\n";

/* With no words to offer, bash completes file names. */
static const char closing[] =
    "    esac\n"
    "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\")\n"
    "}\n"
    "complete -o default -F _memstrata memstrata\n";

static const char *probe_words(struct pool *pool)
{
    struct text_list words = {0};
    for (const struct probe *const *probe = registry_probes(pool); *probe; probe++)
        text_list_add(&words, pool, "%s", (*probe)->name);
    return text_list_join(&words, pool, " ");
}

static void write_command(FILE *out, const struct command *command, struct pool *pool)
{
    const char *name = command->name;
    struct text_list options = {0};
    for (const struct command_option *option = command->options; option->name; option++) {
        text_list_add(&options, pool, "--%s", option->name);
        if (!option->value && !option->choices)
            continue;
        fprintf(out, "    *:%s:--%s:*", name, option->name);
        if (option->letter)
            fprintf(out, " | *:%s:-%c:*", name, option->letter);
        const char *choices = option->choices ? help_option_value(option, pool) : "";
        fprintf(out, ") words='%s' ;;\n",
                strcmp(option->name, "probe") == 0 ? probe_words(pool)
                                                   : text_replace(pool, choices, "|", " "));
    }
    fprintf(out, "    *:%s:*:-*) words='%s --help' ;;\n", name,
            text_list_join(&options, pool, " "));
    if (strstr(command->operands, "PATTERN"))
        fprintf(out, "    *:%s:*) words='%s' ;;\n", name, probe_words(pool));
}

void manual_write_completion(FILE *out, struct pool *pool)
{
    fprintf(out, "%s    1:*) words='", opening);
    for (const struct command *const *command = commands; *command; command++)
        fprintf(out, "%s ", (*command)->name);
    fputs("--help --version' ;;\n", out);
    for (const struct command *const *command = commands; *command; command++)
        write_command(out, *command, pool);
    fputs(closing, out);
}
