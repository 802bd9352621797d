// From Python's arrays to descriptors, with no copy.
#pragma once

#include <nanobind/nanobind.h>

#include <stdexcept>

#include "psikern/c/core.h"

namespace psk::python {

namespace nb = nanobind;

// Why an object cannot be used: the rest of a sentence that starts with the argument's name.
struct Unusable : std::runtime_error {
  Unusable(PyObject* python_type, const std::string& reason)
      : std::runtime_error(reason), type(python_type) {}
  PyObject* type;
};

// What stands behind a descriptor. Both are null for a numpy.ndarray.
struct Loan {
  nb::object memory;     // keeps the data alive
  nb::object framework;  // a psikern._frameworks.Framework
};

// Looks up the Python objects that borrow() needs.
void import_frameworks();

// Elements that the library has no type for are described by their size. Throws Unusable.
// `seen` is a framework that has lent an array to this call already, and so has checked its own state.
Loan borrow(nb::handle array, bool written, psikern_array& descriptor, nb::handle seen = {});

// Throws Unusable for an array in the place of a number, if its framework traces or differentiates it.
void require_constant(nb::handle number);

std::string type_name_of(nb::handle object);
std::string dtype_name_of(nb::handle array);

}  // namespace psk::python
