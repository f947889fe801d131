// The commands on a page, rewritten to run on the machine of whoever receives
// it. The sender's
//
//   /home/me/bin/opt -load-pass-plugin=/home/me/P.so -passes=p out/before.ll
//
// becomes
//
//   opt -load-pass-plugin=./P.so -passes=p before.ll
//
// with a link that downloads before.ll from the page, and a note that P.so is
// needed too. Only IR is embedded: the sender may not mean to publish sources,
// scripts or binaries.

#include "report/Summary.h"
#include "report/html/Page.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace irwhy::html {
namespace {

class PortableCommand {
public:
  /// \p IRFile is a path that holds IR, whatever its extension.
  PortableCommand(ArrayRef<std::string> Words, StringRef IRFile,
                  const PageContext &Context);

  /// Offers a file of IR for download, and gives its name on the page.
  std::string embed(StringRef Path, StringRef Role);
  Object describe(StringRef Heading, StringRef Remark,
                  ArrayRef<std::vector<std::string>> Then = {}) &&;

private:
  std::string rewritePath(StringRef Path, bool IsIncludeFolder);
  std::string listFile(StringRef Path, std::string Name, StringRef Role,
                       std::optional<StringRef> Contents, StringRef WhyAbsent);

  StringRef IRFile;
  const PageContext &Context;
  std::vector<std::string> Rewritten;
  Array Files;
  StringMap<std::string> NameOfPath;
  StringSet<> Names;
};

} // namespace

static constexpr StringLiteral DownloadRole = "It reads";

PortableCommand::PortableCommand(ArrayRef<std::string> Words, StringRef IRFile,
                                 const PageContext &Context)
    : IRFile(IRFile), Context(Context) {
  if (!Words.empty())
    Rewritten.emplace_back(sys::path::filename(Words.consume_front()));
  while (!Words.empty()) {
    StringRef Word = Words.consume_front();
    StringRef Option = Word.starts_with('-') ? Word.split('=').first : "";
    // These only say where the sender wanted things saved.
    if (is_contained({"save-dir", "emit-test"}, Option.ltrim('-'))) {
      Words = Words.drop_front(Option == Word && !Words.empty());
      continue;
    }
    // A path is a whole word, or follows `-option=` or `-I`.
    size_t Start = Word.starts_with("-I")              ? 2
                   : Option != Word && !Option.empty() ? Option.size() + 1
                                                       : 0;
    bool IsIncludeFolder = Word.starts_with("-I") || Rewritten.back() == "-I";
    Rewritten.push_back(Word.take_front(Start).str() +
                        rewritePath(Word.drop_front(Start), IsIncludeFolder));
  }
}

std::string PortableCommand::rewritePath(StringRef Path, bool IsIncludeFolder) {
  if (Path == "-" && Context.Inputs.size() == 1)
    return listFile(Path, "input.ll", DownloadRole, Context.Inputs[0].second,
                    "");
  if (Path == IRFile && !Path.empty())
    return embed(Path, DownloadRole);
  // A bare word, such as a function's name, may be a file's name by chance.
  if ((!IsIncludeFolder && Path.find_first_of("./") == StringRef::npos) ||
      !(sys::fs::is_regular_file(Path) || sys::fs::is_directory(Path)))
    return Path.str();
  if (Path.ends_with(".ll") || Path.ends_with(".bc"))
    return embed(Path, DownloadRole);
  bool IsOutside = Path.starts_with('/') || Path.starts_with("../");
  return listFile(Path,
                  IsOutside ? "./" + sys::path::filename(Path.rtrim('/')).str()
                            : Path.str(),
                  "It needs", std::nullopt, "not part of this page");
}

std::string PortableCommand::embed(StringRef Path, StringRef Role) {
  // A browser would change other characters, and drop a leading dot.
  std::string Name =
      StringRef(safeFileName(sys::path::filename(Path))).ltrim("-.").str();
  if (Name.empty())
    Name = "input.ll";
  // A pipe has been read already, and opening it again could block.
  std::unique_ptr<MemoryBuffer> File;
  if (sys::fs::is_regular_file(Path))
    if (auto Opened = MemoryBuffer::getFile(Path))
      File = std::move(*Opened);
  return listFile(Path, Name, Role,
                  File ? std::optional(File->getBuffer()) : std::nullopt,
                  "not part of this page, as it could not be read");
}

/// Lists each path once, under a name that no other has, and gives that name.
std::string PortableCommand::listFile(StringRef Path, std::string Name,
                                      StringRef Role,
                                      std::optional<StringRef> Contents,
                                      StringRef WhyAbsent) {
  constexpr size_t MaxBytes = 16 << 20;
  auto [Known, IsNew] = NameOfPath.try_emplace(Path);
  if (!IsNew)
    return Known->second;
  const std::string Wanted = Name;
  for (unsigned Number = 2; !Names.insert(Name).second; ++Number)
    Name = utostr(Number) + "-" + sys::path::filename(Wanted).str();
  if (Contents && Contents->size() > MaxBytes) {
    Contents.reset();
    WhyAbsent = "not part of this page, as it is over 16 MiB";
  }
  Files.push_back(Object{
      {"role", Role},
      {"name", text(Name)},
      {"base64", Contents ? json::Value(encodeBase64(*Contents)) : nullptr},
      {"about", "(" +
                    (Contents ? "download, " + countOf(Contents->size(), "byte")
                              : WhyAbsent.str()) +
                    ")"}});
  return Known->second = Name;
}

Object PortableCommand::describe(StringRef Heading, StringRef Remark,
                                 ArrayRef<std::vector<std::string>> Then) && {
  json::Value Line = nullptr;
  if (!Rewritten.empty())
    Line = text(Reproducer{.Command = Rewritten, .Then = Then}.commandLine());
  return Object{
      {"heading", Heading},
      {"remark", prose(Remark.str() + (Rewritten.empty() ? "." : ":"))},
      {"line", std::move(Line)},
      {"files", std::move(Files)}};
}

Array describeCommands(const Diagnosis &Result, const PageContext &Context) {
  Array Commands;
  if (const std::optional<Reproducer> &Reproduce = Result.Reproduce;
      Reproduce && !describeReproducer(Result).empty()) {
    ArrayRef<std::string> Words = Reproduce->Command;
    PortableCommand Opt(Words, Words.empty() ? StringRef() : Words.back(),
                        Context);
    if (!Reproduce->SavedFile.empty())
      Opt.embed(Reproduce->SavedFile,
                Result.InCodeGen ? "The IR for llc is in"
                                 : "The IR just before the pass is in");
    Commands.push_back(std::move(Opt).describe(
        "Reproduce it", describeReproducer(Result), Reproduce->Then));
  }
  if (!Result.ToReduce.empty())
    Commands.push_back(
        PortableCommand(Result.ToReduce, "", Context)
            .describe("Reduce it",
                      "this command finds the smallest file that shows it"));
  return Commands;
}

} // namespace irwhy::html
