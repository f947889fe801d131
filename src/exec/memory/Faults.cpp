#include "exec/memory/Faults.h"
#include "exec/Machine.h"
#include "exec/kernel/Kernel.h"
#include "support/Demangle.h"
#include "support/Text.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/FormatVariadic.h"
#include <csignal>

using namespace llvm;

namespace irwhy::exec {

std::string describeOperation(const Value &Operation) {
  if (const auto *Call = dyn_cast<CallBase>(&Operation)) {
    const auto *Callee = dyn_cast<Function>(Call->getCalledOperand());
    if (!Callee)
      return "the call";
    return "the call to " +
           (Callee->getIntrinsicID()
                ? Intrinsic::getBaseName(Callee->getIntrinsicID()).str()
                : demangledBaseName(Callee->getName()));
  }
  if (const auto *I = dyn_cast<Instruction>(&Operation))
    return std::string("the ") + I->getOpcodeName();
  return "the start of the program";
}

namespace {

class AccessDescriber {
public:
  AccessDescriber(const BadAccess &Attempt, const LoadedModule &Program,
                  Finding &Problem)
      : Attempt(Attempt), Program(Program), Problem(Problem),
        Name(Attempt.Site ? objectName(*Attempt.Site) : "a block") {}

  void describe();

private:
  void say(const Twine &What) {
    Problem.Message =
        (describeOperation(*Attempt.Operation) + " " + What).str();
  }
  StringRef verb() const {
    if (Attempt.What == Access::Kind::Free)
      return "frees";
    return Attempt.What == Access::Kind::Read ? "reads" : "writes";
  }
  void noteOwnSite(const Twine &Detail = "");
  void outOfBounds();
  void misaligned();
  void ended();
  void invalid();
  void pageFault();

