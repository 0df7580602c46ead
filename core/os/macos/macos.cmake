include(${CMAKE_CURRENT_LIST_DIR}/../posix/posix.cmake)
add_core_sources(os/macos/*.c platform/cgl/*.c)
declare_system_functions("_DARWIN_C_SOURCE;st_ctim=st_ctimespec" os/posix/*.c os/macos/*.c
                         platform/cgl/*.c)

# Homebrew has no meshoptimizer. Built by hand it is a static library, which needs C++'s runtime.
target_link_libraries(core PRIVATE c++)

# Gives core a library's headers without linking it, and its path as LEPIDA_<name>_FILE. That is
# its install name if possible, which Homebrew keeps valid across upgrades.
find_program(OTOOL_PROGRAM NAMES otool llvm-otool REQUIRED)
function(load_on_first_use name package)
  pkg_check_modules(${name} REQUIRED ${package})
  list(GET ${name}_LINK_LIBRARIES 0 library)
  if(NOT library MATCHES "\\.dylib$")
    message(FATAL_ERROR "${package} must be a shared library, and not macOS's own, but it is "
                        "${library}. See docs/guide/macos.md.")
  endif()
  execute_process(COMMAND ${OTOOL_PROGRAM} -D ${library} OUTPUT_VARIABLE names)
  if(names MATCHES "\n(/[^\n]+\\.dylib)\n")
    set(library ${CMAKE_MATCH_1})
  endif()
  target_compile_definitions(core PRIVATE LEPIDA_${name}_FILE="${library}")
  target_include_directories(core SYSTEM PRIVATE ${${name}_INCLUDE_DIRS})
endfunction()
load_on_first_use(GLFW glfw3)
load_on_first_use(LIBEDIT libedit)

# Lua's functions come from the host. Nothing need stop the module from being unloaded, since
# platform/cgl never closes the GL framework.
set(module_link_options LINKER:-undefined,dynamic_lookup)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(system_targets ${CMAKE_CURRENT_LIST_DIR}/install_name.cmake)
