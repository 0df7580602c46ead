# assimp, Draco and OpenEXR, for the helper programs. Only their readers are built, and many files
# at a time, because compiling the C++ headers again for each would take most of the time.
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
add_compile_options(-O1)

# Keeps apart files whose private names or templates clash. Each pattern matches the ends of the
# names in one group, and the remaining files form another.
function(compile_in_groups target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(files ${target} SOURCES)
  set(group 0)
  foreach(pattern . ${ARGN})
    set(members ${files})
    list(FILTER members INCLUDE REGEX "${pattern}\\.cpp$")
    set_source_files_properties(${members} PROPERTIES UNITY_GROUP group${group})
    math(EXPR group "${group} + 1")
  endforeach()
endfunction()

# assimp has a macro to leave out each importer and each step, which its registries test.
block()
  set(macros "")
  foreach(file ImporterRegistry PostStepRegistry)
    file(READ ${SOURCES}/assimp/code/Common/${file}.cpp text)
    string(REGEX MATCHALL "ASSIMP_BUILD_NO_[A-Z0-9_]+" found "${text}")
    list(APPEND macros ${found})
  endforeach()
  # Leaving out the step for armatures would change the public structs.
  list(FILTER macros EXCLUDE REGEX "NO_(FBX|JOINVERTICES|VALIDATEDS|ARMATUREPOPULATE)_")
  set(files CApi/CInterfaceIOWrapper Material/MaterialSystem AssetLib/FBX/*)
  foreach(name AssertHandler Assimp Base64 BaseImporter BaseProcess Compression CreateAnimMesh
               Default* Exceptional IOSystem Importer ImporterRegistry PostStepRegistry
               SceneCombiner ScenePreprocessor SpatialSort Version material scene)
    list(APPEND files Common/${name})
  endforeach()
  foreach(name ArmaturePopulate JoinVerticesProcess ProcessHelper ValidateDataStructure)
    list(APPEND files PostProcessing/${name})
  endforeach()
  list(TRANSFORM files APPEND .cpp)
  add_static(assimp assimp/code FILES ${files} EXCLUDE "FBXExport.*"
             DEFINE ${macros} ASSIMP_BUILD_NO_EXPORT ASSIMP_BUILD_NO_OWN_ZLIB)
  target_include_directories(assimp PRIVATE ${SOURCES}/assimp/include /usr/include/utf8cpp)
  target_link_libraries(assimp PRIVATE z)
  compile_in_groups(assimp "/FBX(Importer|Parser|[A-Za-z]*Tokenizer|Util)"
                    "/(Common|CApi|Material|PostProcessing)/[^/]*" "/Default[^/]*")

  set(GIT_COMMIT_HASH 0)
  set(ASSIMP_VERSION_MAJOR 5)
  set(ASSIMP_VERSION_MINOR 2)
  set(ASSIMP_VERSION_PATCH 0)
  configure_file(${SOURCES}/assimp/revision.h.in ${generated}/assimp/revision.h)
  configure_file(${SOURCES}/assimp/include/assimp/config.h.in ${generated}/assimp/assimp/config.h)
  install(DIRECTORY ${SOURCES}/assimp/include/assimp ${generated}/assimp/assimp DESTINATION include)
  install_package(assimp 5.2 "-lassimp -lz")
endblock()

block()
  set(features "")
  foreach(name POINT_CLOUD_COMPRESSION MESH_COMPRESSION NORMAL_ENCODING STANDARD_EDGEBREAKER
               PREDICTIVE_EDGEBREAKER BACKWARDS_COMPATIBILITY)
    string(APPEND features "#define DRACO_${name}_SUPPORTED\n")
  endforeach()
  file(CONFIGURE OUTPUT ${generated}/draco/draco/draco_features.h CONTENT "${features}")
  add_static(draco draco/src
    FILES draco/attributes/*.cc draco/core/*.cc draco/compression/decode.cc
          draco/compression/*/*decod*.cc draco/compression/*/algorithms/*decoder.cc
          draco/mesh/*corner_table.cc draco/mesh/mesh.cc draco/mesh/mesh_misc_functions.cc
          draco/metadata/*metadata.cc draco/metadata/metadata_decoder.cc
          draco/point_cloud/point_cloud.cc
    EXCLUDE "[^/]*_test[^/]*")
  install(DIRECTORY ${SOURCES}/draco/src/draco ${generated}/draco/draco DESTINATION include
          FILES_MATCHING PATTERN *.h)
endblock()

block()
  foreach(library IEX ILMTHREAD IMATH OPENEXR)
    set(${library}_NAMESPACE_CUSTOM 0)
  endforeach()
  foreach(namespace Iex IlmThread Imath)
    string(TOUPPER ${namespace} library)
    set(${library}_NAMESPACE ${namespace})
    set(${library}_INTERNAL_NAMESPACE ${namespace}_3)
  endforeach()
  set(OPENEXR_IMF_NAMESPACE Imf)
  set(OPENEXR_INTERNAL_IMF_NAMESPACE Imf_3)
  foreach(library OpenEXR Imath)
    set(${library}_VERSION_MAJOR 3)
    set(${library}_VERSION_MINOR 1)
    set(${library}_VERSION_PATCH 0)
  endforeach()
  set(IMATH_USE_NOEXCEPT ON)
  set(OPENEXR_IMF_HAVE_COMPLETE_IOMANIP ON)
  file(GLOB templates ${SOURCES}/openexr/cmake/*.h.in ${SOURCES}/imath/config/ImathConfig.h.in)
  foreach(template ${templates})
    cmake_path(GET template STEM name)
    configure_file(${template} ${generated}/openexr/${name}.h)
  endforeach()

  set(folders openexr/src/lib/Iex openexr/src/lib/IlmThread openexr/src/lib/OpenEXR imath/src/Imath)
  list(TRANSFORM folders APPEND /*.cpp OUTPUT_VARIABLE files)
  string(JOIN "|" unused "IlmThreadSemaphore[A-Z][^/]*"
         "[^/]*(Output|Rgba|Aces|Lut|TestFile|MultiView|InputPart\\.)[^/]*" "IexMath[^/]*"
         "Imf(Envmap|FramesPerSecond)\\.cpp" "[a-z][^/]*" "Imath(Random|.*Algo)\\.cpp")
  add_static(openexr . FILES ${files} EXCLUDE "${unused}")
  target_sources(openexr PRIVATE ${SOURCES}/imath/src/Imath/half.cpp)
  # Without threads, its semaphore uses this type but does not include windows.h.
  set_target_properties(openexr PROPERTIES UNITY_BUILD_CODE_BEFORE_INCLUDE "typedef void *HANDLE;")
  compile_in_groups(openexr "Attribute" "/Imf(Header|Huf|ScanLineInputFile|TiledInputFile)"
                    "/Imf(Dwa|Pxr24)Compressor")
  target_sources(openexr PRIVATE ${SOURCES}/openexr/src/lib/OpenEXR/ImfDeepScanLineInputPart.cpp)
  list(TRANSFORM folders PREPEND ${SOURCES}/)
  target_include_directories(openexr PRIVATE ${folders})
  target_link_libraries(openexr PRIVATE z)
  list(TRANSFORM folders APPEND /*.h)
  file(GLOB headers ${folders} ${generated}/openexr/*.h)
  install(FILES ${headers} DESTINATION include)
  install_package(OpenEXR 3.1 "-lopenexr -lz")
endblock()
