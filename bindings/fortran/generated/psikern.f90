! Generated from bindings/operations.toml by `make generate`.
! The Fortran interface of psikern; see docs/fortran.md. The modules named psikern_f_* are its parts, and are
! not for use by themselves.
!
! One thread uses a context at a time. A call on a context that is in use by another thread is refused with
! PSIKERN_INVALID_ARGUMENT. Pass all bands in one call, which has threads of its own, or give each thread a
! context. Plans may be shared.
module psikern
  use psikern_f_context
  use psikern_f_memory
  use psikern_f_types
  use psikern_f_atoms
  use psikern_f_bands
  use psikern_f_blas
  use psikern_f_density
  use psikern_f_elementwise
  use psikern_f_exchange
  use psikern_f_indexed
  use psikern_f_permute
  use psikern_f_planewave, released_grid_create => psikern_grid_create, &
      psikern_grid_create => psikern_grid_create_0_2, released_to_grid => psikern_to_grid, &
      psikern_to_grid => psikern_to_grid_scaled, psikern_to_grid_scaled => psikern_to_grid_scaled, &
      released_to_sphere => psikern_to_sphere, psikern_to_sphere => psikern_to_sphere_scaled, &
      psikern_to_sphere_scaled => psikern_to_sphere_scaled, &
      released_apply_potential => psikern_apply_potential, &
      psikern_apply_potential => psikern_apply_potential_scaled, &
      psikern_apply_potential_scaled => psikern_apply_potential_scaled
  use psikern_f_reduce
  use psikern_f_sphere_set
  use psikern_f_symmetry
  implicit none
  public
  private :: released_grid_create
  private :: released_to_grid
  private :: released_to_sphere
  private :: released_apply_potential
end module
