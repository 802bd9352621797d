/* The C interface of psikern, which is its only binary interface. */
#ifndef PSIKERN_PSIKERN_H
#define PSIKERN_PSIKERN_H

#include "psikern/c/atoms.h"
#include "psikern/c/bands.h"
#include "psikern/c/blas.h"
#include "psikern/c/core.h"
#include "psikern/c/density.h"
#include "psikern/c/elementwise.h"
#include "psikern/c/exchange.h"
#include "psikern/c/indexed.h"
#include "psikern/c/permute.h"
#include "psikern/c/planewave.h"
#include "psikern/c/reduce.h"
#include "psikern/c/sphere_set.h"
#include "psikern/c/symmetry.h"
#include "psikern/c/thread.h"

#endif
