# Runs the specs on the Windows build, under Wine: see .ci/windows. This folder imitates a native
# build folder, with scripts called `lepida` and `lua5.4` that start the Windows programs.
cmake_minimum_required(VERSION 3.25)
project(LepidaUnderWine LANGUAGES C)
enable_testing()

set(PACKAGE "" CACHE PATH "The unzipped Windows build")
set(ALLOC_FAILURE "" CACHE FILEPATH "Its module with allocations that can be made to fail")
set(NATIVE "" CACHE PATH "A build folder for Linux")
set(LFS_SOURCES "" CACHE PATH "The sources of LuaFileSystem, which busted needs")
cmake_path(GET CMAKE_SOURCE_DIR PARENT_PATH tests)
cmake_path(GET tests PARENT_PATH root)
set(folder ${CMAKE_BINARY_DIR})

set(CMAKE_SHARED_MODULE_PREFIX "")
add_link_options(-static)
add_library(lfs MODULE ${LFS_SOURCES}/src/lfs.c)
add_library(host MODULE host.c)
foreach(module lfs host)
  target_include_directories(${module} SYSTEM PRIVATE ${PACKAGE}/include/lua5.4)
  target_link_libraries(${module} PRIVATE ${PACKAGE}/lib/liblua54.dll.a)
endforeach()
target_compile_options(lfs PRIVATE -w)
set_target_properties(lfs PROPERTIES LIBRARY_OUTPUT_DIRECTORY modules)
set_target_properties(host PROPERTIES LIBRARY_OUTPUT_DIRECTORY modules/wine)
add_executable(ffmpeg ffmpeg.c)
target_link_options(ffmpeg PRIVATE -municode)
set_target_properties(ffmpeg PROPERTIES RUNTIME_OUTPUT_DIRECTORY ffmpeg)
add_executable(desktop desktop.c)
foreach(target host ffmpeg desktop)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Werror)
endforeach()

foreach(script lepida bin/lua5.4 bin/busted)
  cmake_path(GET script FILENAME PROGRAM)
  configure_file(start.in ${script} @ONLY FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
endforeach()
file(GLOB beside_module ${PACKAGE}/lepida-*)
file(COPY ${PACKAGE}/lepida.dll ${beside_module} DESTINATION ${folder})
file(COPY ${ALLOC_FAILURE} ${beside_module} DESTINATION ${folder}/tests/alloc_failure)

file(COPY ${tests}/gltf/package.json ${tests}/gltf/play.mjs DESTINATION ${folder}/tests/gltf)
add_test(NAME install_gltf_tools
  COMMAND npm install --prefer-offline --no-audit --no-fund --ignore-scripts
  WORKING_DIRECTORY ${folder}/tests/gltf)
set_tests_properties(install_gltf_tools PROPERTIES FIXTURES_SETUP gltf_tools COST 1000)

file(GLOB specs CONFIGURE_DEPENDS RELATIVE ${root} ${tests}/spec/*/*_spec.lua
     ${tests}/wine/windows_paths_spec.lua)
foreach(source ${specs})
  cmake_path(GET source STEM name)
  add_test(NAME ${name} WORKING_DIRECTORY ${root}
    COMMAND ${folder}/bin/busted --cpath=${folder}/?.dll --lpath=./tests/?.lua
            --exclude-tags=slow ${source})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 ENVIRONMENT LEPIDA_BUILD=${folder}
    ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${folder}/bin)
  # As on Linux, whose shader cache these then share.
  if(source MATCHES "/(render|effects|lens|raster|interaction)/[^/]+$")
    set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT GALLIVM_PERF=nopt)
  endif()
  if(name MATCHES "^(player_.*)?window_spec$") # these send keys, so nothing else may take the focus
    set_tests_properties(${name} PROPERTIES RUN_SERIAL ON LABELS input)
  elseif(name MATCHES window)
    set_tests_properties(${name} PROPERTIES RESOURCE_LOCK display COST 200)
  endif()
endforeach()

add_subdirectory(${tests}/win32 win32)

# This one runs on Linux, whose results it compares with those of Windows.
add_test(NAME zip_spec WORKING_DIRECTORY ${root}
  COMMAND lua5.4 /usr/bin/busted --cpath=${NATIVE}/?.so --lpath=./tests/?.lua
          tests/wine/zip_spec.lua)
set_tests_properties(zip_spec PROPERTIES TIMEOUT 600 RUN_SERIAL ON ENVIRONMENT
  "LEPIDA_BUILD=${NATIVE};LEPIDA_PACKAGE=${PACKAGE};LEPIDA_FFMPEG=${folder}/ffmpeg/ffmpeg.exe")

set_tests_properties(export_spec PROPERTIES FIXTURES_REQUIRED gltf_tools)
set_tests_properties(determinism_spec film_spec manual_spec export_spec command_spec
  PROPERTIES COST 100)
