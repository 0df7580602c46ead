cmake_minimum_required(VERSION 3.25)
project(Lepida VERSION 0.1.0 LANGUAGES C)

option(LEPIDA_WERROR "Treat warnings as errors" OFF)
option(LEPIDA_TESTS "Build the tests" OFF)
set(LEPIDA_SANITIZE "" CACHE STRING "Sanitizers, as -fsanitize takes them")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(LEPIDA_SANITIZE)
  add_compile_options(-O1 -g1 -fno-omit-frame-pointer -fsanitize=${LEPIDA_SANITIZE}
                      -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${LEPIDA_SANITIZE})
endif()

include(scripts/packaging/find_programs.cmake)
find_package(meshoptimizer CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(LINKED REQUIRED IMPORTED_TARGET spng libturbojpeg jansson zlib)
find_path(STB_DIRECTORY stb_image.h PATH_SUFFIXES stb REQUIRED) # header only
pkg_check_modules(CGLM REQUIRED cglm) # headers only
pkg_search_module(LUA REQUIRED lua5.4 lua54 lua-5.4 lua) # headers only: the host has Lua itself
if(NOT LUA_VERSION MATCHES "^5\\.4")
  message(FATAL_ERROR "Lepida needs the headers of Lua 5.4, but pkg-config has ${LUA_VERSION}")
endif()

set(generated ${CMAKE_BINARY_DIR}/generated)

# The GL loader has only 4.1, ES 3.0 and the extensions that core checks for, so a newer call fails
# to compile instead of failing on a user's driver. --reproducible stops glad from downloading.
string(JOIN , extensions GL_ARB_compute_shader GL_ARB_shader_storage_buffer_object
       GL_ARB_shader_image_load_store GL_ARB_clear_buffer_object GL_ARB_clip_control
       GL_EXT_clip_control)
add_custom_command(
  OUTPUT ${generated}/src/gl.c ${generated}/include/glad/gl.h
  COMMAND ${GLAD_PROGRAM} --quiet --reproducible --merge --api gl:core=4.1,gles2=3.0
          --extensions=${extensions} --out-path ${generated} c
  VERBATIM)
add_library(glad STATIC ${generated}/src/gl.c)
target_include_directories(glad SYSTEM PUBLIC ${generated}/include)

# Writes embedded_NAME.c, with the files that match the pattern.
function(embed name pattern)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_SOURCE_DIR} ${pattern})
  add_custom_command(
    OUTPUT ${generated}/embedded_${name}.c
    COMMAND ${LUA_PROGRAM} scripts/tools/embed.lua ${generated}/embedded_${name}.c
            lepida_embedded_${name} ${files}
    DEPENDS scripts/tools/embed.lua ${files}
    WORKING_DIRECTORY ${CMAKE_SOURCE_DIR}
    VERBATIM)
