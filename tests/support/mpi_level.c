/* Preloaded into a rank, it makes MPI grant the thread level that PSIKERN_TEST_MPI_LEVEL names, and tells on
   standard error of each thread that is started after that. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int initialized = 0;

static int named_level(const char* name) {
  if (strcmp(name, "single") == 0) return MPI_THREAD_SINGLE;
  if (strcmp(name, "funneled") == 0) return MPI_THREAD_FUNNELED;
  return strcmp(name, "serialized") == 0 ? MPI_THREAD_SERIALIZED : MPI_THREAD_MULTIPLE;
}

int MPI_Init_thread(int* argc, char*** argv, int required, int* provided) {
  (void)required;
  const int status = PMPI_Init_thread(argc, argv, named_level(getenv("PSIKERN_TEST_MPI_LEVEL")), provided);
  initialized = 1;
  return status;
}

int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*body)(void*),
                   void* argument) {
  int (*create)(pthread_t*, const pthread_attr_t*, void* (*)(void*), void*) = NULL;
  *(void**)&create = dlsym(RTLD_NEXT, "pthread_create");
  if (initialized) fputs("started a thread\n", stderr);
  return create(thread, attributes, body, argument);
}
