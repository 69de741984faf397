/* A subcommand and its option table, which drives parsing, help, the manual and completion. */
#pragma once

#include "reports/base/failure.h"
#include "reports/base/text.h"

#include <stdint.h>

enum exit_code {
    EXIT_DONE = 0,
    EXIT_GATE_FAILED = 1,
    EXIT_BAD_INPUT = 2,
    EXIT_NOT_MEASURED = 3,
    EXIT_UNDECIDED = 4,
    EXIT_BY_SIGNAL = 128, /* plus the signal, which main raises again */
};

struct command_option {
    const char *name;
    char letter;
    const char *value;          /* its placeholder in the help; NULL for a flag or for choices */
    const char *const *choices; /* NULL-terminated; the first is the default */
    bool required;
    const char *help;
};

struct arguments {
    const struct command *command;
    const char *const *operands;
    size_t operand_count;
    struct given_option *given;
    size_t given_count;
};

struct command {
    const char *name;
    const char *operands; /* as the usage line shows them */
    size_t min_operands, max_operands;
    const char *summary;
    const struct command_option *options; /* ends with a NULL name */
    /* Returns an exit code. main prints the failure, if there is one, and frees the pool. */
    int (*run)(const struct arguments *arguments, struct pool *pool, struct failure *failure);
};

#define ANY_NUMBER SIZE_MAX

/* Every subcommand, in the order of the help; NULL ends it. */
extern const struct command *const commands[];

/* argv[0] is the subcommand's name. Every command takes --help, which waives the other checks. */
bool arguments_parse(const struct command *command, int argc, char **argv, struct pool *pool,
                     struct arguments *arguments, struct failure *failure);

bool arguments_has(const struct arguments *arguments, const char *option);
/* The last value given, or NULL. */
const char *arguments_value(const struct arguments *arguments, const char *option);
/* The value given at the option's `index`th use, or NULL past the last. */
const char *arguments_nth(const struct arguments *arguments, const char *option, size_t index);
/* Every value given, in order. */
struct text_list arguments_values(const struct arguments *arguments, const char *option,
                                  struct pool *pool);
/* The index of the chosen word in the option's choices. */
unsigned arguments_choice(const struct arguments *arguments, const char *option);
