# The contents of the zip: `cmake --install --component windows`.
include(CMakePackageConfigHelpers)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME windows)
set(here ${CMAKE_CURRENT_LIST_DIR})
set(libraries ${CMAKE_PREFIX_PATH})
set(LEPIDA_SOURCES "" CACHE PATH "The folder with the libraries' sources, for their licences")

install(TARGETS command lua module library ${helpers} RUNTIME DESTINATION . LIBRARY DESTINATION .)
install(FILES ${libraries}/bin/lua54.dll ${libraries}/bin/lepida-glfw.dll DESTINATION .)
install(FILES docs/guide/windows.md DESTINATION . RENAME README.txt)
install(DIRECTORY scripts/bench scripts/examples scripts/starter scripts/types DESTINATION scripts
        PATTERN node_modules EXCLUDE)
# The module embeds these. The copies are for editors, and for users to read.
install(FILES scripts/lepida/presets.lua scripts/lepida/plants.lua scripts/lepida/testing.lua
        DESTINATION scripts/lepida)

# All that a LÖVE game needs, to be copied beside love.exe.
install(TARGETS module_luajit ${helpers} DESTINATION love)
install(FILES ${libraries}/bin/lepida-glfw.dll DESTINATION love)

foreach(name argparse dkjson)
  file(REAL_PATH /usr/share/lua/5.4/${name}.lua file)
  install(FILES ${file} DESTINATION lua)
endforeach()

install(FILES core/include/lepida.h DESTINATION include)
install(FILES ${CMAKE_BINARY_DIR}/lepida.lib ${LUA_IMPORTS} DESTINATION lib)
foreach(name lua luaconf lualib lauxlib)
  install(FILES ${libraries}/include/${name}.h DESTINATION include/lua5.4)
endforeach()
write_basic_package_version_file(${generated}/LepidaConfigVersion.cmake
                                 COMPATIBILITY SameMajorVersion)
install(FILES ${here}/LepidaConfig.cmake ${generated}/LepidaConfigVersion.cmake
        DESTINATION lib/cmake/Lepida)

# Debian's copyright files refer to the texts of the common licences, so those come too.
install(FILES LICENSE DESTINATION licenses RENAME lepida.txt)
set(sources lua5.4 zlib libspng libjpeg-turbo jansson meshoptimizer glfw3 musl)
if(helpers)
  list(APPEND sources assimp draco openexr imath)
endif()
foreach(name ${sources})
  install(FILES ${LEPIDA_SOURCES}/${name}/debian/copyright DESTINATION licenses RENAME ${name}.txt)
endforeach()
foreach(package libcglm-dev libstb-dev python3-glad lua-argparse lua-dkjson lua-compat53-dev
                libluajit-5.1-dev libutfcpp-dev mingw-w64-common gcc-mingw-w64-base)
  file(REAL_PATH /usr/share/doc/${package}/copyright file)
  install(FILES ${file} DESTINATION licenses RENAME ${package}.txt)
endforeach()
foreach(name Apache-2.0 GPL-3)
  install(FILES /usr/share/common-licenses/${name} DESTINATION licenses RENAME ${name}.txt)
endforeach()
