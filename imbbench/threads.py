"""The environment that holds numeric libraries to one thread. It must be set before they load."""

ONE_THREAD = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    "NUMBA_NUM_THREADS": "1",
    # pyarrow's allocator otherwise starts a thread on import, and a process with threads cannot fork safely.
    "JE_ARROW_MALLOC_CONF": "background_thread:false",
}
