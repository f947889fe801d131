#include "bisect/ClangBuild.h"
#include "bisect/CommandLine.h"
#include "ir/Print.h"
#include "support/Files.h"
#include "verdict/Withhold.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ArchiveWriter.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace irwhy::bisection {

//===----------------------------------------------------------------------===//
// Reading the recording
//===----------------------------------------------------------------------===//

ClangBuild::ClangBuild(const Recording &Recorded, StringRef Work)
    : Build(Work), IsOwnRelease(Recorded.Release == LLVM_VERSION_MAJOR) {
  for (const RecordedCommand &Command : Recorded.Commands) {
    if (Command.IsRustc)
      continue;
    if (Command.Links)
      addLink(Command);
    else
      for (const RecordedFile &Object : Command.Outputs)
        UnitsByHash[Object.Hash] =
            addUnit(Command, Object.Argument, Object.Hash);
  }
}

std::unique_ptr<Build> makeClangBuild(const Recording &Recorded,
                                      StringRef Work) {
  return std::make_unique<ClangBuild>(Recorded, Work);
}

unsigned ClangBuild::addUnit(const RecordedCommand &Command, unsigned Source,
                             StringRef Hash) {
  ClangCommand Parsed(Command.Arguments);
  Unit New{nearbyPath(absolutePath(Command.Arguments[Source], Command.Folder)),
           Parsed.Level};
  for (auto [At, Word] : enumerate(Command.Arguments))
    if (!is_contained(concat<unsigned>(Parsed.Sources, Parsed.Inputs,
                                       Parsed.AboutOutputs),
                      At))
      New.Flags.push_back(Word);
  // irwhy loads it too, from another folder.
  for (std::string &Flag : New.Flags)
    if (StringRef Path = Flag; Path.consume_front("-fpass-plugin="))
      Flag = "-fpass-plugin=" + absolutePath(Path, Command.Folder);
  Compilations.push_back(
      {&Command, Command.Arguments[Source], Hash.str(),
       join(New.Flags, " ") + New.Name + hashOfFile(New.Name) +
           (Hash.empty() ? Command.Outputs.front().Hash : Hash.str())});
  Units.push_back(std::move(New));
  return Units.size() - 1;
}

ClangBuild::Input ClangBuild::readInput(const RecordedCommand &Command,
                                        const RecordedFile &File) {
  Input Read{File.Argument, File.Path};
  if (auto Found = ProductsByHash.find(File.Hash);
      Found != ProductsByHash.end()) {
    Read.Shared = Found->second;
    return Read;
  }
  auto UnitOf = [&](StringRef Hash) {
    auto Found = UnitsByHash.find(Hash);
    return Found == UnitsByHash.end() ? std::nullopt
                                      : std::optional(Found->second);
  };
  std::string Copy = storedFile(Work, File.Hash);
  if (!File.Path.ends_with(".a")) {
    if (sys::fs::exists(Copy)) {
      Read.Path = Copy;
      Read.Members.push_back({File.Path, UnitOf(File.Hash), ""});
    }
    return Read;
  }

  std::unique_ptr<MemoryBuffer> &Bytes = Archives[File.Hash];
  if (!Bytes)
    if (auto Loaded = MemoryBuffer::getFile(Copy))
      Bytes = std::move(*Loaded);
  // A thin one finds its members from where it was.
  auto Archive = Bytes ? expectedToOptional(object::Archive::create(
                             {Bytes->getBuffer(), File.Path}))
                       : std::nullopt;
  if (!Archive)
    return Read;
  Read.IsArchive = true;
  if (!(*Archive)->isThin())
    Read.Path = Copy;
  for (StringRef Word : ArrayRef(Command.Arguments).take_front(File.Argument))
    if (Word.contains("whole-archive"))
      Read.IsWhole = !Word.contains("no-whole-archive");
  Error Failure = Error::success();
  for (const object::Archive::Child &Each : (*Archive)->children(Failure))
    if (auto Object = expectedToOptional(Each.getMemoryBufferRef()))
      Read.Members.push_back(
          {sys::path::filename(Object->getBufferIdentifier()).str(),
           UnitOf(hashOf(Object->getBuffer())), Object->getBuffer()});
  consumeError(std::move(Failure));
  Opened.push_back(std::move(*Archive));
  return Read;
}

void ClangBuild::addLink(const RecordedCommand &Command) {
  // Such as the probes of `configure`.
  const RecordedFile &Output = Command.Outputs.front();
  if (!sys::fs::is_regular_file(Output.Path))
    return;
  ClangCommand Parsed(Command.Arguments);
  Link New{&Command};
  for (unsigned At : Parsed.Sources)
    New.Inputs.push_back({.Argument = At,
                          .Path = "",
                          .Members = {{"", addUnit(Command, At, ""), ""}}});
  for (const RecordedFile &File : Command.Inputs)
    New.Inputs.push_back(readInput(Command, File));

  Product Made{.Path = Output.Path, .IsExecutable = !Parsed.IsShared};
  for (const Input &Each : New.Inputs) {
    if (Each.Shared)
      Made.Needs.push_back(*Each.Shared);
    for (const Member &Object : Each.Members) {
      Made.Unrecorded += !Object.Unit;
      if (Object.Unit) {
        Made.Units.push_back(*Object.Unit);
        Made.UsesLTO |= ClangCommand(Units[*Object.Unit].Flags).UsesLTO;
      }
    }
  }
  ProductsByHash[Output.Hash] = Products.size();
  Products.push_back(std::move(Made));
  Links.push_back(std::move(New));
}

