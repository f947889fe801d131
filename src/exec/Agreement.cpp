#include "exec/Agreement.h"
#include "ir/Print.h"
#include "ir/StructABI.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy::exec {

/// LLVM prints a convention's name only as part of a function.
static std::string conventionName(CallingConv::ID Convention,
                                  LLVMContext &Context) {
  Module Scratch("", Context);
  Function *Sample =
      Function::Create(FunctionType::get(Type::getVoidTy(Context), false),
                       GlobalValue::ExternalLinkage, "", Scratch);
  Sample->setCallingConv(Convention);
  std::string Header = oneLine(*Sample);
  StringRef Name =
      StringRef(Header).split(' ').second.split("void").first.trim();
  return Name.empty() ? "ccc" : Name.str();
}

static Disagreement aboutConvention(const CallBase &Call,
                                    const Function &Callee) {
  return {
      Code::CallConventionMismatch, [&](Finding &Problem) {
        std::string Own =
            conventionName(Callee.getCallingConv(), Call.getContext());
        Problem.Message = formatv(
            "{0} has the calling convention `{1}`, but is called with `{2}`",
            operandName(Callee), Own,
            conventionName(Call.getCallingConv(), Call.getContext()));
        Problem.Help =
            formatv("write `{0} {1}`: a call does not take its convention "
                    "from the callee",
                    Call.getOpcodeName(), Own);
      }};
}

/// C calls a function that has no prototype as if it were variadic.
static bool typesAgree(const CallBase &Call, const Function &Callee) {
  FunctionType *Own = Callee.getFunctionType();
  if (Call.getFunctionType() == Own)
    return true;
  if (!Call.getFunctionType()->isVarArg() ||
      Call.getType() != Own->getReturnType())
    return false;
  if (Own->isVarArg())
    return Own->getNumParams() == 0 && Callee.isDeclaration();
  return equal(Own->params(), map_range(Call.args(), [](const Value *Given) {
                 return Given->getType();
               }));
}

/// If one side passes a struct as an aggregate, and the other side as C does:
/// what the first should have written.
static std::optional<CSignature> findStructMismatch(const CallBase &Call,
                                                    const Function &Callee) {
  auto Lower = [&](const auto &Side,
                   const auto &Other) -> std::optional<CSignature> {
    FunctionType *Own = Side.getFunctionType(),
                 *Theirs = Other.getFunctionType();
    std::optional<CSignature> InC =
        lowerAsC(Callee, *Own, Side.getAttributes());
    // The two sides may still spell a member differently, as `i64` and `ptr`.
    bool Explains =
        InC &&
        (InC->Ty == Theirs ||
         (InC->Differing && InC->Ty->getNumParams() == Theirs->getNumParams() &&
          !is_contained(Theirs->subtypes(), InC->Differing)));
    return Explains ? InC : std::nullopt;
  };
  std::optional<CSignature> OfCall = Lower(Call, Callee);
  return OfCall ? OfCall : Lower(Callee, Call);
}

static Disagreement aboutFunctionType(const CallBase &Call,
                                      const Function &Callee) {
  return {Code::CallTypeMismatch, [&](Finding &Problem) {
            Problem.Message = formatv(
                "{0} has the type `{1}`, but is called as `{2}`",
                operandName(Callee), typeName(*Callee.getFunctionType()),
                typeName(*Call.getFunctionType()));
            std::optional<CSignature> InC = findStructMismatch(Call, Callee);
            Problem.Help =
                InC ? InC->advice() : "give the call exactly the callee's type";
            if (InC && InC->Differing)
              Problem.Notes.push_back({InC->Difference});
          }};
}

