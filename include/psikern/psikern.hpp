// The C++17 interface of psikern: header-only, over the C interface.
#pragma once

#include "psikern/atoms.hpp"
#include "psikern/bands.hpp"
#include "psikern/blas.hpp"
#include "psikern/buffer.hpp"
#include "psikern/context.hpp"
#include "psikern/density.hpp"
#include "psikern/elementwise.hpp"
#include "psikern/error.hpp"
#include "psikern/exchange.hpp"
#include "psikern/indexed.hpp"
#include "psikern/permute.hpp"
#include "psikern/planewave.hpp"
#include "psikern/reduce.hpp"
#include "psikern/symmetry.hpp"
#include "psikern/thread.hpp"
#include "psikern/view.hpp"
