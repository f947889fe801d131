// What a call and its callee must agree on.

#include "exec/semantics/Semantics.h"
#include "ir/Print.h"
#include "llvm/ADT/StringExtras.h"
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

static void checkConvention(Machine &M, const CallBase &Call,
                            const Function &Callee) {
  if (Call.getCallingConv() == Callee.getCallingConv())
    return;
  M.undefined(Code::CallConventionMismatch, [&](Finding &Problem) {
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
    noteSite(Problem, Callee, "declared here", M.Program);
  });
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

/// Returns whether the arguments can be passed.
static bool checkTypes(Machine &M, const CallBase &Call,
                       const Function &Callee) {
  auto Report = [&](const Twine &Message, const Twine &Help) {
    M.fatal(Code::CallTypeMismatch, [&](Finding &Problem) {
      Problem.Message = Message.str();
      Problem.Help = Help.str();
      noteSite(Problem, Callee, "declared here", M.Program);
    });
    return false;
  };
  if (!typesAgree(Call, Callee))
    return Report(formatv("{0} has the type `{1}`, but is called as `{2}`",
                          operandName(Callee),
                          typeName(*Callee.getFunctionType()),
                          typeName(*Call.getFunctionType())),
                  "give the call exactly the callee's type");
  for (const Argument &Parameter : Callee.args()) {
    unsigned Index = Parameter.getArgNo();
    if (Call.getAttributes().hasParamAttr(Index, Attribute::ByVal) !=
        Parameter.hasByValAttr())
      return Report(formatv("argument {0} of {1} is `byval` only in the {2}",
                            Index + 1, operandName(Callee),
                            Parameter.hasByValAttr() ? "callee" : "call"),
                    "write the same `byval(...)` in both places");
    if (Parameter.hasByValAttr() &&
        M.Layout.getTypeAllocSize(Parameter.getParamByValType()) !=
            M.Layout.getTypeAllocSize(Call.getParamByValType(Index)))
      return Report(formatv("argument {0} of {1} has one `byval` size in the "
                            "call and another in the callee",
                            Index + 1, operandName(Callee)),
                    "write the same `byval(...)` in both places");
    // Every slot on the stack is aligned for a pointer anyway.
    MaybeAlign Own = Parameter.getParamAlign(),
               Theirs = Call.getParamAlign(Index);
    if (Parameter.hasByValAttr() && Own && Theirs && Own != Theirs &&
        std::max(*Own, *Theirs) > M.Layout.getPointerSize())
      return Report(formatv("argument {0} of {1} is `byval`, with one `align` "
                            "in the call and another in the callee",
                            Index + 1, operandName(Callee)),
                    "write the same `align` in both places");
  }
  return true;
}

/// An extension matters only where the receiver counts on one that the giver
/// does not make.
std::optional<ABIMismatch> findABIMismatch(const CallBase &Call,
                                           const Function &Callee) {
  using A = Attribute;
  // libc is not passed anything by these, and passes declare it loosely.
  if (Callee.isDeclaration())
    return std::nullopt;
  AttributeList Theirs = Call.getAttributes(), Own = Callee.getAttributes();
  for (unsigned Index : seq(Callee.arg_size())) {
    for (A::AttrKind Kind : {A::ZExt, A::SExt, A::InReg, A::StructRet, A::ByRef,
                             A::InAlloca, A::Preallocated, A::Nest,
                             A::SwiftSelf, A::SwiftAsync, A::SwiftError}) {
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

static void checkABI(Machine &M, const CallBase &Call, const Function &Callee) {
  std::optional<ABIMismatch> Found = findABIMismatch(Call, Callee);
  if (!Found)
    return;
  M.undefined(Code::CallABIMismatch, [&](Finding &Problem) {
    StringRef Name = Attribute::getNameFromAttrKind(Found->Attribute);
    Problem.Message = formatv(
        "{0} of {1} is `{2}` only in the {3}",
        Found->Parameter ? "argument " + utostr(*Found->Parameter + 1)
                         : "the result",
        operandName(Callee), Name, Found->IsOnCallee ? "callee" : "call");
    Problem.Help = formatv(
        "write `{0}` in both places: it changes how the value is passed", Name);
    noteSite(Problem, Callee, "declared here", M.Program);
  });
}

bool checkAgreement(Machine &M, const CallBase &Call, const Function &Callee) {
  if (!checkTypes(M, Call, Callee))
    return false;
  checkConvention(M, Call, Callee);
  checkABI(M, Call, Callee);
  return true;
}

} // namespace irwhy::exec
