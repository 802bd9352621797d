# It joins the readers to the library.
add_library(psikern_qe_atoms STATIC pseudo_atoms.cpp total_j.cpp)
target_link_libraries(psikern_qe_atoms PUBLIC psikern psikern_qe)
psikern_warnings(psikern_qe_atoms)
set_target_properties(psikern_qe_atoms PROPERTIES UNITY_BUILD ON)
