#include "exec/monitor/Violation.h"
#include "exec/Machine.h"
#include "exec/libc/Library.h"
#include "exec/memory/Faults.h"
#include "exec/monitor/AttributeMonitor.h"
#include "exec/monitor/TypeTags.h"
#include "exec/threads/RaceDetector.h"
#include "ir/Print.h"
#include "support/Demangle.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy::exec {

/// The parameter if \p Holder is the function, so that its attribute is found.
static const Value *narrow(const Value *Holder, std::optional<unsigned> Index) {
  const auto *F = dyn_cast<Function>(Holder);
  return F && Index && *Index < F->arg_size() ? F->getArg(*Index) : Holder;
}

static void noteHolders(Finding &Problem, const Contract &Attrs,
                        Attribute::AttrKind Attr, std::optional<unsigned> Index,
                        const LoadedModule &Program) {
  for (const Value *Holder : Attrs.holdersOf(Attr, Index))
    noteAnnotation(Problem, *narrow(Holder, Index),
                   Attribute::getNameFromAttrKind(Attr), Program);
}

/// "%self of @tick", or "argument 1 of @puts".
static std::string parameterName(const Contract &Attrs, unsigned Index) {
  const Function &Callee = Attrs.Callee;
  return (Callee.isDeclaration() || Index >= Callee.arg_size()
              ? "argument " + utostr(Index + 1)
              : operandName(*Callee.getArg(Index))) +
         " of " + operandName(Callee);
}

/// One for the callee and one for the call, if both have the attribute.
static SmallVector<Origin, 2> originsOf(const Contract &Attrs,
                                        Attribute::AttrKind Attr,
                                        std::optional<unsigned> Parameter,
                                        Code Kind) {
  SmallVector<Origin, 2> All;
  for (const Value *Holder : Attrs.holdersOf(Attr, Parameter))
    All.push_back({.Kind = Kind,
                   .Reason = Attribute::getNameFromAttrKind(Attr),
                   .Subject = narrow(Holder, Parameter)});
  return All;
}

Origin originOf(const Contract &Attrs, Attribute::AttrKind Attr,
                std::optional<unsigned> Parameter, Code Kind) {
  return originsOf(Attrs, Attr, Parameter, Kind).front();
}

void reportBrokenCall(Machine &M, const Contract &Attrs,
                      Attribute::AttrKind Attr,
                      std::optional<unsigned> Parameter, const Twine &Action) {
  auto Describe = [&](Finding &Problem) {
    std::string Spelling = Attrs.spell(Attr, Parameter);
    Problem.Message =
        formatv("{0} is marked `{1}`, but {2}{3}",
                Parameter ? parameterName(Attrs, *Parameter)
                          : operandName(Attrs.Callee),
                Spelling, Parameter ? "the function " : "", Action.str());
    Problem.Help = "remove `" + Spelling + "`";
    noteHolders(Problem, Attrs, Attr, Parameter, M.Program);
  };
  for (const Origin &Cause :
       originsOf(Attrs, Attr, Parameter,
                 Parameter ? Code::BrokenAttribute : Code::BrokenEffects))
    M.undefined(Cause, Describe);
}

void describeTailCallArgument(const Value &Local, const LoadedModule &Program,
                              Finding &Problem) {
  Problem.Message =
      "a `tail` call is given the address of " + objectName(Local) +
      ", though `tail` says that it does not touch its caller's stack";
  Problem.Help = "remove `tail`; LLVM adds it where it is safe";
  noteSite(Problem, Local, "allocated here", Program);
}

/// How \p Holder says that memory does not change.
static std::string_view invariantWord(const Value &Holder) {
  const auto *Load = dyn_cast<LoadInst>(&Holder);
  if (!Load)
    return "@llvm.invariant.start";
  return Load->hasMetadata(LLVMContext::MD_invariant_load) ? "!invariant.load"
                                                           : "!tbaa";
}

namespace {

class ViolationDescriber {
public:
  ViolationDescriber(Machine &M, const Violation &Found,
                     const MonitoredAccess &Access, Finding &Problem)
      : M(M), Found(Found), Access(Access), Problem(Problem),
        Name(libc::isErrno(M, Access.Target) ? "errno"
                                             : objectName(*Access.Target.Site)),
        Action(formatv("{0} {1} {2}", describeOperation(*Access.By),
                       Access.Frees ? "frees" : verb(Access.Writes), Name)) {}

  void describe();

private:
  static StringRef verb(bool Writes) { return Writes ? "writes" : "reads"; }
  void noteFirstAccess(const Twine &Label);
  void attribute();
  void noAlias(StringRef Parameter);
  void aliasScope();
  void typeTag();
  void invariant();
  void tailCall();
  void inRange();
  void allocSize();
  void varArg();

