# Cross-builds the libraries that Lepida links, from the sources that `fetch` unpacks, and installs
# them where Lepida's build finds them: see `build`. Their own build files are not used, because
# those spend longer on probing the compiler than on compiling.
cmake_minimum_required(VERSION 3.25)
project(LepidaLibraries LANGUAGES C CXX)

set(SOURCES "" CACHE PATH "The folder that `fetch` has filled")
set(SYSTEM_LIBRARIES "" CACHE FILEPATH "A file that adds a system's own libraries, or its own Lua")
set(generated ${CMAKE_BINARY_DIR}/generated)
add_compile_options(-w -ffp-contract=off -ffunction-sections -fdata-sections)

# Writes NAME.pc. `libraries` are linker flags.
function(install_package name version libraries)
  file(CONFIGURE OUTPUT ${generated}/${name}.pc CONTENT [[
Name: @name@
Description: @name@
Version: @version@
Cflags: -I@CMAKE_INSTALL_PREFIX@/include
Libs: -L@CMAKE_INSTALL_PREFIX@/lib @libraries@
]] @ONLY)
  install(FILES ${generated}/${name}.pc DESTINATION lib/pkgconfig)
endfunction()

# Builds and installs a static library. FILES and HEADERS are patterns within SOURCES/folder.
function(add_static name folder)
  cmake_parse_arguments(PARSE_ARGV 2 given "" EXCLUDE "FILES;HEADERS;DEFINE")
  list(TRANSFORM given_FILES PREPEND ${SOURCES}/${folder}/)
  list(TRANSFORM given_HEADERS PREPEND ${SOURCES}/${folder}/)
  file(GLOB files ${given_FILES})
  if(given_EXCLUDE)
    list(FILTER files EXCLUDE REGEX "/(${given_EXCLUDE})$")
  endif()
  add_library(${name} STATIC ${files})
  target_include_directories(${name} PUBLIC ${SOURCES}/${folder} ${generated}/${name})
  target_compile_definitions(${name} PRIVATE ${given_DEFINE})
  install(TARGETS ${name} ARCHIVE DESTINATION lib)
  install(FILES ${given_HEADERS} DESTINATION include)
endfunction()

add_static(z zlib FILES *.c EXCLUDE "gz.*\\.c" HEADERS zlib.h zconf.h)
install_package(zlib 1.2 -lz)

add_static(spng libspng/spng FILES spng.c HEADERS spng.h DEFINE SPNG_STATIC)
target_link_libraries(spng PRIVATE z)
install_package(spng 0.7 "-lspng -lz")

block()
  set(JPEG_LIB_VERSION 62)
  set(VERSION 2.1)
  set(LIBJPEG_TURBO_VERSION_NUMBER 2001000)
  set(BITS_IN_JSAMPLE 8)
  set(D_ARITH_CODING_SUPPORTED ON)
  set(MEM_SRCDST_SUPPORTED ON)
  set(INLINE "__inline__ __attribute__((always_inline))")
  set(THREAD_LOCAL __thread)
  set(SIZE_T ${CMAKE_SIZEOF_VOID_P})
  foreach(header jconfig.h jconfigint.h jversion.h)
    configure_file(${SOURCES}/libjpeg-turbo/${header}.in ${generated}/turbojpeg/${header})
  endforeach()
endblock()
# The files left out are included by others, or belong to its programs.
add_static(turbojpeg libjpeg-turbo FILES j*.c turbojpeg.c transupp.c ??bmp.c ??ppm.c
  EXCLUDE "j.*(ext|565)\\.c|jstdhuff\\.c|jpegtran\\.c|jcstest\\.c|jcarith\\.c" HEADERS turbojpeg.h
  DEFINE BMP_SUPPORTED PPM_SUPPORTED)
install_package(libturbojpeg 2.1 -lturbojpeg)

block()
  set(json_inline inline)
  foreach(feature long_long localeconv atomic_builtins sync_builtins)
    set(json_have_${feature} 1)
  endforeach()
  configure_file(${SOURCES}/jansson/src/jansson_config.h.in ${generated}/jansson/jansson_config.h)
endblock()
file(CONFIGURE OUTPUT ${generated}/jansson/jansson_private_config.h CONTENT "")
add_static(jansson jansson/src FILES *.c HEADERS jansson.h
  DEFINE HAVE_STDINT_H HAVE_UNISTD_H HAVE_SYS_TYPES_H HAVE_ATOMIC_BUILTINS)
install(FILES ${generated}/jansson/jansson_config.h DESTINATION include)
install_package(jansson 2.14 -ljansson)

add_static(meshoptimizer meshoptimizer/src FILES *.cpp HEADERS meshoptimizer.h)
file(CONFIGURE OUTPUT ${generated}/meshoptimizerConfig.cmake CONTENT [[
add_library(meshoptimizer::meshoptimizer STATIC IMPORTED)
set_target_properties(meshoptimizer::meshoptimizer PROPERTIES
  IMPORTED_LOCATION "@CMAKE_INSTALL_PREFIX@/lib/libmeshoptimizer.a"
  INTERFACE_INCLUDE_DIRECTORIES "@CMAKE_INSTALL_PREFIX@/include"
  INTERFACE_LINK_LIBRARIES stdc++)
]] @ONLY)
install(FILES ${generated}/meshoptimizerConfig.cmake DESTINATION lib/cmake/meshoptimizer)

# These are only headers, and the same on every system. They are copied so that the build need not
# search this machine's own include folder.
install(DIRECTORY /usr/include/cglm DESTINATION include)
install(FILES /usr/include/stb/stb_image.h DESTINATION include)
install_package(cglm 0.8 "")

if(SYSTEM_LIBRARIES)
  include(${SYSTEM_LIBRARIES})
endif()

if(NOT TARGET lua)
  add_static(lua lua5.4/src FILES *.c EXCLUDE "luac?\\.c" HEADERS lua.h luaconf.h lualib.h lauxlib.h
    DEFINE LUA_COMPAT_5_3)
  install_package(lua5.4 5.4 -llua)
endif()
