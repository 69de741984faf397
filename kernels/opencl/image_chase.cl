/* The chase of chase.cl, through an image. */
#define IMAGE
#include "kernels/opencl/chase.cl"
