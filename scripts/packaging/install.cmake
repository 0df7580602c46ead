# What `cmake --install` copies, and the Debian package that CPack builds from it.

set(LEPIDA_MODULE_DIRECTORY lib/lua/5.4 CACHE STRING "Folder for lepida.so, within the prefix")
set(LEPIDA_DEPLOYED_DIRECTORY ${LEPIDA_MODULE_DIRECTORY} CACHE STRING
    "Final folder of lepida.so, if a package manager moves it after installation")

install(TARGETS module ${helpers} DESTINATION ${LEPIDA_MODULE_DIRECTORY})
install(DIRECTORY scripts/bench scripts/examples scripts/starter scripts/types
        DESTINATION share/lepida USE_SOURCE_PERMISSIONS)
# The module embeds these. The copies are for editors, and for users to read.
install(FILES scripts/lepida/presets.lua scripts/lepida/plants.lua scripts/lepida/testing.lua
        DESTINATION share/lepida/lepida)
if(TARGET library)
  include(scripts/packaging/install_library.cmake)
endif()
install(FILES LICENSE DESTINATION share/doc/lepida RENAME copyright)

# The command contains paths under the prefix, which is known only at install time.
install(CODE "
  get_filename_component(prefix \"\${CMAKE_INSTALL_PREFIX}\" ABSOLUTE)
  set(LUA_PROGRAM [[${LUA_PROGRAM}]])
  set(DATA_DIRECTORY \"\${prefix}/share/lepida\")
  get_filename_component(MODULE_DIRECTORY [[${LEPIDA_DEPLOYED_DIRECTORY}]] ABSOLUTE
                         BASE_DIR \"\${prefix}\")
  configure_file([[${CMAKE_SOURCE_DIR}/scripts/packaging/lepida.in]]
                 [[${CMAKE_BINARY_DIR}/lepida.installed]] @ONLY)")
install(PROGRAMS ${CMAKE_BINARY_DIR}/lepida.installed DESTINATION bin RENAME lepida)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME lepida)
set(CPACK_PACKAGE_CONTACT "The Lepida authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Vertex animation and living swarms for Lua and C")
set(CPACK_SET_DESTDIR ON) # so that the command gets the real prefix, not the staging folder
set(CPACK_INSTALL_PREFIX /usr)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# dpkg-shlibdeps finds only what is linked, so GLFW and libedit are listed here.
string(JOIN ", " CPACK_DEBIAN_PACKAGE_DEPENDS lua5.4 lua-argparse lua-dkjson "libglfw3 (>= 3.3)"
       libedit2 "libegl-mesa0 | libegl-vendor" libgl1-mesa-dri)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ffmpeg)
include(CPack)
