#include "bench/cli/command.h"
#include "reports/base/nearest.h"

#include <getopt.h>
#include <string.h>

struct given_option {
    const char *name, *value;
    unsigned choice;
};

/* getopt_long returns this plus the table index for an option with no letter. */
enum { FIRST_LONG_CODE = 256 };

struct getopt_tables {
    char *letters;
    struct option *options;
};

static int option_code(const struct command *command, size_t index)
{
    char letter = command->options[index].letter;
    return letter ? letter : FIRST_LONG_CODE + (int)index;
}

static struct getopt_tables getopt_tables(const struct command *command, struct pool *pool)
{
    size_t count = 0;
    while (command->options[count].name)
        count++;
    struct getopt_tables tables = {pool_printf(pool, ":h"),
                                   pool_alloc(pool, count + 2, sizeof(struct option))};
    for (size_t i = 0; i < count; i++) {
        const struct command_option *option = &command->options[i];
        bool takes_value = option->value || option->choices;
        tables.options[i] =
            (struct option){option->name, takes_value, NULL, option_code(command, i)};
        if (option->letter)
            tables.letters =
                pool_printf(pool, "%s%c%s", tables.letters, option->letter, takes_value ? ":" : "");
    }
    tables.options[count] = (struct option){"help", no_argument, NULL, 'h'};
    return tables;
}

static const struct command_option *find_option(const struct command *command, int code)
{
    for (size_t i = 0; command->options[i].name; i++)
        if (option_code(command, i) == code)
            return &command->options[i];
    return NULL;
}

static bool refuse_option(const struct command *command, int code, const char *typed,
                          struct failure *failure)
{
    const struct command_option *known = find_option(command, optopt);
    if (known)
        return FAIL(failure, "--%s %s", known->name,
                    code == ':' ? "needs a value" : "takes no value");
    if (optopt)
        return FAIL(failure, "unknown option -%c; see 'memstrata %s --help'", optopt,
                    command->name);
    struct nearest nearest = {.typed = typed + strspn(typed, "-")};
    for (const struct command_option *option = command->options; option->name; option++)
        nearest_offer(&nearest, option->name);
    nearest_offer(&nearest, "help");
    return FAIL(failure, "unknown option %s; did you mean --%s?", typed, nearest.name);
}

static bool choose(const struct command_option *option, struct given_option *given,
                   struct pool *pool, struct failure *failure)
{
    struct text_list valid = {0};
    struct nearest nearest = {.typed = given->value};
    for (given->choice = 0; option->choices[given->choice]; given->choice++) {
        if (strcmp(option->choices[given->choice], given->value) == 0)
            return true;
        nearest_offer(&nearest, option->choices[given->choice]);
        nearest_list_once(&valid, option->choices[given->choice], pool);
    }
    return FAIL(failure, "unknown --%s '%s'; %s", option->name, given->value,
                nearest_advice(&nearest, &valid, pool));
}

static bool check_complete(const struct arguments *arguments, struct failure *failure)
{
    const struct command *command = arguments->command;
    if (arguments->operand_count < command->min_operands)
        return FAIL(failure, "%s needs %s", command->name, command->operands);
    if (arguments->operand_count > command->max_operands)
        return FAIL(failure, "unexpected argument '%s'; see 'memstrata %s --help'",
                    arguments->operands[command->max_operands], command->name);
    for (const struct command_option *option = command->options; option->name; option++)
        if (option->required && !arguments_has(arguments, option->name))
            return FAIL(failure, "%s needs --%s", command->name, option->name);
    return true;
}

bool arguments_parse(const struct command *command, int argc, char **argv, struct pool *pool,
                     struct arguments *arguments, struct failure *failure)
{
    *arguments = (struct arguments){.command = command};
    struct getopt_tables tables = getopt_tables(command, pool);
    int code;
    while ((code = getopt_long(argc, argv, tables.letters, tables.options, NULL)) != -1) {
        struct given_option *given = POOL_APPEND(pool, arguments->given, arguments->given_count);
        if (code == 'h') {
            *given = (struct given_option){.name = "help", .value = ""};
            return true;
        }
        const struct command_option *option = find_option(command, code);
        if (!option)
            return refuse_option(command, code, argv[optind - 1], failure);
        *given = (struct given_option){.name = option->name, .value = optarg ? optarg : ""};
        if (option->choices && !choose(option, given, pool, failure))
            return false;
    }
    arguments->operands = (const char *const *)argv + optind;
    arguments->operand_count = (size_t)(argc - optind);
    return check_complete(arguments, failure);
}

static const struct given_option *last_given(const struct arguments *arguments, const char *option)
{
    for (size_t i = arguments->given_count; i-- > 0;)
        if (strcmp(arguments->given[i].name, option) == 0)
            return &arguments->given[i];
    return NULL;
}

bool arguments_has(const struct arguments *arguments, const char *option)
{
    return last_given(arguments, option) != NULL;
}

const char *arguments_value(const struct arguments *arguments, const char *option)
{
    const struct given_option *given = last_given(arguments, option);
    return given ? given->value : NULL;
}

const char *arguments_nth(const struct arguments *arguments, const char *option, size_t index)
{
    for (size_t i = 0; i < arguments->given_count; i++)
        if (strcmp(arguments->given[i].name, option) == 0 && index-- == 0)
            return arguments->given[i].value;
    return NULL;
}

unsigned arguments_choice(const struct arguments *arguments, const char *option)
{
    const struct given_option *given = last_given(arguments, option);
    return given ? given->choice : 0;
}

struct text_list arguments_values(const struct arguments *arguments, const char *option,
                                  struct pool *pool)
{
    struct text_list values = {0};
    for (const char *value; (value = arguments_nth(arguments, option, values.count));)
        text_list_add(&values, pool, "%s", value);
    return values;
}
