// The calls into OpenMP's runtime that clang and flang make for parallel
// regions and their loops.
//
// A region starts its threads and joins them at its end. Their thread-local
// variables are kept for the next region, as `threadprivate` needs. A region
// inside another has one thread.
//
// Iterations are dealt out in turn whatever the loop's `schedule`, which OpenMP
// allows. If threads took them as they came, the first would take them all, and
// no race would show.

#include "exec/kernel/State.h"
#include "exec/libc/Threads.h"
#include "exec/libc/Variables.h"
#include "exec/semantics/Semantics.h"
#include "exec/threads/RaceDetector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace irwhy::exec::libc {

/// The running thread's place in its innermost region.
static TeamMember &memberOf(const Call &C) { return C.M.Libc.Teams.back(); }

static bool isInParallel(const Call &C) {
  return any_of(C.M.Libc.Teams,
                [](const TeamMember &Each) { return Each.Size > 1; });
}

static unsigned maxThreads(const Call &C) {
  unsigned Chosen = C.M.Libc.Threading.TeamSize;
  if (Scalar Variable = findInEnvironment(C, "OMP_NUM_THREADS");
      !Chosen && !Variable.Bits.isZero() &&
      !to_integer(C.stringAt(Variable), Chosen, 10))
    C.M.unsupported("this value of OMP_NUM_THREADS");
  return Chosen ? Chosen : kernel::Processors;
}

static Scalar forkTeam(const Call &C) {
  Machine &M = C.M;
  const Function *Region = resolveCallee(M, C[2]);
  // Its first two arguments point to ids, which it only hands back to us.
  SmallVector<Lanes> Arguments(2, {C.staticString({"\0\0\0", 3})});
  for (Lanes Shared : C.Rest)
    Arguments.push_back({withUnknownBase(Shared.front())});
  if (!Region)
    return number(0);
  unsigned Asked = std::exchange(memberOf(C).NextSize, 0);
  unsigned Size = isInParallel(C) ? 1 : Asked ? Asked : maxThreads(C);

  auto Shared = std::make_shared<Barrier>();
  auto Run = [&M, Region, Arguments, Shared, Size](unsigned Index) {
    M.Libc.Teams.push_back({Index, Size, Shared});
    M.callFromHost(*Region, Arguments);
    M.Libc.Teams.pop_back();
  };
  SmallVector<Thread *> Others;
  for (unsigned Index = 1; Index < Size && !M.stopped(); ++Index)
    Others.push_back(startThread(C, [&M, Run, Index] {
      auto Own = std::exchange(M.Libc.Threading.ThreadPrivate[Index],
                               Globals::ThreadLocals());
      Own.IsMain = false;
      M.Symbols.swapThreadLocals(Own);
      Run(Index);
      M.Symbols.swapThreadLocals(M.Libc.Threading.ThreadPrivate[Index]);
    }));
  Run(0);
  for (Thread *Each : Others)
    if (!M.stopped())
      M.Threads.join(*Each);
  return number(0);
}

static Scalar waitForTeam(const Call &C) {
  C.interact(/*ChangesState=*/false);
  if (TeamMember Own = memberOf(C); Own.Size > 1)
    waitAtBarrier(C, *Own.Meeting, Own.Size);
  return number(0);
}

/// Compilers count a loop's iterations from zero, in steps of one. Returns how
/// many there are from \p First to \p Last, which are as wide as \p C's name
/// says.
static uint64_t countIterations(const Call &C, int64_t First, int64_t Last,
                                int64_t Step) {
  if (C.Name.ends_with("_4u"))
    Last = uint32_t(Last);
  if (First < 0 || Step != 1 || Last == INT64_MAX ||
      (Last < 0 && C.Name.ends_with("u")))
    C.M.unsupported("an OpenMP loop with these bounds");
  return Last < First ? 0 : Last - First + 1;
}

static unsigned widthOfCounter(const Call &C) {
  return C.Name.contains("_4") ? 32 : 64;
}

