/* For clang-tidy alone: the cache operators that nvcc has and clang's headers lack. */
template <class Value> __device__ Value __ldca(const Value *address);
template <class Value> __device__ Value __ldlu(const Value *address);
template <class Value> __device__ void __stcg(Value *address, Value value);
template <class Value> __device__ void __stcs(Value *address, Value value);
