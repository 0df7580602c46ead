# The C API. The tests link its objects and not the library, so that they can count allocations.
file(GLOB sources CONFIGURE_DEPENDS *_test.c)
add_library(c_api_tests OBJECT ${sources})
target_include_directories(c_api_tests PRIVATE ${PROJECT_SOURCE_DIR}/core/include)
target_link_libraries(c_api_tests PUBLIC core PkgConfig::HOST PkgConfig::CMOCKA)

add_executable(c_api_test main.c ../host/keep_loaded.c)
target_include_directories(c_api_test PRIVATE ${PROJECT_SOURCE_DIR}/core/include)
target_link_libraries(c_api_test PRIVATE c_api_tests c_api)
target_link_options(c_api_test PRIVATE LINKER:--wrap=calloc,--wrap=realloc)
add_test(NAME c_api_test COMMAND c_api_test)
set_tests_properties(c_api_test PROPERTIES
  TIMEOUT 300 LABELS render ENVIRONMENT LUA_CPATH_5_4=${CMAKE_BINARY_DIR}/?.so)

add_test(NAME c_api_exports
  COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DOBJDUMP=${CMAKE_OBJDUMP}
          -DHEADER=${PROJECT_SOURCE_DIR}/core/include/lepida.h -DLIBRARY=$<TARGET_FILE:library>
          "-DTESTS=$<TARGET_OBJECTS:c_api_tests>" -P ${CMAKE_CURRENT_SOURCE_DIR}/exports.cmake)

# One program, on the real library, as strict C99 and as C++11.
configure_file(portable.c portable.cpp COPYONLY)
add_executable(c_api_c99 portable.c)
add_executable(c_api_cxx11 ${CMAKE_CURRENT_BINARY_DIR}/portable.cpp)
foreach(name c_api_c99 c_api_cxx11)
  set_target_properties(${name} PROPERTIES C_STANDARD 99 CXX_STANDARD 11 CXX_EXTENSIONS OFF)
  target_compile_options(${name} PRIVATE -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror)
  target_link_libraries(${name} PRIVATE library)
  add_test(NAME ${name} COMMAND ${name} ${PROJECT_SOURCE_DIR}/tests/spec/os/triangle.fbx)
endforeach()

# The example is built here only for the compiler's and the linter's checks. .ci/installs runs it.
pkg_check_modules(SDL2 IMPORTED_TARGET sdl2)
if(SDL2_FOUND)
  file(GLOB example ${PROJECT_SOURCE_DIR}/scripts/examples/sdl/*.c)
  add_executable(sdl_example ${example})
  target_compile_options(sdl_example PRIVATE $<TARGET_PROPERTY:settings,INTERFACE_COMPILE_OPTIONS>)
  target_link_libraries(sdl_example PRIVATE library PkgConfig::SDL2 m)
endif()
