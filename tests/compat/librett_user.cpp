// A program that links librett alone; see librett_folder.sh.
#include <dlfcn.h>
#include <librett.h>

// Looked up at run time: linking psikern by name would hide a librett that cannot find it.
void route_to_cpu() {
  const auto create =
      reinterpret_cast<int (*)(int, const void*, void**)>(dlsym(RTLD_DEFAULT, "psikern_context_create_cpu"));
  const auto route = reinterpret_cast<void* (*)(void*)>(dlsym(RTLD_DEFAULT, "psikern_route_drop_ins"));
  void* context = nullptr;
  create(1, nullptr, &context);
  route(context);
}

int main() {
  route_to_cpu();
  int dim[] = {2, 3};
  int permutation[] = {1, 0};
  double in[] = {1, 2, 3, 4, 5, 6};
  double out[6] = {};
  librettHandle plan = 1;
  librett_gpuStream_t stream = nullptr;
  const bool succeeded = librettPlan(&plan, 2, dim, permutation, sizeof(double), stream) == LIBRETT_SUCCESS &&
                         librettExecute(plan, in, out) == LIBRETT_SUCCESS &&
                         librettDestroy(plan) == LIBRETT_SUCCESS;
  return succeeded && plan == 0 && out[1] == 3 && out[3] == 2 ? 0 : 1;
}
