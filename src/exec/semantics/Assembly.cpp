// Inline assembly, as far as programs use it for what C cannot say: to hide a
// value from the optimizer, to order memory, to spin, to ask the processor
// about itself, and to call the kernel.
//
// Inputs are put in named registers, the few known instructions run on those,
// and outputs are read back:
//
//   asm "rdtsc", "={ax},={dx}"()      ; rdtsc sets "a" and "d"
//   asm "", "=r,0"(i32 %x)            ; %x goes in "$0", and comes out again

#include "exec/Machine.h"
#include "exec/kernel/Kernel.h"
#include "exec/memory/Access.h"
#include "exec/semantics/Semantics.h"
#include "exec/semantics/x86/Processor.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace irwhy::exec {
namespace {

/// "a" for any width of x86's first register, and "$1" for an operand that the
/// compiler places.
std::string registerNamed(StringRef Spelling) {
  StringRef Name = Spelling.trim(" \t%{}");
  if (Name.consume_front("$"))
    return "$" + Name.ltrim('{').take_while(isDigit).str();
  if (Name.size() == 3 && (Name[0] == 'e' || Name[0] == 'r') &&
      !isDigit(Name[1]))
    Name = Name.drop_front();
  return (Name.size() == 2 && Name[1] == 'x' ? Name.take_front() : Name).str();
}

/// Takes the first of each choice between dialects, as in `xchg$(q$|$)`.
std::string inATTSyntax(StringRef Text) {
  std::string Result;
  while (!Text.empty()) {
    auto [Before, Rest] = Text.split("$(");
    auto [Choices, After] = Rest.split("$)");
    Result += (Before + Choices.split("$|").first).str();
    Text = After;
  }
  return Result;
}

class AssemblyRunner {
public:
  AssemblyRunner(Machine &M, const CallBase &Call)
      : M(M), Call(Call), Assembly(*cast<InlineAsm>(Call.getCalledOperand())),
        Constraints(Assembly.ParseConstraints()) {}

  void run();

private:
  struct Register {
    Lanes Value;
    /// Null once an instruction has written it. It then has 64 bits.
    Type *Ty = nullptr;
  };

  std::string registerOf(size_t Operand) const;
  uint64_t read(StringRef Name);
  void write(StringRef Name, const Scalar &Value) {
    Registers[Name] = {{Value}};
  }
  void writePair(const Scalar &Wide);
  void callSystem();
  bool execute(StringRef Statement);
  std::optional<Lanes> readOutput(size_t Operand, Type *Ty);

