# What Linux and macOS share.
find_package(Threads REQUIRED)
add_core_sources(os/posix/*.c platform/glfw/*.c platform/line_editor/libedit.c
                 platform/line_editor/ctrl_c.c)
target_link_libraries(core PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

# Gives the sources that match the patterns the macros that make system headers declare more than
# ISO C. No other source has them.
function(declare_system_functions macros)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/core/)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  set_source_files_properties(${sources} PROPERTIES COMPILE_DEFINITIONS "${macros}")
endfunction()
