#include "codegen/Replay.h"
#include "codegen/NativeMatch.h"
#include "exec/Machine.h"
#include "ir/Print.h"
#include "refine/UseGraph.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Support/FormatVariadic.h"
#include <csignal>

using namespace llvm;
using namespace irwhy::exec;
using namespace irwhy::refine;

namespace irwhy::codegen {
namespace {

using Ending = Outcome::Ending;

class Replay {
public:
  Replay(const FunctionsUnderTest &Code, FunctionHarness &Src,
         const Function &Root, const Environment &In, const Record &Expected)
      : Code(Code), Process(Code.Process), Src(Src), Root(Root), In(In),
        Expected(Expected),
        Memory(Process, Code.Image, *Root.getParent(), In, Src.memory()),
        Due(Expected.Calls) {}

  MachineRun run();
  Observation observe();

private:
  using Reply = std::optional<Runner::Reply>;

  uint64_t helperFor(const Value &Wrapped) const {
    return Code.Image.Addresses.lookup(Code.Wrapped.Symbols.lookup(&Wrapped));
  }
  const CalleeStub &stubOf(const OutsideCall &Call) const {
    return Call.Event ? In.Calls[Call.Stub]
                      : In.ReadOnlyCalls.find(Call.Stub)->second;
  }
  uint64_t targetOf(const OutsideCall &Call) const {
    return Call.Callee ? Memory.addressOf(*Call.Callee) : Call.Target;
  }
  bool goesOn() const {
    return Result.Obstacle.empty() && Result.Found.Is != Refinement::Fails;
  }
  Reply resume(IrwhyRequest How, uint64_t First = 0, uint64_t Second = 0);

  std::string findObstacle() const;
  Reply start();
  Lanes readValues(ArrayRef<ObservedValue> Like);
  void differs(const Twine &Change);
  Lanes compare(const Snapshot &Shown, const CallBase *Event,
                bool HasTarget = false);
  const OutsideCall *takeCallTo(uint64_t Address);
  /// Returns whether the callee returns.
  bool standIn(const OutsideCall &Call);
  void checkSignal(const Runner::Reply &Got);
  void checkEnd(const Reply &Got);

