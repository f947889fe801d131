// An environment as a list of the things in it that are not zero or ordinary.

#include "ir/Print.h"
#include "refine/counterexample/Present.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy::refine {
namespace {

class Describer {
public:
  Describer(const Environment &In, const Function &Root) : In(In), Root(Root) {}

  std::vector<std::string> run();

private:
  std::string value(const EnvValue &Given) const;
  std::string values(ArrayRef<EnvValue> Lanes) const;
  std::string typed(const EnvValue &Given) const;
  std::string extent(const Region &Each) const;
  std::string call(const Invocation &Invoked) const;
  void addArguments();
  void addEnvironment();
  void addRegion(const Region &Each);
  void addStub(const CalleeStub &Stub, const Twine &Which);

  const Environment &In;
  const Function &Root;
  std::vector<std::string> Lines;
  /// With many objects, those that are there only to be pointed to are left
  /// out.
  const bool UsesPaths = namesByPath(In);
  bool OmitsPointers = false, OmitsEnds = false, ListsMemory = false,
       OmitsMemory = false, OmitsCalls = false;
};

std::string Describer::value(const EnvValue &Given) const {
  const InputValue &Value = Given.Value;
  if (Value.isPointer())
    return placeName(In, Root, Value.Region,
                     Value.Region == key::Absolute
                         ? int64_t(Value.Bits.getZExtValue())
                         : Value.Bits.getSExtValue()) +
           (Value.What == InputValue::Kind::Address ? ", but not based on it"
                                                    : "");
  if (Value.isNumber())
    return formatConstant(Value.Bits, Given.Ty);
  return Value.What == InputValue::Kind::Poison ? "poison" : "undef";
}

std::string Describer::values(ArrayRef<EnvValue> Lanes) const {
  std::string Text =
      join(map_range(Lanes, [&](const EnvValue &Each) { return value(Each); }),
           ", ");
  return Lanes.size() == 1 ? Text : "<" + Text + ">";
}

std::string Describer::typed(const EnvValue &Given) const {
  return (Given.Ty                  ? typeName(*Given.Ty)
          : Given.Value.isPointer() ? "ptr"
                                    : "i" + utostr(Given.Value.width())) +
         " " + value(Given);
}

std::string Describer::extent(const Region &Each) const {
  std::string Text = Each.End == Each.Begin
                         ? "nothing that can be accessed"
                         : countOf(Each.End - Each.Begin, "byte");
  if (Each.Begin != 0)
    Text += " from offset " + itostr(Each.Begin);
  if (Each.Skew != 0)
    Text += ", aligned to only " + utostr(MinAlign(Each.Skew, 0));
  return Text;
}

std::string Describer::call(const Invocation &Invoked) const {
  return (Invoked.Callee.empty() ? operandName(Root) : "@" + Invoked.Callee) +
         "(" +
         join(
             map_range(Invoked.Arguments,
                       [&](ArrayRef<EnvValue> Lanes) { return values(Lanes); }),
             ", ") +
         ")";
}

void Describer::addEnvironment() {
  if (In.FailingAllocation)
    Lines.push_back("the " + ordinal(In.FailingAllocation) +
                    " allocation fails");
  if (In.LacksWeakSymbols)
    Lines.emplace_back("weak symbols are null");
  if (In.FlushesDenormals)
    Lines.emplace_back("denormal inputs count as zero");
  if (In.HasNegativeNaNs)
    Lines.emplace_back("arithmetic makes negative NaNs, as on x86");
}

void Describer::addArguments() {
  for (const Invocation &Each : In.PriorCalls)
    Lines.push_back("after a call to " + call(Each));
  for (auto [Parameter, Lanes] : zip(Root.args(), In.Arguments)) {
    const auto Own =
        std::ranges::find(In.Regions, Parameter.getArgNo(), &Region::Argument);
    Lines.push_back(operandName(Parameter) + (Own != In.Regions.end()
                                                  ? " points to " + extent(*Own)
                                                  : " = " + values(Lanes)));
  }
}

bool isZero(const EnvValue &Given) {
  return Given.Value.isNumber() && Given.Value.Bits.isZero();
}

void Describer::addRegion(const Region &Each) {
  if (Each.Id != key::Absolute && Each.Symbol.empty() && !Each.Argument &&
      (!UsesPaths || Each.Skew != 0))
    Lines.push_back(
        regionName(In, Root, Each.Id) +
        (Each.End == Each.Begin ? " is empty" : " has " + extent(Each)));
  OmitsMemory |= In.Filler == 0 && Each.Cells.empty() && Each.End != Each.Begin;
  std::vector<Region::Cell> Cells = Each.Cells;
  std::ranges::sort(Cells, {}, &Region::Cell::Offset);
  for (const auto &[Offset, Held] : Cells) {
    bool EndsList = Held.IsLink && isZero(Held);
    if (UsesPaths && (EndsList || (isPath(Held) && Held.Ty))) {
      OmitsEnds |= EndsList;
      OmitsPointers = true;
      continue;
    }
    bool IsOrdinary = isZero(Held) && In.Filler == 0 &&
                      !(UsesPaths && Held.Ty && Held.Ty->isPointerTy());
    (IsOrdinary ? OmitsMemory : ListsMemory) = true;
    if (IsOrdinary)
      continue;
    std::string Place = placeName(In, Root, Each.Id, Offset);
    Lines.push_back(UsesPaths && isPath(Held)
                        ? "[" + Place + "] points to an object of its own"
                        : "[" + Place + "] = " + typed(Held));
  }
}

void Describer::addStub(const CalleeStub &Stub, const Twine &Which) {
  SmallVector<std::string> Actions;
  for (const CalleeStub::Write &Each : Stub.Writes)
    if (Stub.Does == CallEffect::Writes || !isZero(Each.Stored))
      Actions.push_back(
          formatv("writes {0} at {1}", typed(Each.Stored),
                  Each.Region ? placeName(In, Root, Each.Region, Each.Offset)
                  : Each.CapturedAt
                      ? formatv("offset {0} of a pointer from a previous call",
                                Each.Offset)
                            .str()
                      : formatv("offset {0} of argument {1}", Each.Offset,
                                *Each.Argument + 1)
                            .str()));
  // The accesses that change nothing are many, and seldom to the point.
  if (Stub.Writes.empty())
    for (auto [Argument, Writes] : Stub.Accesses)
      Actions.push_back(formatv("{0} through argument {1}",
                                Writes ? "writes" : "reads", Argument + 1));
  if (Stub.CallsBack)
    Actions.push_back("calls " + call(*Stub.CallsBack));
  if (Stub.Does == CallEffect::Throws || Stub.Does == CallEffect::NeverReturns)
    Actions.push_back(Stub.Does == CallEffect::Throws ? "throws"
                                                      : "never returns");
  else if (Stub.HandsBack)
    Actions.push_back("returns argument " + utostr(*Stub.HandsBack + 1));
  else if (!all_of(Stub.Result, isZero))
    Actions.push_back("returns " + values(Stub.Result));
  if (Actions.empty()) {
    OmitsCalls |= !Stub.Result.empty() || !Stub.Writes.empty();
    return;
  }
  StringRef Callee = Stub.Callee;
  Lines.push_back(formatv("{0} to {1} {2}", Which.str(),
                          Callee == "*"                ? "a function pointer"
                          : Callee.starts_with("asm ") ? "assembly"
                                                       : "@" + Callee.str(),
                          join(Actions, ", and ")));
}

std::vector<std::string> Describer::run() {
  addArguments();
  for (const Region &Each : In.Regions)
    addRegion(Each);
  if (OmitsPointers)
    Lines.push_back(
        std::string("each other pointer in memory is to an object of its own") +
        (OmitsEnds ? ", or ends a list" : ""));
  std::string Rest =
      ListsMemory || OmitsPointers ? "all other memory" : "all memory";
  if (OmitsMemory)
    Lines.push_back(Rest + " is 0");
  else if (In.Filler != 0 && In.Regions.size() > 1)
    Lines.push_back(Rest + " holds arbitrary bytes");
  size_t BeforeCalls = Lines.size();
  StringMap<unsigned> Counts;
  for (const CalleeStub &Stub : In.Calls)
    addStub(Stub, "the " + ordinal(++Counts[Stub.Callee]) + " call");
  for (const CalleeStub &Stub : make_second_range(In.ReadOnlyCalls))
    addStub(Stub, "the " + ordinal(++Counts[Stub.Callee]) + " distinct call");
  if (OmitsCalls)
    Lines.emplace_back(Lines.size() == BeforeCalls ? "all calls give 0"
                                                   : "all other calls give 0");
  addEnvironment();
  return std::move(Lines);
}

} // namespace

CounterexampleText describeEnvironment(const Environment &In,
                                       const Function &Root) {
  return {functionName(Root), Describer(In, Root).run()};
}

} // namespace irwhy::refine
