# Read by llama.cpp's own build, through CMAKE_PROJECT_llama.cpp_INCLUDE, to shorten it.

# Helpers for llama.cpp's programs, which Python never loads.
set(LLAMA_BUILD_COMMON OFF CACHE BOOL "" FORCE)

# The arithmetic is in ggml. Of the rest, only these files run for every token.
function(optimise_what_is_hot)
    get_target_property(folder llama SOURCE_DIR)
    file(GLOB hot "${folder}/llama-kv-cache.cpp" "${folder}/llama-sampler.cpp" "${folder}/llama-batch.cpp"
        "${folder}/llama-vocab.cpp" "${folder}/unicode.cpp")
    target_compile_options(llama PRIVATE -O0)
    set_source_files_properties(${hot} TARGET_DIRECTORY llama PROPERTIES COMPILE_OPTIONS -O2)
endfunction()

if (NOT MSVC)
    cmake_language(DEFER CALL optimise_what_is_hot)
endif()
