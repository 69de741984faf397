# Writes OUTPUT, the definition of `version`. It runs at every build, so the commit is never stale.
set(commit "unknown")
if(EXISTS "${SOURCE}/.git")
  execute_process(COMMAND git -C "${SOURCE}" describe --always --dirty --abbrev=12 --exclude=*
                  OUTPUT_VARIABLE described OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  if(described)
    set(commit "${described}")
  endif()
endif()
set(nvcc "0")
if(NVCC)
  set(nvcc "\"${NVCC}\"")
endif()
file(CONFIGURE OUTPUT "${OUTPUT}" CONTENT [[
#include "bench/cli/version.h"
const struct version version = {"@VERSION@", "@commit@", @nvcc@};
]])
