module psikern
  use psikern_f_context
  use psikern_f_planewave
  use psikern_f_types
  implicit none
  public
end module
