# The default of CMAKE_CUDA_ARCHITECTURES, from what `nvcc --list-gpu-code` prints and the host's CPU:
# native code for each major architecture from Volta on, and PTX of the newest for later cards.
function(default_cuda_architectures result gpu_code processor)
  # A Jetson runs no other minor version's native code, and only an Arm executable runs on one.
  set(jetsons "")
  if(processor STREQUAL "aarch64")
    set(jetsons 72 87 101) # Xavier, Orin, and Thor until CUDA 13 made it 110
  endif()

  string(REGEX MATCHALL "[0-9]+" supported "${gpu_code}")
  list(SORT supported COMPARE NATURAL)
  set(architectures "")
  set(last_major 6)
  foreach(architecture ${supported})
    math(EXPR major "${architecture} / 10")
    if(major GREATER last_major)
      list(APPEND architectures ${architecture}-real)
      set(last_major ${major})
      set(newest ${architecture})
    elseif(architecture IN_LIST jetsons)
      list(APPEND architectures ${architecture}-real)
    endif()
  endforeach()
  set(${result} ${architectures} ${newest}-virtual PARENT_SCOPE)
endfunction()