endfunction()
embed(shaders shaders/*.glsl)
embed(scripts scripts/lepida/*.lua)

# Results must be bit-identical on every CPU, so the compiler may not fuse or reorder arithmetic.
add_library(settings INTERFACE)
target_compile_options(settings INTERFACE
  -ffp-contract=off -fno-math-errno -fno-trapping-math
  -Wall -Wextra -Wshadow -Wvla -Wno-missing-field-initializers
  $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes>
  $<$<BOOL:${LEPIDA_WERROR}>:-Werror>)
# cglm's SIMD code rounds differently from its plain code, and has no switch but these macros.
# The compiler still vectorises without them.
foreach(macro __SSE__ __SSE2__ __SSE3__ __SSE4_1__ __SSE4_2__ __AVX__ __ARM_NEON __ARM_NEON__
              __ARM_NEON_FP __wasm_simd128__)
  target_compile_options(settings INTERFACE $<$<COMPILE_LANGUAGE:C>:-U${macro}>)
endforeach()
target_compile_definitions(settings INTERFACE CGLM_ALL_UNALIGNED
  LEPIDA_FBX_HELPER="lepida-fbx" LEPIDA_DRACO_HELPER="lepida-draco"
  LEPIDA_EXR_HELPER="lepida-exr")
target_include_directories(settings INTERFACE core .)
target_include_directories(settings SYSTEM INTERFACE ${CGLM_INCLUDE_DIRS} ${STB_DIRECTORY})
target_link_libraries(settings INTERFACE glad PkgConfig::LINKED meshoptimizer::meshoptimizer m)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS core/*.c)
file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS core/*_kernels.c)
list(FILTER core_sources EXCLUDE REGEX "(_kernels|/helper[^/]*)\\.c$")
list(FILTER core_sources EXCLUDE REGEX "/core/(c_api|(os|platform)/[^/]+)/")
set_property(SOURCE core/scene/save/release.c PROPERTY COMPILE_DEFINITIONS
             LEPIDA_VERSION="${PROJECT_VERSION}")
add_library(core STATIC ${core_sources} ${generated}/embedded_shaders.c
            ${generated}/embedded_scripts.c)
target_link_libraries(core PUBLIC settings)

# Takes patterns within core/.
function(add_core_sources)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/core/)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  target_sources(core PRIVATE ${sources})
endfunction()

# Each system's file adds its folders of core/os and core/platform, and links their libraries.
# It may also set these.
set(has_helpers ON)          # the programs that read FBX, Draco and OpenEXR
set(has_modules ON)          # the Lua modules, the C library, the command and their installation
set(module_link_options "")  # for the Lua modules
set(library_link_options "") # for the C library
set(system_targets "")       # a file to include once the other targets exist
set(simd_levels scalar baseline avx2)
if(EMSCRIPTEN)
  include(core/os/web/web.cmake)
elseif(WIN32)
  include(core/os/win32/win32.cmake)
elseif(APPLE)
  include(core/os/macos/macos.cmake)
else()
  include(core/os/linux/linux.cmake)
endif()

# Compile the kernels once for each SIMD level: see core/base/simd.h.
set(scalar_flags -fno-tree-vectorize -fno-tree-slp-vectorize)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  set(avx2_flags -mavx2)
endif()
foreach(level ${simd_levels})
  add_library(kernels_${level} OBJECT ${kernel_sources})
  target_compile_definitions(kernels_${level} PRIVATE LEPIDA_SIMD_LEVEL=${level})
  target_compile_options(kernels_${level} PRIVATE ${${level}_flags})
  target_link_libraries(kernels_${level} PRIVATE settings)
  target_sources(core PRIVATE $<TARGET_OBJECTS:kernels_${level}>)
  if(level STREQUAL scalar) # the same code as the baseline's, so clang-tidy need not read it again
    set_target_properties(kernels_${level} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  endif()
endforeach()

file(GLOB_RECURSE binding_sources CONFIGURE_DEPENDS lua_bindings/*.c)
add_library(bindings OBJECT ${binding_sources})
target_compile_definitions(bindings PRIVATE LEPIDA_VERSION="${PROJECT_VERSION}")
target_include_directories(bindings PRIVATE lua_bindings)
target_include_directories(bindings SYSTEM PUBLIC ${LUA_INCLUDE_DIRS})
target_link_libraries(bindings PUBLIC core)
target_link_options(bindings INTERFACE ${module_link_options})

if(NOT has_modules)
  include(${system_targets})
  return()
endif()

add_library(module MODULE)
set_target_properties(module PROPERTIES PREFIX "" OUTPUT_NAME lepida)
target_link_libraries(module PRIVATE bindings)

if(has_helpers)
  include(core/formats/helpers.cmake)
endif()

if(LEPIDA_SANITIZE AND LEPIDA_TESTS)
  include(tests/sanitized_lua.cmake)
endif()

# The `lepida` command, for use in the build folder.
set(MODULE_DIRECTORY ${CMAKE_BINARY_DIR})
set(DATA_DIRECTORY ${CMAKE_SOURCE_DIR}/scripts)
configure_file(scripts/packaging/lepida.in ${CMAKE_BINARY_DIR}/lepida @ONLY)

include(lua_bindings/luajit.cmake)
if(NOT LEPIDA_ROCK)
  include(core/c_api/library.cmake)
endif()
if(NOT is_luajit_rock)
  include(scripts/packaging/install.cmake)
endif()

if(system_targets)
  include(${system_targets})
endif()

if(LEPIDA_TESTS OR LEPIDA_SANITIZE MATCHES fuzzer)
  add_subdirectory(tests/fuzz)
  # The binaries in these folders link core too, so they need the helpers beside them.
  foreach(folder tests tests/alloc_failure tests/fuzz)
    set(folder ${CMAKE_BINARY_DIR}/${folder})
    file(MAKE_DIRECTORY ${folder})
    foreach(helper ${helpers})
      file(CREATE_LINK ${CMAKE_BINARY_DIR}/${helper} ${folder}/${helper} SYMBOLIC)
    endforeach()
  endforeach()
endif()
if(LEPIDA_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
