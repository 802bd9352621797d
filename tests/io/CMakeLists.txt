# The command's tests cover what it reads. These cover the rest.
if(TARGET psikern_qe)
  psikern_add_tests(io SOURCES qe_test.cpp upf_test.cpp LIBRARIES psikern_qe BACKENDS host)
endif()