  Machine &M;
  const Violation &Found;
  const MonitoredAccess &Access;
  Finding &Problem;
  std::string Name;
  /// "the store writes @x".
  std::string Action;
};

void ViolationDescriber::noteFirstAccess(const Twine &Label) {
  if (Found.FirstAccess)
    noteSite(Problem, *Found.FirstAccess, Label, M.Program);
}

void ViolationDescriber::noAlias(StringRef Parameter) {
  auto How = [](bool Writes, bool IsOwn, bool Frees = false) {
    return formatv("{0} through {1}",
                   Frees    ? "freed"
                   : Writes ? "written"
                            : "read",
                   IsOwn ? "it" : "another pointer")
        .str();
  };
  Problem.Message =
      formatv("{0} is marked `noalias`, but the same bytes of {1} are {2} and "
              "then {3}",
              Parameter, Name, How(Found.FirstWrote, !Found.IsOwn),
              How(Access.Writes, Found.IsOwn, Access.Frees));
  Problem.Label = "then this " +
                  (Access.Frees ? "frees" : verb(Access.Writes)).str() +
                  " them";
  noteFirstAccess("first this " + verb(Found.FirstWrote) + " them");
  Problem.Help = "remove `noalias`, or pass memory that the "
                 "call reaches in no other way";
}

void ViolationDescriber::attribute() {
  const Contract &Attrs = *Found.Attrs;
  std::string Spelling = Attrs.spell(Found.Attribute, Found.Parameter);
  std::string Holder = Found.Parameter ? parameterName(Attrs, *Found.Parameter)
                                       : operandName(Attrs.Callee);
  noteHolders(Problem, Attrs, Found.Attribute, Found.Parameter, M.Program);
  Problem.Help = "remove `" + Spelling + "`";
  switch (Found.Attribute) {
  case Attribute::NoAlias:
    return noAlias(Holder);
  case Attribute::Memory:
    Problem.Message = formatv("{0} during a call to {1}, which is marked `{2}`",
                              Action, Holder, Spelling);
    return;
  case Attribute::Captures:
    Problem.Message = formatv("{0} through a copy of {1} that outlived the "
                              "call, though it is marked `{2}`",
                              Action, Holder, Spelling);
    noteFirstAccess("the pointer is captured here");
    if (Attrs.Site && Attrs.Site != Found.FirstAccess)
      noteSite(Problem, *Attrs.Site, "during this call", M.Program);
    return;
  case Attribute::Writable:
    Problem.Message =
        formatv("{0} is marked `writable`, but {1} is constant", Holder, Name);
    return;
  default:
    Problem.Message = formatv("{0} through {1}, which is marked `{2}`", Action,
                              Holder, Spelling);
  }
}

void ViolationDescriber::aliasScope() {
  Problem.Message = formatv("{0}, and its alias scopes say that it does "
                            "not overlap an earlier {1} of the same bytes",
                            Action, Found.FirstWrote ? "write" : "read");
  noteFirstAccess("this " + verb(Found.FirstWrote) + " them first");
  Problem.Help = "take the scope out of the `!noalias` list. A scope lasts for "
                 "the whole call, unless llvm.experimental.noalias.scope.decl "
                 "starts a new instance of it";
}

void ViolationDescriber::typeTag() {
  const Object &Target = Access.Target;
  std::string Own = describeTypeTag(M.Tags.node(M.Tags.of(*Access.By)));
  std::string Stored = describeTypeTag(
      M.Tags.node(Target.Bytes.typeAt(Found.Address - Target.Base)));
  Problem.Message = formatv("{0} as {1}, but it was stored as {2}, and TBAA "
                            "says that the two never alias",
                            Action, Own, Stored);
  Problem.Label = "read as " + Own;
  if (const Value *Store = M.Monitor.lastWriter())
    noteSite(Problem, *Store, "stored as " + Stored, M.Program);
  Problem.Help = "give both the same `!tbaa`, or drop it from one";
}

void ViolationDescriber::invariant() {
  Problem.Message =
      formatv("{0} changes bytes of {1} that are marked invariant",
              describeOperation(*Access.By), Name);
  const Value &Holder = Found.FirstAccess ? *Found.FirstAccess : *Found.Holder;
  StringRef Word = invariantWord(Holder);
  if (Found.FirstAccess)
    noteAnnotation(Problem, *Found.FirstAccess, Word, M.Program);
  Problem.Help = isa<LoadInst>(Holder)
                     ? formatv("remove `{0}`: here it says that the memory "
                               "never changes for as long as it is allocated",
                               Word)
                           .str()
                     : "call llvm.invariant.end first";
}

void ViolationDescriber::tailCall() {
  const CallBase &Call = *Found.Attrs->Site;
  Problem.Message =
      formatv("{0}, which is on the stack of {1}, during a `tail` call from it",
              Action, operandName(*Call.getFunction()));
  noteAnnotation(Problem, Call, Call.isMustTailCall() ? "musttail" : "tail",
                 M.Program);
  noteSite(Problem, *Access.Target.Site, "allocated here", M.Program);
  Problem.Help =
      "remove `tail`: it tells the optimizer that the callee leaves the "
      "caller's stack alone";
}

void ViolationDescriber::inRange() {
  Problem.Message = formatv("{0} at offset {1}, outside the `inrange` of the "
                            "constant that its address is based on",
                            Action, Access.Bytes.Address - Access.Target.Base);
  noteSite(Problem, *Access.Target.Site, "defined here", M.Program);
  Problem.Help = "remove `inrange` from that getelementptr, or widen it";
}

void ViolationDescriber::allocSize() {
  const Value &Allocator = *cast<CallBase>(Found.Holder)->getCalledOperand();
  Problem.Message =
      formatv("{0} {1} {2} at offset {3} of the block from {4}, which has {5}",
              describeOperation(*Access.By), verb(Access.Writes),
              countOf(Access.Bytes.Size, "byte"),
              Access.Bytes.Address - Found.Block.Address,
              isa<Function>(Allocator) ? demangledBaseName(Allocator.getName())
                                       : "an allocator",
              countOf(Found.Block.Size, "byte"));
  Problem.Label = "this goes past the end";
  noteSite(Problem, *Found.Holder, "allocated here", M.Program);
  Problem.Notes.push_back(
      {formatv("the bytes after it are the allocator's, but {0} tell LLVM that "
               "the block is an object of its own",
               Problem.Where->Compiled.empty()
                   ? "`noalias` and `allocsize`"
                   : "the attributes `malloc` and `alloc_size`")});
  Problem.Help = "check the index, and the size that was allocated";
}

void ViolationDescriber::varArg() {
  const auto &Call = cast<CallBase>(*Access.Target.Site);
  std::string Callee = isa<Function>(Call.getCalledOperand())
                           ? operandName(*Call.getCalledOperand())
                           : "the callee";
  std::string Wanted =
      Found.Wanted ? "`" + typeName(*Found.Wanted) + "`" : "a struct";
  Problem.Where = M.Program.locate(Call);
  noteSite(Problem, *Access.By, "read as " + Wanted, M.Program);
  if (!Found.Parameter) {
    Problem.Message =
        formatv("{0} is given {1}, but reads another as {2}", Callee,
                countOf(Call.arg_size(), "argument"), Wanted);
    Problem.Help = "pass one argument for each that is read";
    return;
  }
  std::string Passed =
      typeName(*Call.getArgOperand(*Found.Parameter)->getType());
  Problem.Message =
      formatv("argument {0} of {1} is passed as `{2}`, but read as {3}",
              *Found.Parameter + 1, Callee, Passed, Wanted);
  Problem.Label = "passed as `" + Passed + "`";
  Problem.Help = "convert it to " + Wanted +
                 " first: LLVM does not promote or convert a variadic argument";
}

void ViolationDescriber::describe() {
  switch (Found.Kind) {
  case Code::OutOfBounds:
    return Found.Holder ? allocSize() : inRange();
  case Code::VarArgMismatch:
    return varArg();
  case Code::BrokenAliasScope:
    return aliasScope();
  case Code::BrokenTBAA:
    return typeTag();
  case Code::BrokenInvariant:
    return invariant();
  case Code::BrokenTailCall:
    return tailCall();
  default:
    return attribute();
  }
}

SmallVector<Origin, 2> causesOf(const Violation &Found,
                                const MonitoredAccess &Access) {
  switch (Found.Kind) {
  case Code::OutOfBounds:
    return {{Found.Kind, Found.Holder ? "allocsize" : "inrange", nullptr,
             Found.Holder}};
  case Code::VarArgMismatch:
    return {{.Kind = Found.Kind, .At = Access.Target.Site}};
  case Code::BrokenAliasScope:
  case Code::BrokenTBAA:
    return {{Found.Kind, Found.Word, nullptr, Found.Holder}};
  case Code::BrokenInvariant:
    return {{Found.Kind, invariantWord(*Found.Holder), nullptr, Found.Holder}};
  case Code::BrokenTailCall:
    return {{Found.Kind, "tail", nullptr, Found.Attrs->Site}};
  default:
    return originsOf(*Found.Attrs, Found.Attribute, Found.Parameter,
                     Found.Kind);
  }
}

} // namespace

void reportViolation(Machine &M, const Violation &Found,
                     const MonitoredAccess &Access) {
  if (Found.Kind == Code::DataRace)
    return M.Races.report(Access);
  for (const Origin &Cause : causesOf(Found, Access))
    M.undefined(
        Cause,
        [&](Finding &Problem) {
          ViolationDescriber(M, Found, Access, Problem).describe();
        },
        Found.Address);
  if (Access.Writes && !M.stopped())
    M.Monitor.goPast(Access);
}

} // namespace irwhy::exec