  Machine &M;
  const CallBase &Call;
  const InlineAsm &Assembly;
  const InlineAsm::ConstraintInfoVector Constraints;
  StringMap<Register> Registers;
};

std::string AssemblyRunner::registerOf(size_t Operand) const {
  const auto &Codes = Constraints[Operand].Codes;
  StringRef First = Codes.empty() ? "" : StringRef(Codes.front());
  if (unsigned Tied = 0; to_integer(First, Tied))
    return registerOf(Tied);
  return First.starts_with("{") ? registerNamed(First) : "$" + utostr(Operand);
}

/// A register that was given nothing reads as zero.
uint64_t AssemblyRunner::read(StringRef Name) {
  const Lanes &Value = Registers[Name].Value;
  if (Value.empty())
    return 0;
  M.dependOn(Value.front(), "the inline assembly");
  return Value.front().low();
}

/// In edx and eax.
void AssemblyRunner::writePair(const Scalar &Wide) {
  write("a", M.derive(Wide.Bits.getLoBits(32), &Wide));
  write("d", M.derive(Wide.Bits.lshr(32), &Wide));
}

void AssemblyRunner::callSystem() {
  SmallVector<libc::LooseArgument> Arguments;
  for (StringRef Name : {"a", "di", "si", "d", "r10", "r8", "r9"}) {
    const auto &[Value, Ty] = Registers[registerNamed(Name)];
    Arguments.push_back({Value.empty() ? Scalar::integer(64, 0) : Value.front(),
                         Ty && Ty->isPointerTy()});
  }
  write("a", kernel::runSystemCall(M, Call, Arguments));
}

/// Returns false if it is not known.
bool AssemblyRunner::execute(StringRef Statement) {
  // A locked operation that changes nothing on the stack is a fence.
  static const Regex OnlyOrdersOrWaits(
      "^(rep|lock|pause|(rep )?nop|[lsm]fence|yield|isb( sy)?|"
      "d[ms]b [a-z]+|(lock )?(add|or)[lq]? \\$*0, ?-?[0-9]*\\(%[er]sp\\))$");
  if (Statement.empty() || OnlyOrdersOrWaits.match(Statement))
    return true;
  if (!M.Program.module().getTargetTriple().isX86())
    return false;

  auto [Mnemonic, Operands] = Statement.split(' ');
  auto [From, To] = Operands.split(',');
  if (Mnemonic == "cpuid") {
    auto Words = x86::identifyProcessor(read("a"), read("c"));
    for (auto [Name, Word] : zip_equal(std::array{"a", "b", "c", "d"}, Words))
      write(Name, Scalar::integer(64, Word));
  } else if (Mnemonic == "rdtsc" || Mnemonic == "rdtscp") {
    writePair(x86::readTimeStamp(M));
    if (Mnemonic == "rdtscp")
      write("c", Scalar::integer(64, 0));
  } else if (Mnemonic == "xgetbv" || Statement == ".byte 0x0f, 0x01, 0xd0") {
    writePair(Scalar::integer(64, x86::EnabledState));
  } else if (Mnemonic.starts_with("xchg") && !Operands.contains('(')) {
    // This keeps ebx safe from cpuid.
    Register First = Registers[registerNamed(From)];
    Registers[registerNamed(From)] =
        std::exchange(Registers[registerNamed(To)], std::move(First));
  } else if (Mnemonic == "mov" &&
             Assembly.getDialect() == InlineAsm::AD_Intel &&
             From.starts_with("$") && To == " rbx") {
    // So does this, in Rust.
    Register Saved = Registers["b"];
    Registers[registerNamed(From)] = std::move(Saved);
  } else if (Mnemonic == "ud2" || Mnemonic == "int3") {
    M.trap();
  } else if (Mnemonic == "syscall") {
    callSystem();
  } else {
    return false;
  }
  return true;
}

std::optional<Lanes> AssemblyRunner::readOutput(size_t Operand, Type *Ty) {
  const auto &[Value, GivenAs] = Registers[registerOf(Operand)];
  if (GivenAs == Ty)
    return Value;
  if (GivenAs || Value.empty() || !Ty->isIntOrPtrTy())
    return std::nullopt;
  if (Ty->isPointerTy())
    return Lanes{integerToPointer(M, Value.front(), M.pointerWidth())};
  return Lanes{
      resize(M, Value.front(), Ty->getIntegerBitWidth(), /*Signed=*/false)};
}

void AssemblyRunner::run() {
  M.Interactions += Assembly.hasSideEffects();
  SmallVector<const Use *> Arguments;
  const Use *Next = Call.arg_begin();
  for (auto [Operand, Each] : enumerate(Constraints)) {
    Arguments.push_back(Each.hasArg() ? Next++ : nullptr);
    if (Each.Type != InlineAsm::isInput || Each.isIndirect)
      continue;
    Lanes Value = M.read(*Arguments.back());
    for (Scalar &Lane : Value)
      Lane = withUnknownBase(M.freeze(Lane));
    Registers[registerOf(Operand)] = {Value,
                                      Arguments.back()->get()->getType()};
  }

  SmallVector<StringRef> Statements, Words;
  std::string Text = inATTSyntax(Assembly.getAsmString());
  SplitString(Text, Statements, ";\n");
  bool UsesMemory =
      any_of(Constraints, std::mem_fn(&InlineAsm::ConstraintInfo::isIndirect));
  for (StringRef Each : Statements) {
    Words.clear();
    SplitString(Each.split('#').first.split("//").first, Words);
    if (std::string Statement = StringRef(join(Words, " ")).lower();
        (UsesMemory && Each.contains("xchg")) || !execute(Statement))
      return M.unsupported("inline assembly with `" + Statement + "`");
  }

  Lanes Result;
  unsigned Outputs = 0;
  for (auto [Operand, Each] : enumerate(Constraints)) {
    // An output in memory that no input is tied to stays as it is.
    if (Each.Type != InlineAsm::isOutput ||
        (Each.isIndirect && !Each.hasMatchingInput()))
      continue;
    Type *Ty =
        Each.isIndirect
            ? Call.getParamElementType(Arguments[Operand]->getOperandNo())
        : Call.getType()->isStructTy()
            ? Call.getType()->getStructElementType(Outputs++)
            : Call.getType();
    std::optional<Lanes> Value = readOutput(Operand, Ty);
    if (!Value)
      return M.unsupported("inline assembly with an output that it never sets");
    if (!Each.isIndirect)
      Result.append(*Value);
    else if (!M.stopped())
      store(M, M.read(*Arguments[Operand]).front(), Ty, *Value);
  }
  M.write(Call, Result);
}

} // namespace

void runAssembly(Machine &M, const CallBase &Call) {
  if (!isa<CallInst>(Call))
    return M.unsupported("inline assembly that may jump or unwind");
  AssemblyRunner(M, Call).run();
}

} // namespace irwhy::exec