//===----------------------------------------------------------------------===//
// Compiling
//===----------------------------------------------------------------------===//

/// Findings need names, true paths, and the checksums of DWARF 5.
static void addFlagsForIR(Words &Flags) {
  erase_if(Flags, [](StringRef Flag) {
    return Flag.starts_with("-fdebug-prefix-map=") || Flag == "-gsplit-dwarf";
  });
  for (std::string &Flag : Flags)
    if (Flag.starts_with("-ffile-prefix-map="))
      Flag.replace(0, StringRef("-ffile").size(), "-fmacro");
  append_values(Flags, "-gdwarf-5", "-fno-discard-value-names");
}

Words ClangBuild::flagsFor(unsigned Unit, const Setting &How) const {
  Words Flags = Units[Unit].Flags;
  // A precompiled header was made for the build's own level.
  append_values(Flags, "-w", "-Qunused-arguments", "-Xclang",
                "-fno-validate-pch", "-c");
  // The interpreter needs the same IR, so the object carries it along.
  if (!How.IsOptimized) {
    addFlagsForIR(Flags);
    append_values(Flags, "-O0", "-gline-tables-only");
    if (!ClangCommand(Flags).UsesLTO)
      append_values(Flags, "-Xclang", "-fembed-bitcode=bitcode");
  }
  append_range(Flags, How.Flags);
  if (How.PassLimit)
    append_range(Flags, forLLVM("-opt-bisect-limit=" + Twine(*How.PassLimit)));
  return Flags;
}

Expected<std::string> ClangBuild::unoptimizedBitcode(unsigned Unit) {
  const Compilation &Own = Compilations[Unit];
  Job Emit{Own.Command, flagsFor(Unit, {}), pathFor(Own.Key, ".bc"),
           Units[Unit].Name};
  addFlagsForIR(Emit.Arguments);
  append_values(Emit.Arguments, "-fno-lto", "-Xclang", "-disable-llvm-passes",
                "-emit-llvm", Own.Source, "-o", Emit.Output + ".new");
  if (Error Failure = run(Emit))
    return Failure;
  auto Bytes = MemoryBuffer::getFile(Emit.Output);
  if (!Bytes)
    return errorCodeToError(Bytes.getError());
  return (*Bytes)->getBuffer().str();
}

Words ClangBuild::listFunctions(unsigned Unit) {
  auto Bitcode = IsOwnRelease ? expectedToOptional(unoptimizedBitcode(Unit))
                              : std::nullopt;
  auto IR = Bitcode ? expectedToOptional(LoadedModule::parse(*Bitcode, ""))
                    : std::nullopt;
  Words Names;
  if (IR)
    for (const Function &F : (*IR)->module())
      if (!F.isDeclaration() && !F.hasFnAttribute(Attribute::AlwaysInline))
        Names.push_back(F.getName().str());
  return Names;
}

std::string ClangBuild::objectFor(unsigned Unit, const Setting &How) const {
  const Compilation &Own = Compilations[Unit];
  return How == Setting() && !Own.Hash.empty()
             ? storedFile(Work, Own.Hash)
             : pathFor(Own.Key + How.key(), ".o");
}

Expected<Build::Job> ClangBuild::compileJob(unsigned Unit, const Setting &How) {
  const Compilation &Own = Compilations[Unit];
  Job New{Own.Command, flagsFor(Unit, How), objectFor(Unit, How),
          Units[Unit].Name};
  append_values(New.Arguments, "-o", New.Output + ".new");
  if (How.OptNone.empty()) {
    New.Arguments.push_back(Own.Source);
    return New;
  }

  Expected<std::string> Bitcode = unoptimizedBitcode(Unit);
  auto IR = Bitcode ? LoadedModule::parse(*Bitcode, "") : Bitcode.takeError();
  if (!IR)
    return IR.takeError();
  for (const std::string &Name : How.OptNone)
    if (Function *F = (*IR)->module().getFunction(Name))
      markOptNone(*F);
  std::string Marked = pathFor(Own.Key + join(How.OptNone, " "), ".bc");
  if (Error Failure = writeFile(Marked, moduleBitcode((*IR)->module())))
    return Failure;
  append_values(New.Arguments, "-xir", Marked);
  return New;
}

Expected<std::string> ClangBuild::logPasses(unsigned Unit, Setting How) {
  How.PassLimit = -1;
  Expected<Job> Listing = compileJob(Unit, How);
  auto Ran = Listing ? runCompiler(*Listing->Like, Listing->Arguments)
                     : Listing.takeError();
  if (!Ran)
    return Ran.takeError();
  return std::move(Ran->Log);
}

