// Generated from bindings/operations.toml by `make generate`.

void add_operations() {
  add("to_grid", "to_grid", psikern_to_grid, {"sphere", "psi", {"out", Parameter::written}});
  add("to_sphere", "to_sphere", psikern_to_sphere, {"sphere", "field", {"out", Parameter::written}});
  add("to_grid_scaled", "to_grid", psikern_to_grid_scaled,
      {"sphere", "alpha", {"diagonal", Parameter::optional}, "psi", "beta", {"out", Parameter::written}});
  add("to_sphere_scaled", "to_sphere", psikern_to_sphere_scaled,
      {"sphere", "alpha", {"diagonal", Parameter::optional}, "field", "beta", {"out", Parameter::written}});
  add("accumulate_density", "accumulate_density", psikern_accumulate_density,
      {"sphere", "psi", "weights", {"rho", Parameter::written}});
  add("accumulate_pair_density", "accumulate_pair_density", psikern_accumulate_pair_density,
      {"sphere_a", "psi_a", "sphere_b", "psi_b", "weights", {"rho", Parameter::written}});
  add("accumulate_kinetic_density", "accumulate_kinetic_density", psikern_accumulate_kinetic_density,
      {"sphere", "psi", "wavevectors", "weights", {"tau", Parameter::written}});
  add("apply_potential", "apply_potential", psikern_apply_potential,
      {"sphere", "v", {"kinetic", Parameter::optional}, "psi", "beta", {"out_sphere", Parameter::optional},
       {"out", Parameter::written}});
  add("apply_potential_scaled", "apply_potential", psikern_apply_potential_scaled,
      {"sphere", "alpha", "v", {"kinetic", Parameter::optional}, "psi", "beta",
       {"out_sphere", Parameter::optional}, {"out", Parameter::written}});
  add("apply_kinetic_potential", "apply_kinetic_potential", psikern_apply_kinetic_potential,
      {"sphere", "alpha", "v", "wavevectors", "psi", "beta", {"out", Parameter::written}});
  add("accumulate_density_on_set", "accumulate_density_on_set", psikern_accumulate_density_on_set,
      {"sphere_set", "psi", "weights", {"rho", Parameter::written}});
  add("apply_potential_on_set", "apply_potential_on_set", psikern_apply_potential_on_set,
      {"sphere_set", "alpha", "v", {"kinetic", Parameter::optional}, "psi", "beta",
       {"out", Parameter::written}});
  add("apply_exchange", "apply_exchange", psikern_apply_exchange,
      {"sphere", "psi", {"source_sphere", Parameter::optional}, "phi", "weights", "kernel", "alpha", "beta",
       {"out", Parameter::written}});
  add("accumulate_exchange", "accumulate_exchange", psikern_accumulate_exchange,
      {"sphere", "psi", {"source_sphere", Parameter::optional}, "phi", "weights", "kernel", "alpha",
       {"field", Parameter::written}});
  add("apply_symmetric_exchange", "apply_symmetric_exchange", psikern_apply_symmetric_exchange,
      {"sphere", "psi", "weights", "kernel", "alpha", "beta", {"out", Parameter::written}});
  add("apply_mutual_exchange", "apply_mutual_exchange", psikern_apply_mutual_exchange,
      {"sphere_a", "psi_a", "weights_a", "sphere_b", "psi_b", "weights_b", "kernel", "alpha", "beta",
       {"out_a", Parameter::written}, {"out_b", Parameter::written}});
  add("to_pair_densities", "to_pair_densities", psikern_to_pair_densities,
      {{"sphere", Parameter::optional}, "psi", {"source_sphere", Parameter::optional}, "phi", "pair_sphere",
       {"out", Parameter::written}});
  add("apply_pair_potentials", "apply_pair_potentials", psikern_apply_pair_potentials,
      {"pair_sphere", "pairs", {"source_sphere", Parameter::optional}, "phi", "weights", "alpha", "beta",
       {"sphere", Parameter::optional}, {"out", Parameter::written}});
  add("spherical_harmonics", "spherical_harmonics", psikern_spherical_harmonics,
      {"vectors", {"out", Parameter::written}});
  add("bessel_transform", "bessel_transform", psikern_bessel_transform,
      {"degree", "radii", "weights", "functions", "step", {"out", Parameter::written}});
  add("interpolate", "interpolate", psikern_interpolate,
      {"tables", "step", "interpolation", "q", {"out", Parameter::written}});
  add("form_factors", "form_factors", psikern_form_factors,
      {"degree", "tables", "step", "interpolation", "wavevectors", "alpha", {"out", Parameter::written}});
  add("structure_factors", "structure_factors", psikern_structure_factors,
      {"atoms", {"out", Parameter::written}});
  add("project", "project", psikern_project,
      {"atoms", "forms", "psi", "alpha", "beta", {"out", Parameter::written}});
  add("expand", "expand", psikern_expand,
      {"atoms", "forms", "projections", "alpha", "beta", {"out", Parameter::written}});
  add("apply_atom_matrices", "apply_atom_matrices", psikern_apply_atom_matrices,
      {"atoms", "matrices", "projections", "alpha", "beta", {"out", Parameter::written}});
  add("accumulate_density_matrices", "accumulate_density_matrices", psikern_accumulate_density_matrices,
      {"atoms", "projections", "weights", {"matrices", Parameter::written}});
  add("apply_nonlocal", "apply_nonlocal", psikern_apply_nonlocal,
      {"atoms", "forms", "matrices", "psi", "alpha", "beta", {"out", Parameter::written}});
  add("apply_overlap", "apply_overlap", psikern_apply_overlap,
      {"atoms", "forms", "matrices", "psi", "alpha", "beta", {"out", Parameter::written}});
  add("accumulate_augmentation", "accumulate_augmentation", psikern_accumulate_augmentation,
      {"augmentation", "matrices", "alpha", {"rho", Parameter::written}});
  add("integrate_augmentation", "integrate_augmentation", psikern_integrate_augmentation,
      {"augmentation", "v", "alpha", "beta", {"out", Parameter::written}});
  add("accumulate_grid_density", "accumulate_grid_density", psikern_accumulate_grid_density,
      {"psi", {"weights", Parameter::optional}, "factor", {"rho", Parameter::written}});
  add("accumulate_grid_off_diagonal", "accumulate_grid_off_diagonal", psikern_accumulate_grid_off_diagonal,
      {"up", "down", {"weights", Parameter::optional}, "re_factor", "im_factor", {"p", Parameter::written},
       {"q", Parameter::written}});
  add("accumulate_grid_off_diagonal_complex", "accumulate_grid_off_diagonal_complex",
      psikern_accumulate_grid_off_diagonal_complex,
      {"up", "down", {"weights", Parameter::optional}, "re_factor", "im_factor", {"pq", Parameter::written}});
  add("accumulate_grid_spinor_density", "accumulate_grid_spinor_density",
      psikern_accumulate_grid_spinor_density,
      {"psi", {"weights", Parameter::optional}, "factor", {"rho", Parameter::written}});
  add("symmetrize", "symmetrize", psikern_symmetrize,
      {"symmetry", "spin_basis", {"coefficients", Parameter::written}});
  add("symmetrize_classes", "symmetrize_classes", psikern_symmetrize_classes,
      {{"indices", Parameter::indices}, "base", {"x", Parameter::written}});
  add("symmetrize_classes_phased", "symmetrize_classes_phased", psikern_symmetrize_classes_phased,
      {{"indices", Parameter::indices}, "base", {"multiplicities", Parameter::indices}, "phases",
       {"x", Parameter::written}});
  add("symmetrize_classes_spinor", "symmetrize_classes_spinor", psikern_symmetrize_classes_spinor,
      {{"indices", Parameter::indices}, "base", {"multiplicities", Parameter::indices}, "phases",
       "spin_rotations", "spin_basis", {"x0", Parameter::written}, {"x1", Parameter::written},
       {"x2", Parameter::written}, {"x3", Parameter::written}});
  add("fill", "fill", psikern_fill, {{"x", Parameter::written}, "value"});
  add("copy", "copy", psikern_copy, {"x", {"out", Parameter::written}});
  add("scale", "scale", psikern_scale, {{"x", Parameter::written}, "factor"});
  add("scale_rows", "scale_rows", psikern_scale_rows, {{"a", Parameter::written}, "v"});
  add("scale_columns", "scale_columns", psikern_scale_columns, {{"a", Parameter::written}, "v"});
  add("get_diagonals", "get_diagonals", psikern_get_diagonals, {"matrices", {"out", Parameter::written}});
  add("add_to_diagonals", "add_to_diagonals", psikern_add_to_diagonals,
      {"diagonals", {"matrices", Parameter::written}});
  add("multiply", "multiply", psikern_multiply, {"x", "y", {"out", Parameter::written}});
  add("divide", "divide", psikern_divide, {"x", "y", {"out", Parameter::written}});
  add("linear_combination", "linear_combination", psikern_linear_combination,
      {"a", "x", "b", "y", {"out", Parameter::written}});
  add("axpy", "axpy", psikern_axpy, {"alpha", "x", {"y", Parameter::written}});
  add("axpby", "axpby", psikern_axpby, {"alpha", "x", "beta", {"y", Parameter::written}});
  add("min_max", "min_max", psikern_min_max, {"x", {"out", Parameter::written}});
  add("min_max_to_host", "min_max", psikern_min_max_to_host, {"x"});
  add("clamp_min_max", "clamp_min_max", psikern_clamp_min_max,
      {{"x", Parameter::written}, "lower", "upper", {"out", Parameter::written}});
  add("clamp_min_max_to_host", "clamp_min_max", psikern_clamp_min_max_to_host,
      {{"x", Parameter::written}, "lower", "upper"});
  add("sum", "sum", psikern_sum, {"x", {"out", Parameter::written}});
  add("sum_to_host", "sum", psikern_sum_to_host, {"x"});
  add("dot", "dot", psikern_dot, {"x", "y", {"out", Parameter::written}});
  add("dot_to_host", "dot", psikern_dot_to_host, {"x", "y"});
  add("dotc", "dotc", psikern_dotc, {"x", "y", {"out", Parameter::written}});
  add("dotc_to_host", "dotc", psikern_dotc_to_host, {"x", "y"});
  add("norm", "norm", psikern_norm, {"x", {"out", Parameter::written}});
  add("norm_to_host", "norm", psikern_norm_to_host, {"x"});
  add("band_dot", "band_dot", psikern_band_dot, {"x", "y", "gamma_origin", {"out", Parameter::written}});
  add("band_norm", "band_norm", psikern_band_norm, {"psi", "gamma_origin", {"out", Parameter::written}});
  add("band_normalize", "band_normalize", psikern_band_normalize,
      {{"psi", Parameter::written}, "gamma_origin", {"norms", Parameter::written}});
  add("band_axpby", "band_axpby", psikern_band_axpby, {"alpha", "x", "beta", {"y", Parameter::written}});
  add("band_apply_kinetic", "band_apply_kinetic", psikern_band_apply_kinetic,
      {"kinetic", "psi", "beta", {"out", Parameter::written}});
  add("band_kinetic_energy", "band_kinetic_energy", psikern_band_kinetic_energy,
      {"kinetic", "psi", "gamma_origin", {"out", Parameter::written}});
  add("band_residual", "band_residual", psikern_band_residual,
      {"hpsi", "spsi", "energies", "gamma_origin", {"out", Parameter::written},
       {"norms", Parameter::written}});
  add("band_precondition_teter", "band_precondition_teter", psikern_band_precondition_teter,
      {{"residuals", Parameter::written}, "kinetic", "energies"});
  add("band_precondition_kinetic", "band_precondition_kinetic", psikern_band_precondition_kinetic,
      {{"residuals", Parameter::written}, "kinetic", "energies"});
  add("band_precondition_diagonal", "band_precondition_diagonal", psikern_band_precondition_diagonal,
      {{"residuals", Parameter::written}, "h_diagonal", {"s_diagonal", Parameter::optional}, "energies"});
  add("scatter_add", "scatter_add", psikern_scatter_add,
      {"index_map", "alpha", "x", {"weights", Parameter::optional}, {"y", Parameter::written}});
  add("gather_add", "gather_add", psikern_gather_add,
      {"index_map", "alpha", "x", {"weights", Parameter::optional}, {"y", Parameter::written}});
  add("scatter_add_unchecked", "scatter_add_unchecked", psikern_scatter_add_unchecked,
      {{"indices", Parameter::indices}, "base", "alpha", "x", {"weights", Parameter::optional},
       {"y", Parameter::written}});
  add("gather_add_unchecked", "gather_add_unchecked", psikern_gather_add_unchecked,
      {{"indices", Parameter::indices}, "base", "alpha", "x", {"weights", Parameter::optional},
       {"y", Parameter::written}});
  add("gemm", "gemm", psikern_gemm, {"alpha", "a", "b", "beta", {"out", Parameter::written}});
}
