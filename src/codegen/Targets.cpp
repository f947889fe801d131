#include "codegen/Targets.h"
#include "finding/Finding.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/Host.h"
#include <set>

using namespace llvm;

namespace irwhy::codegen {

static std::string nameAArch64(const Processor &Needed) {
  // The architected pointer authentication is very slow to emulate.
  return formatv("max,pauth-impdef=on,sve-default-vector-length={0}",
                 std::max({16U, 16 * Needed.VScale, Needed.VectorBits / 8}));
}

static std::string nameRISCV(const Processor &Needed) {
  unsigned Bits = std::max({128U, 64 * Needed.VScale, Needed.VectorBits});
  while (Needed.Features.contains(formatv("zvl{0}b", 2 * Bits).str()))
    Bits *= 2;
  return formatv("rv64,v=true,vlen={0},vext_spec=v1.0,Zfh=true,zba=true,"
                 "zbb=true,zbc=true,zbs=true,zbkb=true",
                 Bits);
}

static constexpr TargetInfo AllTargets[] = {
    {
        Triple::x86_64,
        "x86_64-linux-gnu",
        "qemu-x86_64",
        [](const Processor &) { return std::string("max"); },
        "amd64",
#include "X86_64.h.inc"
    },
    {
        Triple::aarch64,
        "aarch64-linux-gnu",
        "qemu-aarch64",
        nameAArch64,
        "arm64",
#include "AArch64.h.inc"
    },
    {Triple::riscv64, "riscv64-linux-gnu", "qemu-riscv64", nameRISCV, "riscv64",
#include "RISCV64.h.inc"
     , /*PassesVariadicFloatsAsIntegers=*/true},
};

static Processor findNeeded(const Module &M, const LlcFlags &Flags) {
  Processor Needed;
  for (StringRef Name :
       {"aarch64-sve-vector-bits-min", "riscv-v-vector-bits-min"})
    to_integer(Flags.valueOf(Name), Needed.VectorBits, 10);

  std::string Added = Flags.valueOf("mattr");
  std::set<std::pair<std::string, std::string>> Subtargets;
  for (const Function &F : M) {
    if (Attribute Range = F.getFnAttribute(Attribute::VScaleRange);
        Range.isValid())
      Needed.VScale = std::max(Needed.VScale, Range.getVScaleRangeMin());
    if (!F.isDeclaration())
      Subtargets.emplace(
          F.hasFnAttribute("target-cpu")
              ? F.getFnAttribute("target-cpu").getValueAsString().str()
              : Flags.valueOf("mcpu"),
          F.getFnAttribute("target-features").getValueAsString().str() + "," +
              Added);
  }

  InitializeAllTargetInfos();
  InitializeAllTargetMCs();
  std::string Ignored;
  const Target *Backend =
      TargetRegistry::lookupTarget(M.getTargetTriple(), Ignored);
  if (!Backend)
    return Needed;
  for (const auto &[CPU, Features] : Subtargets) {
    auto Create = [&](StringRef Name) {
      return std::unique_ptr<MCSubtargetInfo>(
          Backend->createMCSubtargetInfo(M.getTargetTriple(), Name, ""));
    };
    // LLVM prints a warning for a name that it does not know.
    std::unique_ptr<MCSubtargetInfo> Subtarget = Create("");
    if (Subtarget->isCPUStringValid(CPU))
      Subtarget = Create(CPU);
    for (StringRef Each : split(Features, ','))
      if (any_of(Subtarget->getAllProcessorFeatures(),
                 [&](const SubtargetFeatureKV &Known) {
                   return Each.ltrim("+-") == Known.Key;
                 }))
        Subtarget->ApplyFeatureFlag(
            Each.starts_with('-') ? Each.str() : "+" + Each.ltrim('+').str());
    for (const SubtargetFeatureKV &Each :
         Subtarget->getEnabledProcessorFeatures())
      Needed.Features.insert(Each.Key);
  }
  return Needed;
}

Expected<Platform> Platform::choose(const Module &M, const LlcFlags &Flags) {
  const Triple &Stated = M.getTargetTriple();
  const auto *Row =
      std::ranges::find(AllTargets, Stated.getArch(), &TargetInfo::Arch);
  if (Row == std::end(AllTargets) || !Stated.isOSBinFormatELF() ||
      !(Stated.isOSLinux() || Stated.isOSUnknown()) || Stated.isAndroid() ||
      M.getDataLayout().getPointerSizeInBits() != 64)
    return inputError(
        Code::Unsupported, "irwhy cannot run code for " + Stated.str(),
        "it runs Linux code for x86-64, AArch64 and 64-bit RISC-V");

  Processor Needed = findNeeded(M, Flags);
  std::string Missing = "code for " + Stated.getArchName().str();
  if (Triple(sys::getProcessTriple()).getArch() == Row->Arch) {
    std::set<StringRef> Lacked;
    StringMap<bool> OfHost = sys::getHostCPUFeatures();
    for (const auto &[Name, IsThere] : OfHost)
      if (!IsThere && Needed.Features.contains(Name))
        Lacked.insert(Name);
    if (Lacked.empty())
      return Platform{Row, {}};
    Missing = "code that uses " + Lacked.begin()->str();
  }
  ErrorOr<std::string> Path = sys::findProgramByName(Row->Emulator);
  if (!Path)
    return inputError(Code::Unsupported,
                      Missing + " needs " + Row->Emulator +
                          ", which is not installed",
                      "install it (Debian: qemu-user)");
  return Platform{Row, {*Path, "-cpu", Row->NameProcessor(Needed)}};
}

std::string Platform::inWords() const {
  return Target->LinuxTriple.split('-').first.str() +
         (isEmulated() ? " under " + Target->Emulator.str() : "");
}

} // namespace irwhy::codegen