Error ClangBuild::compileFor(ArrayRef<unsigned> Wanted, const Attempt &How) {
  std::vector<Job> Jobs;
  for (unsigned Product : Wanted)
    for (unsigned Unit : Products[Product].Units)
      if (!sys::fs::exists(objectFor(Unit, How.of(Unit))))
        if (Error Failure =
                compileJob(Unit, How.of(Unit)).moveInto(Jobs.emplace_back()))
          return Failure;
  return run(Jobs);
}

//===----------------------------------------------------------------------===//
// Linking
//===----------------------------------------------------------------------===//

Expected<std::string> ClangBuild::archiveFor(const Input &Archive,
                                             const Attempt &How) {
  std::string Key;
  std::vector<NewArchiveMember> Members;
  for (const Member &Each : Archive.Members) {
    NewArchiveMember &New =
        Members.emplace_back(MemoryBufferRef(Each.Bytes, Each.Name));
    if (!Each.Unit || How.of(*Each.Unit) == Setting())
      continue;
    std::string Object = objectFor(*Each.Unit, How.of(*Each.Unit));
    Key += Object;
    if (Error Failure =
            NewArchiveMember::getFile(Object, /*Deterministic=*/true)
                .moveInto(New))
      return Failure;
  }
  if (Key.empty())
    return Archive.Path;
  std::string Path = pathFor(Archive.Path + Key, ".a");
  if (!sys::fs::exists(Path))
    if (Error Failure =
            writeArchive(Path, Members, SymtabWritingMode::NormalSymtab,
                         object::Archive::K_GNU,
                         /*Deterministic=*/true, /*Thin=*/false))
      return Failure;
  return Path;
}

Expected<Build::Job> ClangBuild::linkJob(unsigned Product, const Attempt &How) {
  const Link &Own = Links[Product];
  Words All = Own.Command->Arguments;
  for (const Input &Each : Own.Inputs) {
    std::string &Word = All[Each.Argument];
    if (Each.IsArchive) {
      if (Error Failure = archiveFor(Each, How).moveInto(Word))
        return Failure;
    } else if (!Each.Members.empty()) {
      std::optional<unsigned> Unit = Each.Members.front().Unit;
      Word = Unit ? objectFor(*Unit, How.of(*Unit)) : Each.Path;
    }
  }

  Job New{Own.Command, {}, "", nearbyPath(Products[Product].Path)};
  ClangCommand Parsed(Own.Command->Arguments);
  for (auto [At, Word] : enumerate(All)) {
    if (is_contained(Parsed.Sources, At))
      New.Arguments.emplace_back("-xnone");
    if (!is_contained(Parsed.AboutOutputs, At))
      New.Arguments.push_back(Word);
  }
  if (Products[Product].IsExecutable && !How.Probe.empty())
    New.Arguments.push_back(How.Probe);
  // Threads would number the passes in another order each time.
  if (Products[Product].UsesLTO && How.LinkPassLimit)
    New.Arguments.push_back(
        "-Wl,-plugin-opt=jobs=1,-plugin-opt=-opt-bisect-limit=" +
        itostr(*How.LinkPassLimit));
  New.Output =
      pathFor(Own.Command->Outputs.front().Hash + join(New.Arguments, " "));
  append_values(New.Arguments, "-w", "-Qunused-arguments", "-o",
                New.Output + ".new");
  return New;
}

Expected<std::string> ClangBuild::logLinkPasses(unsigned Product,
                                                const Attempt &Given) {
  if (!Products[Product].UsesLTO)
    return "";
  Attempt How = Given;
  How.LinkPassLimit = -1;
  if (Error Failure = compileFor(Product, How))
    return Failure;
  Expected<Job> Listing = linkJob(Product, How);
  auto Ran = Listing ? runCompiler(*Listing->Like, Listing->Arguments)
                     : Listing.takeError();
  if (!Ran)
    return Ran.takeError();
  return std::move(Ran->Log);
}

bool ClangBuild::changes(unsigned Product, const Attempt &How) const {
  const bisection::Product &Own = Products[Product];
  return (Own.IsExecutable && !How.Probe.empty()) ||
         (Own.UsesLTO && How.LinkPassLimit) ||
         any_of(Own.Units,
                [&](unsigned Unit) { return How.of(Unit) != Setting(); });
}

Expected<Words> ClangBuild::make(ArrayRef<unsigned> Wanted,
                                 const Attempt &How) {
  auto Changed = filter_to_vector(
      Wanted, [&](unsigned Product) { return changes(Product, How); });
  if (Error Failure = compileFor(Changed, How))
    return Failure;
  Words Paths(Wanted.size());
  std::vector<Job> Jobs;
  for (auto [Product, Path] : zip_equal(Wanted, Paths)) {
    if (!is_contained(Changed, Product))
      continue;
    if (Error Failure = linkJob(Product, How).moveInto(Jobs.emplace_back()))
      return Failure;
    Path = Jobs.back().Output;
  }
  if (Error Failure = run(Jobs))
    return Failure;
  return Paths;
}

} // namespace irwhy::bisection
