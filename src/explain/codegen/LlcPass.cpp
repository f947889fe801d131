#include "explain/codegen/CodeGenContext.h"
#include "ir/Print.h"
#include "verdict/Suspects.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/IR/Verifier.h"

using namespace llvm;

namespace irwhy {

/// The machine code calls the real libc, and no intrinsic was guessed at. So
/// the names of functions are not in doubt.
static AnnotationFilter exceptNames(const AnnotationFilter &Among) {
  return [&](const Annotation &Each) {
    return Among && !Each.isFunctionName() && Among(Each);
  };
}

bool LlcPass::hasAnnotation(const AnnotationFilter &Among) {
  return any_of(AnnotatedProgram(Src.Given, *Src.Given).annotations(),
                exceptNames(Among));
}

/// Empty if they cannot all be taken out.
static std::string withheldFrom(const codegen::CodeGenerator &Generator,
                                const AnnotationFilter &Withheld) {
  std::unique_ptr<LoadedModule> Copy =
      cantFail(LoadedModule::parse(moduleBitcode(Generator.Src.module()), ""));
  std::vector<Annotation> All = listAnnotations(Copy->module(), Copy->module());
  erase_if(All, std::not_fn(exceptNames(Withheld)));
  if (Generator.Program.version().Release != LLVM_VERSION_MAJOR)
    return identify_magic(Generator.Input) == file_magic::bitcode
               ? ""
               : withholdInText(Generator.Input, All);
  for (const Annotation &Each : All)
    Each.Withhold();
  return verifyModule(Copy->module()) ? "" : moduleBitcode(Copy->module());
}

bool LlcPass::failsAgain(Scope, const AnnotationFilter &Withheld,
                         RefinementOracle &Oracle) {
  codegen::CodeGenerator &Generator = Context.Generator;
  std::string Edited = Withheld ? withheldFrom(Generator, Withheld) : "";
  return (!Withheld || !Edited.empty()) &&
         Oracle
             .check(
                 Context.versionOf(Generator.compile(Tgt.Code->Flags, Edited)))
             .fails();
}

Suspects LlcPass::findSuspects(const AnnotationFilter &Among,
                               RefinementOracle &) {
  return listSuspects({Src.Given, *Src.Given}, exceptNames(Among));
}

} // namespace irwhy