  const FunctionsUnderTest &Code;
  Runner &Process;
  FunctionHarness &Src;
  const Function &Root;
  const Environment &In;
  const Record &Expected;
  NativeMemory Memory;
  /// The calls that it has yet to make.
  ArrayRef<OutsideCall> Due;
  /// The lanes that it passed, by the source's event.
  DenseMap<size_t, Lanes> Passed;
  MachineRun Result;
};

/// The x87 takes some encodings for invalid that APFloat takes for numbers.
bool isOddlyEncoded(const EnvValue &Each) {
  return Each.Ty && Each.Ty->isX86_FP80Ty() &&
         APFloat(APFloat::x87DoubleExtended(), Each.Value.Bits)
                 .bitcastToAPInt() != Each.Value.Bits;
}

bool startsVaList(const Function &Root) {
  return any_of(closureOf(Root), [](const GlobalValue *Each) {
    const auto *F = dyn_cast<Function>(Each);
    return F && F->getIntrinsicID() == Intrinsic::vastart;
  });
}

std::string Replay::findObstacle() const {
  if (!Memory.addressOf(Root))
    return "it has no symbol";
  if (!helperFor(Root))
    return "irwhy cannot make a call of its type and convention";
  if (constexpr uint64_t MaxStackBytes = 64 << 20;
      Src.machine().Objects.sparseStackBytes() > MaxStackBytes)
    return "it needs more stack than the harness has";
  if (Expected.Ended.NeverEnds)
    return "it never ends";
  if (!In.PriorCalls.empty() || Expected.FailedToAllocate ||
      Expected.StatedOtherRounding || In.FlushesDenormals ||
      In.LacksWeakSymbols || any_of(In.Arguments, [](const auto &Each) {
        return any_of(Each, isOddlyEncoded);
      }))
    return "the harness cannot set up this input";
  if (!Expected.Ended.Stdout.empty() &&
      any_of(In.Regions, std::mem_fn(&Region::IsStream)))
    return "it prints through a `FILE`";
  for (const OutsideCall &Call : Due) {
    const CalleeStub &Stub = stubOf(Call);
    if (Call.At->isInlineAsm())
      return "the interpreter cannot run its inline assembly";
    if (Stub.Does == CallEffect::Throws || Stub.CallsBack)
      return "the harness cannot throw an exception or call back";
    if (!helperFor(*Call.At) || !targetOf(Call) ||
        (!Call.Callee && Call.Target < Windows(64).base(1)))
      return "irwhy cannot stand in for " + calleeName(*Call.At);
  }
  return "";
}

Replay::Reply Replay::resume(IrwhyRequest How, uint64_t First,
                             uint64_t Second) {
  // Even under an emulator, it is faster than the interpreter.
  constexpr double LeastSeconds = 0.5, SecondsPerStep = 1e-6;
  return Process.run(How, First, Second,
                     LeastSeconds +
                         (double(Expected.Ended.Steps) * SecondsPerStep));
}

/// It did something else where the source made its next call, or ended.
void Replay::differs(const Twine &Change) {
  const auto *Next = find_if(Due, std::mem_fn(&OutsideCall::Event));
  bool IsEnd = Next == Due.end();
  Result.Found = {Refinement::Fails, Difference::Kind::Call,
                  (Change + ", where the IR " +
                   (!IsEnd ? "calls " + calleeName(*Next->At)
                           : refine::describeEnd(Expected.Ended)))
                      .str(),
                  IsEnd ? Expected.Return : Next->At};
  // The code generator has its own code for some functions of libc.
  if (!IsEnd && stubOf(*Next).IsKnownToLLVM)
    Result.Obstacle = "the code generator may replace " + calleeName(*Next->At);
}

Lanes Replay::readValues(ArrayRef<ObservedValue> Like) {
  auto SizeOf = [](const ObservedValue &Each) {
    return sizeof(uint64_t) * Each.Value.Bits.getNumWords();
  };
  size_t Size = sum_of(map_range(Like, SizeOf));
  std::string Packed =
      Process.read(Code.Image.Addresses.lookup(ValuesSymbol), Size)
          .value_or(std::string(Size, 0));
  Lanes Found;
  StringRef Rest = Packed;
  for (const ObservedValue &Each : Like) {
    Found.push_back(
        {unpackBits(Rest.take_front(SizeOf(Each)), Each.Value.width())});
    Rest = Rest.drop_front(SizeOf(Each));
  }
  return Found;
}

Lanes Replay::compare(const Snapshot &Shown, const CallBase *Event,
                      bool HasTarget) {
  // An indirect call has got to the right place already.
  Lanes Found = readValues(ArrayRef(Shown.Values).drop_back(HasTarget));
  Difference Worst = matchNative(
      Shown, {Src.machine(), Src.memory(), In, Root, Found, {}, Event}, Memory,
      Process);
  if (!Worst.Src)
    Worst.Src = Event ? Event : Expected.Return;
  if (Worst.Is == Refinement::Fails && Worst.What == Difference::Kind::Memory &&
      startsVaList(Root))
    Result.Obstacle = "only the target knows what a `va_list` holds";
  if (Worst.Is != Refinement::Holds)
    Result.Found = std::move(Worst);
  return Found;
}

/// A call with no effects may have been deleted.
const OutsideCall *Replay::takeCallTo(uint64_t Address) {
  for (const OutsideCall &Call : Due) {
    // RISC-V ignores the lowest bit of a target.
    if ((targetOf(Call) | 1) == (Address | 1)) {
      Due = ArrayRef(&Call + 1, Due.end());
      return &Call;
    }
    if (Call.Event)
      break;
  }
  return nullptr;
}

bool Replay::standIn(const OutsideCall &Call) {
  const CalleeStub &Stub = stubOf(Call);
  Lanes Given =
      compare(Call.Event ? Expected.Events[*Call.Event].Shown : Call.Shown,
              Call.At, Call.Target != 0);
  if (!Call.Event && Result.Found.Is == Refinement::Fails)
    Result.Obstacle = "the code generator may delete or move a call to " +
                      calleeName(*Call.At);
  if (Call.Event && Result.Found.Shown)
    Result.Found.Shown->Call = Call.Stub;
  if (!goesOn() || Stub.Does == CallEffect::NeverReturns)
    return false;
  if (Call.Event)
    Passed[*Call.Event] = Given;

  auto LanesOf = [&](unsigned Argument) {
    ArrayRef Rest = Given;
    auto Count = [&](unsigned Index) {
      return Src.machine()
          .Types.of(Call.At->getArgOperand(Index)->getType())
          .Leaves.size();
    };
    for (unsigned Index : seq(Argument))
      Rest = Rest.drop_front(Count(Index));
    return Rest.take_front(Count(Argument));
  };
  for (const CalleeStub::Write &Each : Stub.Writes)
    Memory.write(
        Each.Offset +
            (Each.Region ? Memory.anchorOf(Each.Region)
             : Each.Argument
                 ? LanesOf(*Each.Argument).front().low()
                 : Passed[Each.CapturedAt->first][Each.CapturedAt->second]
                       .low()),
        Each.Stored);

  SmallVector<APInt> Returned;
  for (auto [Index, Leaf] :
       enumerate(Src.machine().Types.of(Call.At->getType()).Leaves))
    Returned.push_back(Index < Stub.Result.size() &&
                               Stub.Result[Index].Value.width() == Leaf.Width
                           ? Memory.bitsOf(Stub.Result[Index])
                           : APInt(Leaf.Width, 0));
  for (unsigned Index : reverse(seq(Call.At->arg_size())))
    if ((Stub.HandsBack == Index ||
         Call.At->paramHasAttr(Index, Attribute::Returned)) &&
        Call.At->getArgOperand(Index)->getType() == Call.At->getType())
      Returned =
          to_vector(map_range(LanesOf(Index), std::mem_fn(&Scalar::Bits)));
  Process.write(Code.Image.Addresses.lookup(ValuesSymbol), packLanes(Returned));
  return true;
}

void Replay::checkSignal(const Runner::Reply &Got) {
  for (const Function &F : *Root.getParent()) {
    if (!F.isDeclarationForLinker() || isFromLibc(F) ||
        Memory.addressOf(F) != Got.Address || Got.Address == 0)
      continue;
    differs("calls " + operandName(F));
    // The interpreter makes some calls without a record, and the code generator
    // adds calls of its own.
    LibFunc Known = NotLibFunc;
    if (!F.isDeclaration() || F.onlyReadsMemory() ||
        F.hasFnAttribute(Attribute::AllocKind) ||
        F.hasFnAttribute(Attribute::AllocSize) ||
        F.getName().starts_with("__") ||
        TargetLibraryInfoImpl(F.getParent()->getTargetTriple())
            .getLibFunc(F, Known))
      Result.Obstacle = "irwhy cannot stand in for " + operandName(F);
    return;
  }
  differs(formatv("crashes with signal {0} ({1})", Got.Signal,
                  strsignal(int(Got.Signal))));
  if (Got.Signal == SIGILL && Code.On.isEmulated())
    Result.Obstacle = formatv("{0} lacks an instruction that it uses",
                              Code.On.Target->Emulator);
}

void Replay::checkEnd(const Reply &Got) {
  if (!Got) {
    const ChildResult &Ended = Process.process().wait(0);
    constexpr uint64_t StepsOfRestart = 5'000'000;
    Result.Cost += StepsOfRestart;
    if (Ended.How == ChildResult::Ending::OutOfTime)
      return differs("never ends");
    Result.Obstacle = "the harness " + Ended.describeEnd();
    return;
  }
  if (Got->Kind == IrwhyRefused) {
    Result.Obstacle = "it allocates more than the harness has";
    return;
  }
  bool Traps = Got->Kind == IrwhySignal &&
               is_contained({SIGILL, SIGTRAP, SIGABRT}, int(Got->Signal));
  bool HasCallsLeft = any_of(Due, std::mem_fn(&OutsideCall::Event));
  if (Expected.Ended.How == Ending::Aborted && Traps && !HasCallsLeft)
    return;
  if (Got->Kind == IrwhySignal)
    return checkSignal(*Got);
  if (HasCallsLeft || Expected.Ended.How != Ending::Exited)
    return differs("returns");
  compare(Expected.Last, nullptr);
  Outcome Printed;
  Printed.Stdout = Process.process().takeStdout();
  Printed.Stderr = Expected.Ended.Stderr;
  if (std::optional<std::string> Change =
          compareOutput(Expected.Ended, Printed);
      Change && goesOn())
    Result.Found = {Refinement::Fails, Difference::Kind::Call, *Change};
}

/// It gives nothing if there is an obstacle.
Replay::Reply Replay::start() {
  Result.Obstacle = findObstacle();
  if (goesOn())
    Result.Obstacle = Memory.setUp();
  if (!goesOn())
    return std::nullopt;
  SmallVector<APInt> Arguments;
  for (ArrayRef<EnvValue> Argument : In.Arguments)
    for (const EnvValue &Each : Argument)
      Arguments.push_back(Memory.bitsOf(Each));
  Process.write(Code.Image.Addresses.lookup(ValuesSymbol),
                packLanes(Arguments));
  Process.process().takeStdout();
  return resume(IrwhyCall, helperFor(Root), Memory.addressOf(Root));
}

MachineRun Replay::run() {
  Reply Got = start();
  if (!goesOn())
    return Result;
  while (const OutsideCall *Call = Got && Got->Kind == IrwhySignal
                                       ? takeCallTo(Got->Address)
                                       : nullptr) {
    Got = resume(IrwhyJump, helperFor(*Call->At));
    if (!Got || Got->Kind != IrwhyInStub)
      break;
    if (!standIn(*Call))
      return Result;
    Got = resume(IrwhyReturn);
  }
  checkEnd(Got);
  return Result;
}

Observation Replay::observe() {
  // An address of the module's own differs between two executables.
  auto IsComparable = [](const ObservedValue &Each) {
    return Each.How == ObservedValue::Points::Nowhere && !Each.Value.Marks;
  };
  if (Expected.Ended.How != Ending::Exited ||
      !all_of(Expected.Last.Values, IsComparable) ||
      any_of(Expected.Last.Views,
             [](const ObjectView &Each) { return !Each.Pointers.empty(); }) ||
      any_of(In.Regions,
             [](const Region &Each) {
               return any_of(Each.Cells, [](const Region::Cell &Cell) {
                 return Cell.Held.Value.isPointer();
               });
             }) ||
      !all_of(Due,
              [](const OutsideCall &Each) { return Each.At->isInlineAsm(); }))
    return {.Obstacle = "two builds cannot be compared on this input"};
  Due = {};
  // The assembly may use memory that the interpreter has not.
  for (unsigned Index : seq<unsigned>(1, In.Regions.size()))
    Src.memory().peek(Index, 0);
  Reply Got = start();
  if (!Got || Got->Kind != IrwhyDone)
    return {.Obstacle = goesOn() ? "it does not return" : Result.Obstacle};

  SmallVector<std::string> Values;
  for (auto [Lane, Like] :
       zip_equal(readValues(Expected.Last.Values), Expected.Last.Values))
    Values.push_back(formatConstant(Lane.Bits, Like.Ty));
  Observation Seen{Values.empty() ? "returns"
                                  : "returns " + join(Values, ", ")};
  for (const auto &[Index, Begin, Initial] : Memory.extents())
    Seen.Memory +=
        Process
            .read(Memory.anchorOf(In.Regions[Index].Id) + Begin, Initial.size())
            .value_or("");
  return Seen;
}

} // namespace

MachineRun replay(const FunctionsUnderTest &Code, FunctionHarness &Src,
                  const Function &Root, const Environment &In,
                  const Record &Expected) {
  return Replay(Code, Src, Root, In, Expected).run();
}

Observation observe(const FunctionsUnderTest &Code, FunctionHarness &Src,
                    const Function &Root, const Environment &In,
                    const Record &Expected) {
  return Replay(Code, Src, Root, In, Expected).observe();
}

} // namespace irwhy::codegen
