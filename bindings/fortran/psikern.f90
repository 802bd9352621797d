! The Fortran interface of psikern; see docs/fortran.md. The modules named psikern_f_* are its parts, and are
! not for use by themselves.
module psikern
  use psikern_f_bands
  use psikern_f_blas
  use psikern_f_context
  use psikern_f_density
  use psikern_f_elementwise
  use psikern_f_indexed
  use psikern_f_memory
  use psikern_f_permute
  use psikern_f_planewave
  use psikern_f_reduce
  use psikern_f_symmetry
  use psikern_f_types
  implicit none
  public
end module
