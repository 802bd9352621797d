psikern_add_drop_in(sirius sirius.cpp)
