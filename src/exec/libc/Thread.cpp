// The life of a thread, and its own data, in pthreads and in C11.
//
// A pthread_t is one more than the thread's number.

#include "exec/kernel/Kernel.h"
#include "exec/kernel/State.h"
#include "exec/libc/Threads.h"
#include "exec/monitor/AttributeMonitor.h"
#include "exec/monitor/Progress.h"
#include "exec/semantics/Semantics.h"

using namespace llvm;

namespace irwhy::exec::libc {

/// Unlike Call::interact(), this does not make the order of threads matter.
static void changeThreads(const Call &C) {
  C.M.Monitor.changeHiddenState("starts or joins a thread");
  ++C.M.Interactions;
  ++C.M.HiddenChanges;
}

Thread *startThread(const Call &C, std::function<void()> Body) {
  changeThreads(C);
  if (C.M.stopped())
    return nullptr;
  if (std::optional<Scalar> Flag =
          std::exchange(C.M.Libc.Threading.SingleThreaded, {}))
    C.M.Objects.entry(Flag->Object).Bytes.set(0, {.Bits = 0});
  Machine &M = C.M;
  kernel::inheritSignalMask(M, M.Threads.threads().size());
  return M.Threads.start(
      [&M, Inherited = M.Libc.FloatEnv, Body = std::move(Body)] {
        M.Libc.FloatEnv = Inherited;
        Body();
      });
}

void reportMisuse(const Call &C, const Twine &Given, StringRef Help) {
  C.M.undefined({Code::ThreadMisuse}, [&](Finding &Problem) {
    Problem.Message = (C.Name + " is given " + Given).str();
    Problem.Help = Help;
  });
}

static int64_t ownHandle(const Call &C) {
  return C.M.Threads.current().Number + 1;
}

static void runKeyDestructors(Machine &M) {
  // A destructor may set a key again. POSIX allows this many rounds.
  for (int Round = 0; Round != 4; ++Round)
    for (size_t Key = 0; Key != M.Libc.KeyValues.size(); ++Key) {
      const Function *Destructor = M.Libc.Threading.KeyDestructors[Key];
      if (!Destructor || M.Libc.KeyValues[Key].Bits.isZero())
        continue;
      Scalar Value = std::exchange(M.Libc.KeyValues[Key],
                                   Scalar::integer(M.pointerWidth(), 0));
      if (Destructor->isDeclaration() && Destructor->getName() == "free")
        freeBlock(M, Value);
      else
        M.callFromHost(*Destructor, {Lanes{Value}});
    }
}

static void runPosixThread(Machine &M, const Function &Start,
                           ArrayRef<Lanes> Arguments) {
  Lanes Result = M.callFromHost(Start, Arguments);
  M.Libc.Threading.PosixThreads[M.Threads.current().Number].Result =
      Result.empty() ? M.Libc.ExitValue : Result.front();
  while (!M.Libc.ThreadExitHandlers.empty() && !M.stopped()) {
    auto [Handler, Given] = M.Libc.ThreadExitHandlers.pop_back_val();
    M.callFromHost(*Handler, Given);
  }
  runKeyDestructors(M);
}

/// The start function and its argument are the last two of the call.
static Scalar spawn(const Call &C, bool IsDetached) {
  Machine &M = C.M;
  const Function *Start = resolveCallee(M, C.Fixed.end()[-2]);
  // Old programs pass one that takes nothing, and on real targets that works.
  if (!Start || (!Start->arg_empty() && !C.callbackAt(C.Fixed.end()[-2], 1)))
    return number(0);
  SmallVector<Lanes, 1> Arguments(Start->arg_size(),
                                  {withUnknownBase(C.Fixed.back())});
  // The new thread may read its handle at once.
  size_t Number = M.Threads.threads().size();
  C.putInteger(C[0], M.pointerWidth(), Number + 1);
  M.Libc.Threading.PosixThreads[Number].IsJoinable = !IsDetached;
  startThread(C,
              [&M, Start, Arguments] { runPosixThread(M, *Start, Arguments); });
  return number(0);
}

/// A pthread_attr_t holds the detach state, and after it the size of the stack.
constexpr uint64_t StackSizeField = 8, DefaultStackSize = 8 << 20;

static Scalar createThread(const Call &C) {
  return spawn(C, !C.isNull(1) && C.integerAt(C[1], 32));
}

static Scalar resetAttributes(const Call &C) {
  const Scalar &Attributes = C.Fixed.back();
  C.putInteger(Attributes, 32, 0);
  C.putInteger(offsetBy(Attributes, StackSizeField), 64, DefaultStackSize);
  return number(0);
}

static Scalar getStackSize(const Call &C) {
  C.putInteger(C.Fixed.back(), C.M.pointerWidth(),
               C.integerAt(offsetBy(C[0], StackSizeField), 64));
  return number(0);
}

/// Locals are not in one range of addresses, so this range holds no object.
static Scalar getStack(const Call &C) {
  unsigned Width = C.M.pointerWidth();
  Scalar Bottom = Scalar::integer(
      Width, (uint64_t(1) << std::min(Width - 1, 46U)) + DefaultStackSize);
  C.M.makeNondet(Bottom, "the address of the stack");
  C.putPointer(C[1], Bottom);
  return getStackSize(C);
}

/// Claims the right to join the thread of the first argument. Returns an errno.
static int claimThread(const Call &C) {
  changeThreads(C);
  if (C.size(0) - 1 >= C.M.Threads.threads().size())
    return ESRCH;
  if (std::exchange(C.M.Libc.Threading.PosixThreads[C.size(0) - 1].IsJoinable,
                    false))
    return 0;
  reportMisuse(C, "a thread that has been joined or detached already",
               "join or detach each thread once");
  return EINVAL;
}

static Scalar joinThread(const Call &C) {
  if (int64_t(C.size(0)) == ownHandle(C))
    return number(EDEADLK);
  if (int Errno = claimThread(C))
    return number(Errno);
  if (C.size(0) == 1)
    C.M.unsupported("joining the main thread");
  C.M.Threads.join(C.M.Threads.threads()[C.size(0) - 1]);
  if (C.isNull(1))
    return number(0);
  const std::optional<Scalar> &Result =
      C.M.Libc.Threading.PosixThreads[C.size(0) - 1].Result;
  unsigned Width = C.Name == "thrd_join" ? 32 : C.M.pointerWidth();
  if (!Result || Result->width() != Width)
    C.M.unsupported("the result of a thread whose function has another type");
  else
    store(C.M, C[1],
          C.Name == "thrd_join"
              ? Type::getInt32Ty(C.Site.getContext())
              : cast<Type>(PointerType::getUnqual(C.Site.getContext())),
          {*Result});
  return number(0);
}

/// Goes to the newest handler of pthread_cleanup_push, which comes back here
/// when it is done. With none left, it unwinds the whole stack.
static Scalar goOnExiting(const Call &C) {
  Machine &M = C.M;
  if (M.Libc.CleanupBuffers.empty()) {
    checkWillReturn(M, "the thread exits", C.Site);
    checkWillReturn(M, "the thread exits");
    unwindThread(M);
    return number(0);
  }
  for (const Frame *F = M.Top; F; F = F->Caller)
    if (F->function()->hasPersonalityFn())
      M.unsupported("a thread that exits through both C's cleanup handlers and "
                    "destructors");
  return callModel(C, "longjmp",
                   {{M.Libc.CleanupBuffers.pop_back_val(), /*IsPointer=*/true},
                    {Scalar::integer(32, 1)}});
}

static Scalar exitThread(const Call &C) {
  changeThreads(C);
  C.M.Libc.ExitValue = withUnknownBase(C[0]);
  return goOnExiting(C);
}

void outliveMainThread(Machine &M) {
  runKeyDestructors(M);
  auto IsLast = [&] { return M.Threads.haveOthersEnded(); };
  M.Threads.block({.IsReady = IsLast, .For = "the other threads to end"});
  for (Thread &Each : drop_begin(M.Threads.threads()))
    M.Threads.join(Each);
  M.exit(0, /*RunHandlers=*/true);
}

static Scalar yieldToOthers(const Call &C) {
  C.interact(/*ChangesState=*/false);
  C.M.Threads.yield();
  return number(0);
}

static Scalar keepCancelMode(const Call &C) {
  C.interact();
  uint64_t Old =
      std::exchange(C.M.Libc.CancelModes[C.Name.ends_with("type")], C.size(0));
  if (!C.isNull(1))
    C.putInteger(C[1], 32, Old);
  return number(0);
}

constexpr size_t MaxNameLength = 15;

static Scalar setThreadName(const Call &C) {
  std::string Name = C.stringAt(C[1]);
  if (Name.size() > MaxNameLength)
    return number(ERANGE);
  C.interact();
  C.M.Libc.Threading.PosixThreads[C.size(0) - 1].Name = std::move(Name);
  return number(0);
}

/// Of all that prctl does, programs mostly want to name a thread.
static Scalar controlThread(const Call &C) {
  constexpr int64_t SetName = 15, GetName = 16;
  std::string &Name = C.M.Libc.Threading.PosixThreads[ownHandle(C) - 1].Name;
  C.interact();
  if (C.signedAt(0) == SetName)
    Name = C.stringAt(C[1], MaxNameLength);
  else if (C.signedAt(0) == GetName)
    C.putString(C[1], Name);
  else
    C.M.unsupported("option " + Twine(C.signedAt(0)) + " of prctl");
  return number(0);
}

static Scalar createKey(const Call &C) {
  C.interact();
  auto &Destructors = C.M.Libc.Threading.KeyDestructors;
  C.putInteger(C[0], 32, Destructors.size());
  Destructors.push_back(C.isNull(1) ? nullptr : C.callbackAt(C[1], 1));
  C.M.charge(sizeof(Scalar));
  return number(0);
}

/// No key is used again, so its values need not be cleared.
static Scalar deleteKey(const Call &C) {
  C.interact();
  if (C.size(0) >= C.M.Libc.Threading.KeyDestructors.size())
    return number(EINVAL);
  C.M.Libc.Threading.KeyDestructors[C.size(0)] = nullptr;
  return number(0);
}

static Scalar setSpecific(const Call &C) {
  C.interact();
  auto &Values = C.M.Libc.KeyValues;
  if (C.size(0) >= C.M.Libc.Threading.KeyDestructors.size())
    return number(EINVAL);
  Values.resize(std::max<size_t>(Values.size(), C.size(0) + 1), C.null());
  Values[C.size(0)] = withUnknownBase(C[1]);
  return number(0);
}

static Scalar getSpecific(const Call &C) {
  const auto &Values = C.M.Libc.KeyValues;
  return C.size(0) < Values.size() ? Values[C.size(0)] : C.null();
}

ArrayRef<Model> threadModels() {
  using In = const Call &;
  constexpr auto Detach = [](In C) { return number(claimThread(C)); };
  constexpr auto Self = [](In C) { return number(ownHandle(C)); };
  constexpr auto Equal = [](In C) { return number(C.size(0) == C.size(1)); };
  static constexpr Model Table[] = {
      {"pthread_create", "i:pppp", createThread},
      {"pthread_join", "i:zp", joinThread},
      {"pthread_detach", "i:z", Detach},
      {"pthread_exit", "v:p", exitThread},
      {"__pthread_register_cancel", "v:p",
       [](In C) {
         C.interact();
         C.M.Libc.CleanupBuffers.push_back(withUnknownBase(C[0]));
         return number(0);
       }},
      {"__pthread_unregister_cancel", "v:p",
       [](In C) {
         C.interact();
         auto &Buffers = C.M.Libc.CleanupBuffers;
         Buffers.pop_back_n(!Buffers.empty());
         return number(0);
       }},
      {"__pthread_unwind_next", "v:p", goOnExiting},
      // Nothing can cancel a thread, as pthread_cancel has no model.
      {"pthread_setcancelstate", "i:ip", keepCancelMode},
      {"pthread_setcanceltype", "i:ip", keepCancelMode},
      {"pthread_testcancel", "v:", succeed},
      {"pthread_self", "z:", Self},
      {"pthread_equal", "i:zz", Equal},
      {"gettid",
       "i:", [](In C) { return number(kernel::ProcessId - 1 + ownHandle(C)); }},
      {"sched_yield", "i:", yieldToOthers},
      {"pthread_yield", "i:", yieldToOthers},
      {"pthread_setname_np", "i:zp", setThreadName},
      {"pthread_getname_np", "i:zpz",
       [](In C) {
         C.putString(C[1], C.M.Libc.Threading.PosixThreads[C.size(0) - 1].Name);
         return number(0);
       }},
      {"prctl", "i:ip.", controlThread},

      {"pthread_attr_init", "i:p", resetAttributes},
      {"pthread_getattr_np", "i:zp", resetAttributes},
      {"pthread_attr_destroy", "i:p", succeed},
      {"pthread_attr_setdetachstate", "i:pi",
       [](In C) {
         C.putInteger(C[0], 32, C.size(1));
         return number(0);
       }},
      {"pthread_attr_getdetachstate", "i:pp",
       [](In C) {
         C.putInteger(C[1], 32, C.integerAt(C[0], 32));
         return number(0);
       }},
      {"pthread_attr_setstacksize", "i:pz",
       [](In C) {
         C.putInteger(offsetBy(C[0], StackSizeField), 64, C.size(1));
         return number(0);
       }},
      {"pthread_attr_getstacksize", "i:pp", getStackSize},
      {"pthread_attr_getstack", "i:ppp", getStack},
      {"pthread_attr_getguardsize", "i:pp",
       [](In C) {
         C.putInteger(C[1], C.M.pointerWidth(), 4096);
         return number(0);
       }},
      {"pthread_attr_setguardsize", "i:pz", succeed},
      {"pthread_attr_setscope", "i:pi", succeed},
      {"pthread_setaffinity_np", "i:zzp", succeed},
      // The program cannot fork.
      {"pthread_atfork", "i:ppp", succeed},
      {"__register_atfork", "i:ppp", succeed},

      {"pthread_key_create", "i:pp", createKey},
      {"__pthread_key_create", "i:pp", createKey},
      {"pthread_key_delete", "i:i", deleteKey},
      {"pthread_setspecific", "i:ip", setSpecific},
      {"pthread_getspecific", "p:i", getSpecific},

      {"thrd_create", "i:ppp", [](In C) { return spawn(C, false); }},
      {"thrd_join", "i:zp", asC11<joinThread>},
      {"thrd_detach", "i:z", asC11<+Detach>},
      {"thrd_exit", "v:i", exitThread},
      {"thrd_current", "z:", Self},
      {"thrd_equal", "i:zz", Equal},
      {"thrd_yield", "v:", yieldToOthers},
      {"tss_create", "i:pp", createKey},
      {"tss_delete", "v:i", deleteKey},
      {"tss_set", "i:ip", asC11<setSpecific>},
      {"tss_get", "p:i", getSpecific},
  };
  return Table;
}

} // namespace irwhy::exec::libc
