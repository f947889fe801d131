// RUN: irwhy run %s -fopenmp | FileCheck %s
// RUN: irwhy run %s -fopenmp --schedule=1 | FileCheck %s
// RUN: irwhy %s -fopenmp -O2
// RUN: %exits 1 irwhy run %s -fopenmp -DRACE 2>&1 | FileCheck %s --check-prefix=RACE

#include <stdio.h>

int omp_get_thread_num(void), omp_get_num_threads(void);

int Private;
#pragma omp threadprivate(Private)

int main(void) {
  long Sum = 0;
  int Owners[10], Last = 0;
#pragma omp parallel for reduction(+ : Sum) lastprivate(Last)
  for (int I = 0; I < 10; ++I) {
    Owners[I] = omp_get_thread_num();
    Sum += Last = I;
  }
  for (int I = 0; I < 10; ++I)
    printf("%d", Owners[I]);
  // CHECK: 0001112233 45 9
  printf(" %ld %d\n", Sum, Last);

#pragma omp parallel for schedule(static, 2) num_threads(3)
  for (unsigned long I = 0; I < 10; ++I)
    Owners[I] = omp_get_thread_num();
  for (int I = 0; I < 10; ++I)
    printf("%d", Owners[I]);
  // CHECK-NEXT: 0011220011
  puts("");

  int Squares[100], Size = 0, Visits = 0;
#pragma omp parallel
  {
    Private = omp_get_thread_num();
#pragma omp for schedule(dynamic, 7)
    for (int I = 0; I < 100; ++I)
      Squares[I] = I * I;
#pragma omp single
    Size = omp_get_num_threads() + Squares[99];
#pragma omp critical
    Visits += Size;
  }
  // CHECK-NEXT: 39220
  printf("%d\n", Visits);

  Sum = 0;
#pragma omp parallel
  {
#ifndef RACE
#pragma omp atomic
#endif
    // RACE: error[data-race]
    // RACE-NEXT: openmp.c:[[@LINE+1]]
    Sum += Private;
  }
  // CHECK-NEXT: {{^}}6
  printf("%ld\n", Sum);
}
