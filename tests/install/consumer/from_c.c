#include <psikern/psikern.h>
#include <stdio.h>

int main(void) {
  psikern_context* context = NULL;
  if (psikern_context_create_cpu(1, NULL, &context) != PSIKERN_SUCCESS) {
    puts(psikern_last_error());
    return 1;
  }
  psikern_context_destroy(context);
  return 0;
}