  const BadAccess &Attempt;
  const LoadedModule &Program;
  Finding &Problem;
  std::string Name;
};

void AccessDescriber::noteOwnSite(const Twine &Detail) {
  if (Attempt.Site)
    noteSite(
        Problem, *Attempt.Site,
        (isa<GlobalValue>(Attempt.Site) ? "defined here" : "allocated here") +
            Detail,
        Program);
}

void AccessDescriber::outOfBounds() {
  say(formatv("{0} {1} at offset {2} of {3}, which has {4}", verb(),
              countOf(Attempt.Size, "byte"), Attempt.Offset, Name,
              countOf(Attempt.ObjectSize, "byte")));
  Problem.Label = Attempt.Offset < 0 ? "this starts before the object"
                                     : "this goes past the end";
  Problem.Help = Attempt.Offset == 0
                     ? "allocate more, or access it with a narrower type"
                     : "check the index, and the size that was allocated";
  noteOwnSite();
}

void AccessDescriber::misaligned() {
  if (!Attempt.ObjectAlignment)
    return say(
        formatv("assumes `align {0}`, but its address is only aligned to {1}",
                Attempt.Alignment.value(), MinAlign(Attempt.Offset, 0)));
  uint64_t Known =
      commonAlignment(*Attempt.ObjectAlignment, Attempt.Offset).value();
  say(formatv(
      "assumes `align {0}`, but offset {1} of {2} is only aligned to {3}",
      Attempt.Alignment.value(), Attempt.Offset, Name, Known));
  Problem.Help =
      formatv("write `align {0}`, or increase the object's alignment. Without "
              "`align`, an access assumes its type's ABI alignment",
              Known);
  noteOwnSite(", aligned to " + Twine(Attempt.ObjectAlignment->value()));
}

void AccessDescriber::ended() {
  StringRef When, End = "its lifetime ends here";
  if (Problem.Kind == Code::UseAfterReturn) {
    When = "after its stack frame is gone";
    Problem.Help = "put it on the heap, or let the caller allocate it";
  } else if (Problem.Kind == Code::UseOutsideLifetime) {
    When = "outside its lifetime";
    Problem.Help = "keep each access between llvm.lifetime.start and "
                   "llvm.lifetime.end, or drop both markers";
  } else {
    bool Again = Problem.Kind == Code::DoubleFree;
    When = Again ? "a second time" : "after it was freed";
    End = "freed here";
    Problem.Help = Again ? "free it once only" : "free it after its last use";
  }
  say(verb() + " " + Name + " " + When);
  if (Attempt.EndedAt)
    noteSite(Problem, *Attempt.EndedAt, End, Program);
  noteOwnSite();
}

void AccessDescriber::invalid() {
  if (Problem.Kind == Code::InvalidFree) {
    say(Attempt.IsOnHeap ? formatv("frees offset {0} of {1}, not its start",
                                   Attempt.Offset, Name)
                               .str()
                         : "frees " + (Attempt.Site ? Name : "an address") +
                               ", which malloc did not return");
    Problem.Help = "pass free exactly the pointer that malloc returned";
  } else if (Attempt.Site) {
    say(verb() + " the code of " + Name + " as data");
    Problem.Help = "call the function rather than access it";
  } else {
    say(formatv("{0} at address {1:x}, where there is no object", verb(),
                uint64_t(Attempt.Offset)));
    Problem.Help =
        "check the integer that this pointer was made from, and that "
        "it was never narrower than a pointer";
  }
  noteOwnSite();
}

void AccessDescriber::pageFault() {
  auto Say = [&](StringRef Page, StringRef Help) {
    say(formatv("{0} at offset {1} of {2}, in a page that {3}", verb(),
                Attempt.Offset, Name, Page));
    Problem.Help = Help;
  };
  if (Problem.Kind == Code::UseAfterFree)
    Say("is not mapped", "unmap it after its last use");
  else if (Problem.Kind == Code::OutOfBounds)
    Say("is past the end of its file",
        "make the file longer with ftruncate first");
  else
    Say(Problem.Kind == Code::WriteToConstant ? "is read-only"
                                              : "allows no access",
        "allow the access with mprotect first");
  if (Problem.Kind == Code::UseAfterFree && Attempt.EndedAt)
    noteSite(Problem, *Attempt.EndedAt, "pages are unmapped here", Program);
  noteOwnSite();
}

void AccessDescriber::describe() {
  if (Attempt.IsPageFault)
    return pageFault();
  switch (Problem.Kind) {
  case Code::OutOfBounds:
    return outOfBounds();
  case Code::MisalignedAccess:
    return misaligned();
  case Code::InvalidPointer:
  case Code::InvalidFree:
    return invalid();
  case Code::NullDereference:
    say(Attempt.Offset == 0 ? verb().str() + " through a null pointer"
                            : formatv("{0} at offset {1} from a null pointer",
                                      verb(), Attempt.Offset)
                                  .str());
    Problem.Help = "test the pointer for null first. LLVM may delete such an "
                   "access, so do not rely on it to trap";
    return;
  case Code::WrongProvenance:
    say(verb() + " " + objectName(*Attempt.Reached) +
        " through a pointer that is based on another block, which was freed");
    Problem.Help = "compute the address from the new block's pointer, not by "
                   "adding the distance between the blocks to the old pointer";
    if (Attempt.EndedAt)
      noteSite(Problem, *Attempt.EndedAt, "the other block is freed here",
               Program);
    return;
  case Code::WriteToConstant:
    say("writes to " + Name + ", which is constant");
    Problem.Help = "define it with `global`, not `constant`";
    return noteOwnSite();
  case Code::OverlappingCopy:
    say("copies between parts of " + Name + " that overlap");
    Problem.Help = "copy with memmove, or go through another buffer";
    return noteOwnSite();
  default:
    return ended();
  }
}

} // namespace

void describeBadAccess(const BadAccess &Bad, const LoadedModule &Program,
                       Finding &Problem) {
  AccessDescriber(Bad, Program, Problem).describe();
}

static bool isPageFault(const Machine &M, Code Kind, const Access &Attempt,
                        const Object *Target) {
  if (!Target || Attempt.What == Access::Kind::Free ||
      !Target->holds(Attempt.Pointer.low(), Attempt.Size))
    return false;
  return (Kind == Code::UseAfterFree &&
          Target->What == Object::Kind::Mapping) ||
         !M.Objects.permits(*Target, Attempt.Pointer.low(), Attempt.Size,
                            Attempt.What == Access::Kind::Write);
}

static BadAccess toBadAccess(Machine &M, Code Kind, const Access &Attempt,
                             const Object *Target) {
  const APInt &Address = Attempt.Pointer.Bits;
  BadAccess Bad{M.Current, Attempt.What, Attempt.Size, Attempt.Alignment,
                Kind == Code::NullDereference ? Address.getSExtValue()
                                              : int64_t(Attempt.Pointer.low())};
  if (Kind == Code::WrongProvenance)
    Bad.Reached = M.Objects.at(Attempt.Pointer.low())->Site;
  if (!Target)
    return Bad;
  if (!Target->IsFromHarness || Kind != Code::MisalignedAccess) {
    Bad.Offset -= int64_t(Target->Base);
    Bad.ObjectAlignment = Target->Alignment;
  }
  Bad.Site = Target->Site;
  Bad.ObjectSize = Target->size();
  Bad.EndedAt = Target->EndedAt;
  Bad.IsPageFault = isPageFault(M, Kind, Attempt, Target);
  Bad.IsOnHeap = Target->What == Object::Kind::Heap;
  return Bad;
}

Origin causeOfBadAccess(Code Kind, const Object *Target) {
  if (Kind == Code::MisalignedAccess)
    return {Kind, "align"};
  if (!Target)
    return {Kind};
  bool IsFreed = Kind == Code::UseAfterFree || Kind == Code::WrongProvenance;
  return {.Kind = Kind, .Subject = IsFreed ? Target->EndedAt : Target->Site};
}

/// Whether the program would crash there, or its libc abort it.
static bool stopsMachine(const Machine &M, Code Kind, const Access &Attempt,
                         const Object *Target) {
  // Beyond a page from its object, an access may well find nothing mapped.
  constexpr uint64_t Page = 4096;
  switch (Kind) {
  case Code::MisalignedAccess:
    // x86 has aligned moves for vectors, which fault.
    return M.options().RunPastUndefined && Attempt.Ty &&
           Attempt.Ty->isVectorTy() && Attempt.Alignment >= 16 &&
           M.Program.module().getTargetTriple().isX86();
  case Code::OutOfBounds:
  case Code::UseAfterFree:
  case Code::UseAfterReturn:
  case Code::UseOutsideLifetime:
  case Code::WrongProvenance:
    if (!Target || Kind == Code::WrongProvenance)
      return Attempt.Size > M.options().Limit.MemoryBytes;
    return SaturatingAdd(Attempt.Pointer.low() - Target->Base + Page,
                         Attempt.Size) > Target->size() + (2 * Page);
  default:
    return Kind != Code::OverlappingCopy;
  }
}

void reportBadAccess(Machine &M, Code Kind, const Access &Attempt,
                     const Object *Target) {
  auto Describe = [&](Finding &Problem) {
    describeBadAccess(toBadAccess(M, Kind, Attempt, Target), M.Program,
                      Problem);
    if (const Origin *MadeBy = M.originOf(Attempt.Pointer);
        MadeBy && Attempt.Pointer.has(mark::Poison) && MadeBy->At != M.Current)
      noteSite(Problem, *MadeBy->At, "the address is computed here", M.Program);
  };
  // A replay that watches the address keeps the entry of a freed block.
  uint64_t Address = Target ? 0 : Attempt.Pointer.low();
  bool Faults = isPageFault(M, Kind, Attempt, Target);
  // A collector may protect pages in order to learn of accesses to them.
  if (Faults && Kind != Code::UseAfterFree &&
      kernel::hasSignalHandler(M, Kind == Code::OutOfBounds ? SIGBUS : SIGSEGV))
    M.unsupported(
        "an access to a protected page, which a signal handler may catch");
  else if (Faults || stopsMachine(M, Kind, Attempt, Target))
    M.fatal(causeOfBadAccess(Kind, Target), Describe, Address);
  else
    M.undefined(causeOfBadAccess(Kind, Target), Describe, Address);
}

} // namespace irwhy::exec
