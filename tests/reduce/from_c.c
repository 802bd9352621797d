/* A complex result as a C compiler sees it. */
#include "psikern/psikern.h"

psikern_status dotc_from_c(psikern_context* context, const void* x, int64_t count, psikern_scalar* result) {
  const psikern_array array = psikern_make_array(x, PSIKERN_COMPLEX128, 1, &count, 0);
  return psikern_dotc_to_host(context, &array, &array, result);
}