static std::optional<Disagreement> aboutTypes(const CallBase &Call,
                                              const Function &Callee) {
  const DataLayout &Layout = Call.getDataLayout();
  auto Report = [](const std::string &Message, StringRef Help) {
    return Disagreement{Code::CallTypeMismatch, [=](Finding &Problem) {
                          Problem.Message = Message;
                          Problem.Help = Help;
                        }};
  };
  if (!typesAgree(Call, Callee))
    return aboutFunctionType(Call, Callee);
  for (const Argument &Parameter : Callee.args()) {
    unsigned Index = Parameter.getArgNo();
    if (Call.getAttributes().hasParamAttr(Index, Attribute::ByVal) !=
        Parameter.hasByValAttr())
      return Report(formatv("argument {0} of {1} is `byval` only in the {2}",
                            Index + 1, operandName(Callee),
                            Parameter.hasByValAttr() ? "callee" : "call"),
                    "write the same `byval(...)` in both places");
    if (Parameter.hasByValAttr() &&
        Layout.getTypeAllocSize(Parameter.getParamByValType()) !=
            Layout.getTypeAllocSize(Call.getParamByValType(Index)))
      return Report(formatv("argument {0} of {1} has one `byval` size in the "
                            "call and another in the callee",
                            Index + 1, operandName(Callee)),
                    "write the same `byval(...)` in both places");
    // Every slot on the stack is aligned for a pointer anyway.
    MaybeAlign Own = Parameter.getParamAlign(),
               Theirs = Call.getParamAlign(Index);
    if (Parameter.hasByValAttr() && Own && Theirs && Own != Theirs &&
        std::max(*Own, *Theirs) > Layout.getPointerSize())
      return Report(formatv("argument {0} of {1} is `byval`, with one `align` "
                            "in the call and another in the callee",
                            Index + 1, operandName(Callee)),
                    "write the same `align` in both places");
  }
  return std::nullopt;
}

namespace {
struct ABIMismatch {
  Attribute::AttrKind Kind;
  /// Nothing for the result.
  std::optional<unsigned> Parameter;
  bool IsOnCallee;
};
} // namespace

/// `zeroext` and `signext` matter only where the receiver relies on an
/// extension that the sender does not make.
static std::optional<ABIMismatch> findABIMismatch(const CallBase &Call,
                                                  const Function &Callee) {
  using A = Attribute;
  // libc's models ignore these attributes, and passes declare libc loosely.
  if (Callee.isDeclaration())
    return std::nullopt;
  AttributeList Theirs = Call.getAttributes(), Own = Callee.getAttributes();
  for (unsigned Index : seq(Callee.arg_size())) {
    for (A::AttrKind Kind : PassingAttributes) {
      bool IsOnCallee = Own.hasParamAttr(Index, Kind);
      if (IsOnCallee != Theirs.hasParamAttr(Index, Kind) &&
          (IsOnCallee || (Kind != A::ZExt && Kind != A::SExt)))
        return {{Kind, Index, IsOnCallee}};
    }
  }
  for (A::AttrKind Kind : {A::ZExt, A::SExt, A::InReg}) {
    bool IsOnCallee = Own.hasRetAttr(Kind);
    if (IsOnCallee != Theirs.hasRetAttr(Kind) &&
        (!IsOnCallee || Kind == A::InReg))
      return {{Kind, std::nullopt, IsOnCallee}};
  }
  return std::nullopt;
}

bool hasABIMismatch(const CallBase &Call, const Function &Callee) {
  return findABIMismatch(Call, Callee).has_value();
}

static Disagreement aboutABI(ABIMismatch Found, const Function &Callee) {
  return {
      Code::CallABIMismatch, [Found, &Callee](Finding &Problem) {
        StringRef Name = Attribute::getNameFromAttrKind(Found.Kind);
        Problem.Message = formatv(
            "{0} of {1} is `{2}` only in the {3}",
            Found.Parameter ? "argument " + utostr(*Found.Parameter + 1)
                            : "the result",
            operandName(Callee), Name, Found.IsOnCallee ? "callee" : "call");
        Problem.Help = formatv(
            "write `{0}` in both places: it changes how the value is passed",
            Name);
      }};
}

SmallVector<Disagreement, 0> findDisagreements(const CallBase &Call,
                                               const Function &Callee) {
  if (std::optional<Disagreement> OfTypes = aboutTypes(Call, Callee))
    return {std::move(*OfTypes)};
  SmallVector<Disagreement, 0> All;
  if (Call.getCallingConv() != Callee.getCallingConv())
    All.push_back(aboutConvention(Call, Callee));
  if (std::optional<ABIMismatch> Found = findABIMismatch(Call, Callee))
    All.push_back(aboutABI(*Found, Callee));
  return All;
}

} // namespace irwhy::exec
