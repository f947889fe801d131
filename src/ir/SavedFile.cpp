// Finds the IR in a file as people have it: a post, a dump, an excerpt, an
// object file or an archive.

#include "ir/Compile.h"
#include "ir/Dump.h"
#include "ir/Embedded.h"
#include "ir/Link.h"
#include "ir/Load.h"
#include "ir/Markdown.h"
#include "ir/Nesting.h"
#include "support/Files.h"
#include "support/Progress.h"
#include "support/Text.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace irwhy {

static Expected<InputFile> asPartOfFile(Expected<InputFile> Input) {
  if (Input)
    Input->IsWholeFile = false;
  return Input;
}

Expected<SavedFile> readSavedFile(StringRef Path) {
  std::string Name = Path == "-" ? "<stdin>" : Path.str();
  progress::show("reading " + Name);
  ErrorOr<std::unique_ptr<MemoryBuffer>> Buffer = readWholeInput(Path);
  if (!Buffer)
    return unreadable("cannot read " + Name + ": " +
                      Buffer.getError().message());
  SavedFile Saved{std::move(Name), std::move(*Buffer), ""};
  // Windows PowerShell redirects output as UTF-16.
  ArrayRef<char> Bytes(Saved.Bytes->getBufferStart(),
                       Saved.Bytes->getBufferEnd());
  if (std::string Converted; hasUTF16ByteOrderMark(Bytes) &&
                             convertUTF16ToUTF8String(Bytes, Converted)) {
    Saved.Bytes = MemoryBuffer::getMemBufferCopy(Converted);
    Saved.IsUnchanged = false;
  }
  Saved.Contents = Saved.Bytes->getBuffer();
  Saved.IsUnchanged &= !Saved.Contents.consume_front("\xEF\xBB\xBF");
  return Saved;
}

/// `-fsplit-lto-unit` moves the virtual tables to a second module.
static Expected<InputFile> parseBitcode(StringRef Bitcode, StringRef Name,
                                        Parser Parse) {
  auto Modules = expectedToOptional(getBitcodeModuleList({Bitcode, Name}));
  if (!Modules || Modules->size() < 2)
    return Parse(Bitcode, Name);
  Expected<std::string> Linked = linkBitcode(Bitcode);
  if (!Linked)
    return unreadable("cannot link the modules in " + Name + ": " +
                      toString(Linked.takeError()));
  return asPartOfFile(Parse(*Linked, Name));
}

static Expected<InputFile> parseObjects(const SavedFile &Saved, Parser Parse) {
  MemoryBufferRef Whole(Saved.Contents, Saved.Name);
  std::vector<InputFile> Members;
  std::vector<std::string> Without;
  Error Failure = forEachObject(Whole, [&](MemoryBufferRef Object) -> Error {
    StringRef Member = sys::path::filename(Object.getBufferIdentifier());
    std::optional<MemoryBufferRef> Bitcode = bitcodeIn(Object);
    if (!Bitcode) {
      if (isObjectOrArchive(Object.getBuffer()) && !Member.ends_with(".rmeta"))
        Without.emplace_back(Member);
      return Error::success();
    }
    // The magic, and the start of the block that names the producer.
    if (Bitcode->getBuffer().count(StringRef("BC\xC0\xDE\x35\x14\0\0", 8)) >
            1 &&
        !expectedToOptional(getBitcodeModuleList(*Bitcode)))
      return unreadable(Member + " has the bitcode of several files in one "
                                 "section, as `ld -r` leaves it",
                        "give the objects that it was made of");
    std::string Name =
        Object == Whole ? Saved.Name : Saved.Name + "(" + Member.str() + ")";
    return parseBitcode(Bitcode->getBuffer(), Name, Parse)
        .moveInto(Members.emplace_back());
  });
  if (Failure)
    return Failure.isA<InputError>()
               ? std::move(Failure)
               : unreadable("cannot read " + Saved.Name + ": " +
                            toString(std::move(Failure)));
  if (Members.empty() || !Without.empty())
    return unreadable(
        Members.empty() ? Saved.Name + " has machine code, and no bitcode"
                        : Saved.Name + " has no bitcode for " + listOf(Without),
        "compile with `-flto`, `-ffat-lto-objects` or `-fembed-bitcode`");
  if (Members.size() == 1)
    return asPartOfFile(std::move(Members.front()));
  return asPartOfFile(linkInputs(std::move(Members)));
}