/// Without the `monotonic` and `nonmonotonic` bits.
static uint64_t scheduleOf(const Call &C) { return C.size(2) & 0xFFFF; }

static Scalar startStaticLoop(const Call &C) {
  constexpr uint64_t Chunked = 33, Whole = 34;
  unsigned Width = widthOfCounter(C);
  int64_t First = C.integerAt(C[4], Width);
  uint64_t Count =
      countIterations(C, First, C.integerAt(C[5], Width), C.signedAt(7));
  const TeamMember &Own = memberOf(C);
  uint64_t Begin = 0, Length = 0, Stride = Count, LastIndex = 0;
  if (scheduleOf(C) == Whole) {
    uint64_t Share = Count / Own.Size, Extra = Count % Own.Size;
    Begin = (Own.Index * Share) + std::min<uint64_t>(Own.Index, Extra);
    Length = Share + (Own.Index < Extra);
    LastIndex = std::min<uint64_t>(Count, Own.Size) - 1;
  } else if (scheduleOf(C) == Chunked) {
    Length = std::min<uint64_t>(std::max<int64_t>(C.signedAt(8), 1),
                                std::max<uint64_t>(Count, 1));
    Begin = Own.Index * Length;
    Stride = Own.Size * Length;
    LastIndex = (Count - 1) / Length % Own.Size;
  } else {
    C.M.unsupported("this schedule of an OpenMP loop");
  }
  C.putInteger(C[3], 32, Count != 0 && Own.Index == LastIndex);
  if (Count != 0) {
    C.putInteger(C[4], Width, First + Begin);
    C.putInteger(C[5], Width, First + Begin + Length - 1);
  }
  C.putInteger(C[6], Width, Stride);
  return number(0);
}

static Scalar startDynamicLoop(const Call &C) {
  constexpr uint64_t FirstOrdered = 64;
  if (scheduleOf(C) >= FirstOrdered)
    C.M.unsupported("an `ordered` OpenMP loop");
  ++C.M.HiddenChanges;
  TeamMember &Own = memberOf(C);
  Own.Chunk = std::max<int64_t>(C.signedAt(6), 1);
  Own.Next = SaturatingMultiplyAdd<uint64_t>(Own.Index, Own.Chunk, C.size(3));
  Own.End = C.size(3) +
            countIterations(C, C.signedAt(3), C.signedAt(4), C.signedAt(5));
  return number(0);
}

static Scalar nextChunk(const Call &C) {
  ++C.M.HiddenChanges;
  TeamMember &Own = memberOf(C);
  if (Own.Next >= Own.End)
    return number(0);
  uint64_t End = std::min(SaturatingAdd(Own.Next, Own.Chunk), Own.End);
  unsigned Width = widthOfCounter(C);
  C.putInteger(C[2], 32, End == Own.End);
  C.putInteger(C[3], Width, Own.Next);
  C.putInteger(C[4], Width, End - 1);
  C.putInteger(C[5], Width, 1);
  Own.Next = SaturatingMultiplyAdd<uint64_t>(Own.Size, Own.Chunk, Own.Next);
  return number(1);
}

/// For a reduction, 1 asks the thread to add in its part as it holds the lock.
static Scalar enterCritical(const Call &C) {
  acquireSimpleLock(C, C.Fixed.back());
  return number(1);
}

static Scalar leaveCritical(const Call &C) {
  releaseSimpleLock(C, C.Fixed.back());
  return number(0);
}

