// The command speaks in the terms of the readers: their geometry, units, errors and text.
#pragma once

#include "common/crystal.hpp"
#include "common/file_error.hpp"
#include "common/text.hpp"
#include "common/units.hpp"

namespace app {

using namespace io;

}  // namespace app
