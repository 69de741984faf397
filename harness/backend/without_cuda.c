/* Stands in for harness/backend/cuda in a build without nvcc. No other GPU call follows this one.
 */
#include "harness/backend/gpu.h"

bool gpu_count(unsigned *count, struct failure *failure)
{
    *count = 0;
    return FAIL(failure, "this memstrata was built without CUDA, so it cannot measure: install the "
                         "CUDA toolkit (nvcc), and build again in a fresh folder");
}