ArrayRef<Model> openMPModels() {
  using In = const Call &;
  constexpr auto IsFirst = [](In C) { return number(memberOf(C).Index == 0); };
  constexpr auto ClearLock = [](In C) {
    C.putInteger(C[0], 32, 0);
    return number(0);
  };
  static constexpr Model Table[] = {
      {"__kmpc_fork_call", "v:pip.", forkTeam},
      {"__kmpc_global_thread_num", "i:", succeed},
      {"__kmpc_push_proc_bind", "v:", succeed},
      {"__kmpc_push_num_threads", "v:pii",
       [](In C) { return number(memberOf(C).NextSize = C.size(2)); }},
      {"__kmpc_serialized_parallel", "v:",
       [](In C) {
         memberOf(C).NextSize = 0;
         C.M.Libc.Teams.emplace_back();
         return number(0);
       }},
      {"__kmpc_end_serialized_parallel", "v:",
       [](In C) {
         C.M.Libc.Teams.pop_back_n(C.M.Libc.Teams.size() > 1);
         return number(0);
       }},
      {"__kmpc_barrier", "v:", waitForTeam},

      {"__kmpc_for_static_init_4", "v:piippppll", startStaticLoop},
      {"__kmpc_for_static_init_4u", "v:piippppll", startStaticLoop},
      {"__kmpc_for_static_init_8", "v:piippppll", startStaticLoop},
      {"__kmpc_for_static_init_8u", "v:piippppll", startStaticLoop},
      {"__kmpc_for_static_fini", "v:", succeed},
      {"__kmpc_dispatch_init_4", "v:piillll", startDynamicLoop},
      {"__kmpc_dispatch_init_4u", "v:piillll", startDynamicLoop},
      {"__kmpc_dispatch_init_8", "v:piillll", startDynamicLoop},
      {"__kmpc_dispatch_init_8u", "v:piillll", startDynamicLoop},
      {"__kmpc_dispatch_next_4", "i:pipppp", nextChunk},
      {"__kmpc_dispatch_next_4u", "i:pipppp", nextChunk},
      {"__kmpc_dispatch_next_8", "i:pipppp", nextChunk},
      {"__kmpc_dispatch_next_8u", "i:pipppp", nextChunk},
      {"__kmpc_dispatch_deinit", "v:", succeed},

      {"__kmpc_single", "i:", IsFirst},
      {"__kmpc_end_single", "v:", succeed},
      {"__kmpc_master", "i:", IsFirst},
      {"__kmpc_end_master", "v:", succeed},
      {"__kmpc_masked", "i:pii",
       [](In C) { return number(memberOf(C).Index == C.size(2)); }},
      {"__kmpc_end_masked", "v:", succeed},
      {"__kmpc_critical", "v:pip", enterCritical},
      {"__kmpc_end_critical", "v:pip", leaveCritical},
      {"__kmpc_reduce", "i:piizppp", enterCritical},
      {"__kmpc_reduce_nowait", "i:piizppp", enterCritical},
      {"__kmpc_end_reduce_nowait", "v:pip", leaveCritical},
      {"__kmpc_end_reduce", "v:pip",
       [](In C) {
         leaveCritical(C);
         return waitForTeam(C);
       }},
      {"__kmpc_flush", "v:",
       [](In C) {
         C.M.Races.fence(AtomicOrdering::SequentiallyConsistent);
         return number(0);
       }},

      {"omp_get_thread_num",
       "i:", [](In C) { return number(memberOf(C).Index); }},
      {"omp_get_num_threads",
       "i:", [](In C) { return number(memberOf(C).Size); }},
      {"omp_get_max_threads", "i:", [](In C) { return number(maxThreads(C)); }},
      {"omp_get_num_procs",
       "i:", [](In) { return number(kernel::Processors); }},
      {"omp_in_parallel", "i:", [](In C) { return number(isInParallel(C)); }},
      {"omp_set_dynamic", "v:i", succeed},
      {"omp_set_num_threads", "v:i",
       [](In C) {
         C.interact();
         return number(C.M.Libc.Threading.TeamSize =
                           std::max<int64_t>(C.signedAt(0), 1));
       }},
      {"omp_init_lock", "v:p", ClearLock},
      {"omp_destroy_lock", "v:p", ClearLock},
      {"omp_set_lock", "v:p", enterCritical},
      {"omp_unset_lock", "v:p", leaveCritical},
      {"omp_test_lock", "i:p",
       [](In C) {
         return number(acquireSimpleLock(C, C[0], /*Waits=*/false) == 0);
       }},
  };
  return Table;
}

} // namespace irwhy::exec::libc
