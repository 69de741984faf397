/* Runs a fuzz target once on each file named, so that any compiler can check the corpus. */
#include "plots/gnuplot/folder.h"
#include "tests/fuzz/fuzz.h"

int main(int argc, char **argv)
{
    REQUIRE(argc > 2);
    for (int i = 2; i < argc; i++) {
        struct pool pool = {0};
        struct file file = folder_read(argv[1], argv[i], &pool);
        REQUIRE(file.data);
        LLVMFuzzerTestOneInput((const uint8_t *)file.data, file.bytes);
        pool_free(&pool);
    }
    return 0;
}