/// \p Input is what came of reading \p Text as it stands.
static Expected<InputFile> completeIfNeeded(Expected<InputFile> Input,
                                            StringRef Text, StringRef Name,
                                            Parser Parse) {
  if (Input && none_of(Input->Findings, [](const Finding &Each) {
        return Each.Kind == Code::UndefinedAttributeGroup;
      }))
    return Input;
  Expected<CompletedIR> Completed = completeIR(Text, Name);
  if (!Completed) {
    consumeError(Input.takeError());
    return Completed.takeError();
  }
  if (!Input && Completed->Text != Text) {
    consumeError(Input.takeError());
    Input = asPartOfFile(Parse(Completed->Text, Name));
    if (Input && Completed->Warning)
      Input->Findings.insert(Input->isValid() ? Input->Findings.begin()
                                              : Input->Findings.end(),
                             std::move(*Completed->Warning));
  }
  if (Input)
    Input->Assumed = std::move(Completed->Assumed);
  return Input;
}

Expected<InputFile> parseText(StringRef Text, StringRef Name, Parser Parse) {
  if (Error Failure = checkNesting(Text, Name))
    return Failure;
  return asPartOfFile(completeIfNeeded(Parse(Text, Name), Text, Name, Parse));
}

Expected<InputFile> parseSavedFile(const SavedFile &Saved, Parser Parse) {
  StringRef Text = Saved.Contents, Name = Saved.Name;
  if (identify_magic(Text) == file_magic::bitcode)
    return parseBitcode(Text, Name, Parse);
  if (isObjectOrArchive(Text))
    return parseObjects(Saved, Parse);
  if (Text.take_front(256).contains('\0'))
    return unreadable(Name + " is neither LLVM IR in UTF-8 nor bitcode");
  Error TooDeep = checkNesting(Text, Name);
  bool IsTooDeep = bool(TooDeep);
  Expected<InputFile> Input =
      IsTooDeep ? Expected<InputFile>(std::move(TooDeep)) : Parse(Text, Name);
  if (Input)
    return completeIfNeeded(std::move(Input), Text, Name, Parse);

  std::vector<PostedIR> Posted = findIRInPost(Text);
  if (!Posted.empty())
    Text = Posted.front().Text;
  size_t Dumps = countDumps(Text);
  if (Posted.empty() && Dumps == 0)
    return IsTooDeep ? std::move(Input)
                     : completeIfNeeded(std::move(Input), Text, Name, Parse);
  consumeError(Input.takeError());
  if (Posted.size() > 1)
    return unreadable(
        formatv("{0} has several versions of a function, in the code blocks "
                "at lines {1} and {2}",
                Name, Posted[0].Line, Posted[1].Line),
        Posted.size() == 2 ? "delete one, or have `irwhy compare` take them as "
                             "before and after"
                           : "there are more; keep one, or two for `irwhy "
                             "compare`");
  if (Dumps > 1)
    return unreadable(Name + " is a dump of the IR around passes, and not one "
                             "module",
                      "`irwhy compare` takes such a dump by itself, and names "
                      "the first pass that is wrong");
  return parseText(Dumps ? onlyDumpIn(Text) : Text.str(), Name, Parse);
}

Expected<InputFile> loadInput(StringRef Path, Parser Parse) {
  Expected<SavedFile> Saved = readSavedFile(Path);
  if (!Saved)
    return Saved.takeError();
  Expected<InputFile> Input = parseSavedFile(*Saved, Parse);
  if (Input && Path != "-" && !Path.starts_with("/dev/") &&
      sys::fs::is_regular_file(Path) && Saved->IsUnchanged &&
      Input->IsWholeFile)
    Input->PathForOpt = Path.str();
  return Input;
}

} // namespace irwhy
