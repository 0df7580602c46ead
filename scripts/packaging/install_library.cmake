# Installs liblepida, its header, and its packages for pkg-config and CMake. All can be moved.
include(CMakePackageConfigHelpers)

set(LEPIDA_LIBRARY_DIRECTORY lib CACHE STRING "Folder for liblepida, within the prefix")
set(packages ${CMAKE_BINARY_DIR}/packages)

install(TARGETS library EXPORT Lepida LIBRARY DESTINATION ${LEPIDA_LIBRARY_DIRECTORY}
        INCLUDES DESTINATION include)
install(FILES core/include/lepida.h DESTINATION include)

# The library shares the module's helper programs: see lepida_helper_path.
file(RELATIVE_PATH to_module /${LEPIDA_LIBRARY_DIRECTORY}/lepida /${LEPIDA_MODULE_DIRECTORY})
if(IS_ABSOLUTE ${LEPIDA_MODULE_DIRECTORY})
  set(to_module ${LEPIDA_MODULE_DIRECTORY})
endif()
file(MAKE_DIRECTORY ${packages})
foreach(helper ${helpers})
  file(CREATE_LINK ${to_module}/${helper} ${packages}/${helper} SYMBOLIC)
  install(FILES ${packages}/${helper} DESTINATION ${LEPIDA_LIBRARY_DIRECTORY}/lepida)
endforeach()

file(RELATIVE_PATH PREFIX_FROM_PKGCONFIG /${LEPIDA_LIBRARY_DIRECTORY}/pkgconfig /)
string(REGEX REPLACE "/$" "" PREFIX_FROM_PKGCONFIG ${PREFIX_FROM_PKGCONFIG})
configure_file(scripts/packaging/lepida.pc.in ${packages}/lepida.pc @ONLY)
install(FILES ${packages}/lepida.pc DESTINATION ${LEPIDA_LIBRARY_DIRECTORY}/pkgconfig)

install(EXPORT Lepida NAMESPACE Lepida:: FILE LepidaConfig.cmake
        DESTINATION ${LEPIDA_LIBRARY_DIRECTORY}/cmake/Lepida)
write_basic_package_version_file(${packages}/LepidaConfigVersion.cmake
                                 COMPATIBILITY SameMajorVersion)
install(FILES ${packages}/LepidaConfigVersion.cmake
        DESTINATION ${LEPIDA_LIBRARY_DIRECTORY}/cmake/Lepida)

# For the Debian package: run ldconfig, and name the package that has the library.
get_target_property(soversion library SOVERSION)
file(WRITE ${packages}/triggers "activate-noawait ldconfig\n")
file(WRITE ${packages}/shlibs "liblepida ${soversion} lepida (>= ${PROJECT_VERSION})\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${packages}/triggers ${packages}/shlibs)
