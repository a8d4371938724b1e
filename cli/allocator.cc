// The settings of jemalloc, the binary's allocator. The variable MALLOC_CONF overrides them.

// NOLINTNEXTLINE(readability-identifier-naming): jemalloc looks for this name.
const char* malloc_conf =
    // One arena for each core, so that what parsing frees serves the threads that build the graph.
    "narenas_ratio:1,"
    // A server has hundreds of threads, and most are idle.
    "tcache_max:4096,tcache_nslots_small_max:32,"
    // Freed pages go back to the system even if nothing else happens.
    "background_thread:true,max_background_threads:1,dirty_decay_ms:200,muzzy_decay_ms:0,"
    "thp:never";
