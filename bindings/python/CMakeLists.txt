# The Python package: importable from python/ in the build folder, and installed only into a wheel.

# scikit-build-core asks for the stable ABI from Python 3.12 on.
if(PSIKERN_STABLE_ABI OR SKBUILD_SABI_COMPONENT)
  find_package(Python 3.12 REQUIRED COMPONENTS Interpreter Development.Module Development.SABIModule)
  set(abi STABLE_ABI)
  set(nanobind_library nanobind-static-abi3)
else()
  find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
  set(abi "")
  set(nanobind_library nanobind-static)
endif()
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(psikern_python ${abi} NB_SUPPRESS_WARNINGS
  extension/arrays.cpp extension/call.cpp extension/contexts.cpp extension/gate.cpp extension/module.cpp
  extension/operations.cpp extension/plans.cpp)
target_link_libraries(psikern_python PRIVATE psikern OpenMP::OpenMP_CXX)
# A wheel's static library and CUDA runtime must not meet other copies in the process.
target_link_options(psikern_python PRIVATE LINKER:--exclude-libs,ALL)
psikern_warnings(psikern_python)
psikern_quick_copies(psikern_python)
set(package ${PROJECT_BINARY_DIR}/python/psikern)
set_target_properties(psikern_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})

# Only nanobind's dispatch is used, which gains nothing from more optimisation than this.
set_target_properties(${nanobind_library} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(${nanobind_library} PRIVATE $<$<CONFIG:Release>:-O1>)

if(NOT SKBUILD)
  file(GLOB sources CONFIGURE_DEPENDS psikern/*.py psikern/*.pyi psikern/py.typed)
  file(GLOB gpaw_sources CONFIGURE_DEPENDS psikern/gpaw/*.py)
  add_custom_target(psikern_python_sources COMMAND ${CMAKE_COMMAND} -E make_directory ${package}/gpaw
                    COMMAND ${CMAKE_COMMAND} -E copy_if_different ${sources} ${package}
                    COMMAND ${CMAKE_COMMAND} -E copy_if_different ${gpaw_sources} ${package}/gpaw)
  add_dependencies(psikern_python psikern_python_sources)
endif()
