! The program. QE installs every part of pw.x in its libraries but this one.
program psikern_pw
  use command_line_options, only: command_line, input_file_, nimage_
  use environment, only: environment_start
  use mp_global, only: mp_startup
  use read_input, only: read_input_file
  use psikern_pw_settings, only: read_settings
  implicit none
  character(256), external :: get_server_address
  character(256) :: server
  integer :: outcome

  outcome = 0
  call mp_startup(start_images=.true., images_only=.true.)
  call environment_start("PWSCF")
  call read_settings()
  server = get_server_address(command_line)
  if (server /= "") then
    call read_input_file("PW+iPi", input_file_)
    call run_driver(server, outcome)
  else
    if (index(command_line, "manypw.x") > 0) then
      call run_manypw()
    else
      if (nimage_ > 1) call errore("psikern", "images need the program to be named manypw.x", 1)
      call read_input_file("PW", input_file_)
    end if
    call run_pwscf(outcome)
  end if
  call laxlib_end()
  call stop_run(outcome)
  call do_stop(outcome)
end program
