# A browser. Emscripten's C library has the POSIX calls for a clock and for files, which it keeps in
# memory.
set(from_posix clock filesystem pages path stream)
list(TRANSFORM from_posix REPLACE ".+" "os/posix/\\0.c")
add_core_sources(os/web/*.c ${from_posix} platform/webgl/*.c platform/none/line_editor.c)
list(TRANSFORM from_posix PREPEND core/)
set_source_files_properties(${from_posix} PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE)

# Nothing is loaded dynamically.
set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
set_target_properties(core glad PROPERTIES POSITION_INDEPENDENT_CODE OFF)
# For LEPIDA_IVDEP.
target_compile_options(settings INTERFACE "SHELL:-mllvm -hints-allow-reordering=false"
                       -Wno-pass-failed)

set(simd_levels baseline)
set(has_helpers OFF)
set(has_modules OFF)
set(system_targets web/runtime/c/runtime.cmake)
