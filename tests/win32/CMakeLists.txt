# Programs that test core/os/win32, the C library and the module for LÖVE. tests/wine adds this
# folder, and sets PACKAGE, NATIVE and `root`.
set(OBJECTS ${root}/build/windows/objects CACHE PATH "The build folder of the Windows build")
set(LUAJIT_SOURCES "" CACHE PATH "The sources of LuaJIT")
set(wine /usr/lib/wine/wine64)
set(here ${CMAKE_CURRENT_BINARY_DIR})
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -Werror)

add_executable(os_test os_test.c
               ${root}/scripts/packaging/windows/programs/binary_input.c)
target_include_directories(os_test PRIVATE ${root}/core)
target_link_libraries(os_test PRIVATE ${OBJECTS}/libcore.a)
file(MAKE_DIRECTORY ${here}/scratch)
add_test(NAME os_test COMMAND ${wine} $<TARGET_FILE:os_test> WORKING_DIRECTORY ${here}/scratch)

# These use the zip as a game's build would.
find_package(Lepida REQUIRED PATHS ${PACKAGE} NO_CMAKE_FIND_ROOT_PATH)
file(GLOB runtime ${PACKAGE}/liblepida.dll ${PACKAGE}/lepida-*)
file(COPY ${runtime} DESTINATION ${here})
add_executable(wgl_host_test wgl_host_test.c)
target_link_libraries(wgl_host_test PRIVATE Lepida::lepida opengl32)
target_link_options(wgl_host_test PRIVATE LINKER:--stack,1048576)
add_test(NAME wgl_host_test COMMAND ${wine} $<TARGET_FILE:wgl_host_test>)
add_executable(c_api_c99 ../c_api/portable.c)
target_link_libraries(c_api_c99 PRIVATE Lepida::lepida)
if(EXISTS ${PACKAGE}/lepida-fbx.exe)
  add_test(NAME c_api_c99 COMMAND ${wine} $<TARGET_FILE:c_api_c99> tests/spec/os/triangle.fbx
           WORKING_DIRECTORY ${root})
endif()

# LÖVE itself cannot be built here, so its LuaJIT stands in, unoptimised to save time.
file(COPY ${LUAJIT_SOURCES}/src ${LUAJIT_SOURCES}/dynasm DESTINATION luajit)
file(COPY ${PACKAGE}/love/ DESTINATION love)
add_custom_command(OUTPUT love/luajit.exe
  COMMAND make -s -C luajit/src amalg TARGET_SYS=Windows HOST_CC=gcc CROSS=x86_64-w64-mingw32-
          CC=gcc-posix CCOPT=-w CCDEBUG= LDFLAGS=-static-libgcc
  COMMAND ${CMAKE_COMMAND} -E copy luajit/src/luajit.exe luajit/src/lua51.dll love)
add_custom_target(luajit_program ALL DEPENDS love/luajit.exe)
add_test(NAME love_module COMMAND ${CMAKE_COMMAND} -DWINE=${wine} -DNATIVE=${NATIVE}
         -DFOLDER=${here}/love -P ${CMAKE_CURRENT_SOURCE_DIR}/same_hashes.cmake)

set_tests_properties(os_test wgl_host_test love_module PROPERTIES TIMEOUT 300)
# They open windows, which would take the keyboard from another test's.
set_tests_properties(os_test wgl_host_test PROPERTIES RESOURCE_LOCK display)
