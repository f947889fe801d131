#include "exec/native/NativeCalls.h"
#include "exec/Linker.h"
#include "exec/Machine.h"
#include "exec/libc/Files.h"
#include "exec/libc/Variables.h"
#include "exec/monitor/AttributeMonitor.h"
#include "exec/native/NativeLibraries.h"
#include "exec/threads/RaceDetector.h"
#include "exec/threads/Scheduler.h"
#include "ir/Print.h"
#include "support/Subprocess.h"
#include "support/Text.h"
#include "llvm/Support/SaveAndRestore.h"
#include <csignal>
#include <unistd.h>

using namespace llvm;

namespace irwhy::exec {

using native::Request;

NativeCalls::NativeCalls(Machine &M, const NativeLibraries &Linked)
    : M(M), Linked(Linked) {}

NativeCalls::~NativeCalls() = default;

//===----------------------------------------------------------------------===//
// The process
//===----------------------------------------------------------------------===//

std::unique_ptr<NativeCalls> NativeCalls::start(Machine &M,
                                                const NativeLibraries &Linked) {
  std::unique_ptr<NativeCalls> New(new NativeCalls(M, Linked));
  // The first of a name counts. With late binding, a call would write.
  std::vector<std::string> Environment = {"LD_BIND_NOW=1"};
  append_range(Environment, M.options().Environment);
  for (char **Each = environ; *Each; ++Each)
    Environment.emplace_back(*Each);
  if (Error Failure = Subprocess::start({.Executable = Linked.Executable,
                                         .Environment = Environment,
                                         .Folder = M.options().Folder,
                                         .MemoryBytes = uint64_t(1) << 40,
                                         .IsConfined = false})
                          .moveInto(New->Process)) {
    M.giveUp(Code::Unsupported, "the libraries cannot be started: " +
                                    toString(std::move(Failure)));
    return nullptr;
  }
  New->Shared.emplace(M, New->Process->id(),
                      std::bind_front(&NativeCalls::makeClosure, New.get()));
  if (std::optional<Message> Started = New->receive())
    for (auto [Stream, Given] : zip(New->Streams, Started->Slots))
      Stream = Given.Words[0];
  New->findSymbols();
  return M.stopped() ? nullptr : std::move(New);
}

void NativeCalls::findSymbols() {
  for (const GlobalValue &Symbol : M.Program.module().global_values()) {
    if (!NativeLibraries::mayDefine(Symbol) || Symbol.use_empty())
      continue;
    uint64_t Address = Linked.Defined.lookup(Symbol.getName());
    if (!Address)
      if (auto Found = exchange({{Request::LookUp}}, Symbol.getName()))
        Address = Found->Head.Address;
    if (!Address)
      continue;
    if (&M.Linked.resolve(Symbol) != &Symbol)
      M.unsupported("a library that replaces libc's " + operandName(Symbol));
    Addresses[&Symbol] = Address;
    if (const auto *F = dyn_cast<Function>(&Symbol))
      Declarations[Address] = F;
  }
}

uint64_t NativeCalls::placeOf(const GlobalValue &Symbol) const {
  return Symbol.getParent() == &M.Program.module()
             ? Linked.Imported.lookup(Symbol.getName())
             : 0;
}

void NativeCalls::takeOutput() {
  for (const auto &[To, Text] :
       {std::pair(Stream::Out, Process->takeStdout()),
        std::pair(Stream::Err, Process->takeStderr())}) {
    if (Text.empty())
      continue;
    M.Monitor.changeHiddenState("does input or output");
    ++M.Interactions;
    M.print(To, Text);
  }
}

/// For a process that ended before it answered.
void NativeCalls::reportEnd() {
  using enum ChildResult::Ending;
  HasEnded = true;
  const ChildResult &End = Process->wait(1);
  std::string Stderr = Process->takeStderr();
  takeOutput();
  M.print(Stream::Err, Stderr);
  if (Site && End.How == Exited)
    return M.exit(End.Number, /*RunHandlers=*/true);
  if (Site && End.How == Crashed && End.Number == SIGABRT &&
      Site->doesNotReturn())
    return M.abort();

  std::string Where = !Site    ? "a library's constructor or destructor"
                      : Callee ? operandName(*Callee)
                               : "the function that is called";
  if (End.How == Crashed)
    M.giveUp(Code::LibraryCrash,
             Where + " crashes in machine code, with " + End.describeStatus(),
             "irwhy cannot see whether the library or its caller is at fault; "
             "check the arguments, or give irwhy the library's source");
  else if (End.How == OutOfTime || End.How == Stalled)
    M.giveUp(Code::StepLimit,
             Where + (End.How == Stalled ? " waits, and does not return"
                                         : " does not return in time"),
             End.How == Stalled ? "" : "raise the limit with `--max-steps`");
  else
    M.giveUp(Code::Unsupported, "the libraries' process " + End.describeEnd());
  if (StringRef Last = lastLineOf(Stderr); !Last.empty())
    M.addNote("its last output is " + quote(Last, 300));
}

std::optional<NativeCalls::Message> NativeCalls::receive() {
  constexpr double StepsPerSecond = 1e9, LeastSeconds = 1;
  double Seconds =
      LeastSeconds + (double(M.options().Limit.Steps) / StepsPerSecond);
  auto Receive = [&](auto *Into, size_t Count) {
    return Process->receive(
        {reinterpret_cast<char *>(Into), Count * sizeof(*Into)}, Seconds);
  };
  Message In{};
  if (Receive(&In.Head, 1)) {
    In.Slots.resize(In.Head.Slots);
    if (Receive(In.Slots.data(), In.Slots.size())) {
      if (In.Head.What == Request::Threw)
        M.unsupported("an exception that leaves a library");
      else if (In.Head.What == Request::CalledBackFromThread)
        M.unsupported("a library's own thread that calls the program, reads "
                      "its input or resizes its memory");
      return M.stopped() ? std::nullopt : std::optional(In);
    }
  }
  reportEnd();
  return std::nullopt;
}

/// Nothing if the run has stopped.
std::optional<NativeCalls::Message> NativeCalls::exchange(Message Out,
                                                          StringRef Name) {
  if (HasEnded)
    M.unsupported("a call to a library that has called exit");
  if (M.stopped())
    return std::nullopt;
  Out.Head.Slots = Out.Slots.size();
  Out.Head.NameBytes = Name.size();
  Process->send(
      (StringRef(reinterpret_cast<const char *>(&Out.Head), sizeof(Out.Head)) +
       StringRef(reinterpret_cast<const char *>(Out.Slots.data()),
                 Out.Slots.size_in_bytes()) +
       Name)
          .str());
  return receive();
}

void NativeCalls::mapObjects() {
  constexpr uint64_t BytesAtOnce = 16 << 20;
  uint64_t Needed = M.Objects.nextAddress();
  if (Needed <= MappedTop)
    return;
  if (auto Mapped = exchange(
          {{.What = Request::Map, .Address = alignTo(Needed, BytesAtOnce)}}))
    MappedTop = Mapped->Head.Address;
  if (Needed > MappedTop)
    M.giveUp(Code::MemoryLimit, "the libraries' process is out of memory");
}

/// Lets the libraries run, and serves their requests, until they answer \p Out.
std::optional<NativeCalls::Message> NativeCalls::run(Message Out) {
  // A switch to the other process and back takes about as long.
  constexpr int64_t StepsOfExchange = 10'000;
  Type *Int = Type::getInt32Ty(M.Program.module().getContext());
  if (!std::exchange(HasSharedImports, true))
    for (const auto &Each : Linked.Imported)
      Shared->share(Scalar::integer(64, Each.second));
  SaveAndRestore Nested(Depth, Depth + 1);
  for (unsigned OwnDepth = Depth;;) {
    mapObjects();
    Shared->handOver();
    // A program that never names errno has none.
    const Scalar &Errno = M.Libc.Errno;
    if (Errno.Object)
      Out.Head.Errno = int32_t(
          decode(M, {&M.Objects.entry(Errno.Object), 0}, Int).front().low());
    M.Fuel -= StepsOfExchange;
    M.Races.release(Released);
    int32_t Before = Out.Head.Errno;
    std::optional<Message> In = exchange(std::move(Out));
    if (!In)
      return In;
    M.Races.acquire(Released);
    takeOutput();
    if (Site && In->Head.Errno != Before)
      libc::initialize(M, libc::Call{M, *Site, "", "", {}, {}}.errnoAddress(),
                       Int, Scalar::integer(32, In->Head.Errno));
    if (In->Head.What == Request::Answer)
      return In;

    std::optional<native::Slot> Result =
        In->Head.What == Request::Callback ? callBack(*In) : callShared(*In);
    if (Depth != OwnDepth)
      M.unsupported("callbacks from libraries in two threads at once");
    if (!Result || M.stopped())
      return std::nullopt;
    Out = {{Request::Answer}, {*Result}};
  }
}

void NativeCalls::finish() {
  if (HasEnded || M.stopped())
    return;
  mapObjects();
  Shared->handOver();
  native::Header Exit{Request::Exit};
  Process->send({reinterpret_cast<const char *>(&Exit), sizeof(Exit)});
  constexpr double Seconds = 10;
  Process->wait(Seconds);
  HasEnded = true;
  takeOutput();
}

//===----------------------------------------------------------------------===//
// One call
//===----------------------------------------------------------------------===//

/// Shares what \p Value points to, and gives the bits for the library.
Scalar NativeCalls::passValue(const Scalar &Value, bool MayBeKept) {
  if (Value.Object)
    for (auto [Ours, Theirs] : zip(libc::allStreams(M), Streams))
      if (Ours.Object == withoutBase(Value.Object))
        return Scalar::integer(64, Theirs);
  if (!Value.Object)
    M.dependOn(Value, "a value that a library is given");
  Shared->share(Value, MayBeKept);
  APInt Open = Value.has(mark::Poison) ? APInt::getAllOnes(Value.width())
                                       : Value.undefMask();
  APInt Filler = APInt::getSplat(alignTo(Value.width(), 8),
                                 APInt(8, M.options().NativeFiller))
                     .trunc(Value.width());
  return {(Value.Bits & ~Open) | (Filler & Open)};
}

Scalar NativeCalls::receivePointer(uint64_t Address) {
  for (auto [Ours, Theirs] : zip(libc::allStreams(M), Streams))
    if (Address == Theirs && Ours.Object)
      return M.pointerTo(M.Objects.entry(Ours.Object));
  return Shared->pointerAt(Address);
}

void NativeCalls::checkArguments(ArrayRef<Lanes> Arguments) {
  // clang and rustc say `noundef` where it holds, and pass padding elsewhere.
  bool StatesNoUndef = M.Program.module().getNamedMetadata("llvm.ident");
  for (auto [Index, Argument] : enumerate(Arguments)) {
    if (Argument.size() != 1)
      continue;
    const Scalar &Value = Argument.front();
    if (!StatesNoUndef &&
        (Value.has(mark::Poison) || Value.undefMask().isAllOnes()))
      M.requireDefined(Value, "argument " + Twine(Index + 1) +
                                  " of a call to a library");
    if (!Value.Object)
      continue;
    if (const Object &Target = M.Objects.entry(Value.Object);
        !Target.isNamedBy(Value.Object) || Target.State != Object::Life::Live)
      M.giveUp(Code::Unsupported,
               "argument " + Twine(Index + 1) +
                   " points to memory whose lifetime has ended, and irwhy "
                   "cannot see whether the library uses it");
  }
}

Lanes NativeCalls::call(const CallBase &Call, const Function *Declared,
                        uint64_t Address, ArrayRef<Lanes> Arguments) {
  SaveAndRestore InCall(Site, &Call);
  SaveAndRestore Calling(Callee, Declared);
  Expected<native::Signature> Called = native::Signature::of(Call, Callee);
  if (!Called) {
    M.unsupported(toString(Called.takeError()));
    return {};
  }
  checkArguments(Arguments);
  ++M.HiddenChanges;
  M.Threads.noteOrderMatters();

  bool IsAudited = startAudit(Arguments);
  SmallVector<Lanes> Passed(Arguments);
  for (auto [Index, Argument] : enumerate(Passed)) {
    bool IsPointer = Call.getArgOperand(Index)->getType()->isPointerTy();
    if (IsPointer && !Call.onlyReadsMemory(Index))
      Shared->expectWrite(Argument.front());
    for (Scalar &Lane : Argument)
      Lane = passValue(Lane, /*MayBeKept=*/!IsPointer);
  }
  std::optional<Message> Answer =
      run({{.What = Request::Call,
            .WritesVariables = IsAudited && !mayWriteVariables(Arguments),
            .Result = Called->result(),
            .Address = Address},
           Called->packArguments(Passed)});
  if (!Answer)
    return {};
  if (IsAudited)
    finishAudit(Arguments);
  // During the call, a copy that was kept is still based on the argument.
  for (auto [Index, Argument] : enumerate(Arguments))
    if (Call.getArgOperand(Index)->getType()->isPointerTy() &&
        !Call.doesNotCapture(Index))
      passValue(Argument.front(), /*MayBeKept=*/true);
  if (Answer->Head.WritesVariables)
    M.Monitor.changeHiddenState("writes to a variable of its library");

  Lanes Result =
      Called->unpackResult(Answer->Slots.front(),
                           std::bind_front(&NativeCalls::receivePointer, this));
  if (Call.hasRetAttr(Attribute::NoAlias) && Result.front().Object)
    Shared->forgetKept(M.Objects.entry(Result.front().Object));
  return Result;
}

} // namespace irwhy::exec
