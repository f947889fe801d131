// Opening, closing, naming and seeking in files.

#include "exec/libc/Files.h"
#include "support/Files.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <fcntl.h>

using namespace llvm;

namespace irwhy::exec::libc {

/// The contents of the file at \p Path, or null if there is none.
static std::shared_ptr<std::string> &lookUp(const Call &C,
                                            const std::string &Path) {
  auto [Known, IsNew] = C.M.Libc.Files.try_emplace(absolutePath(Path));
  const auto &Given = *C.M.options().Files;
  if (IsNew && C.M.charge(Path.size() + sizeof(*Known)))
    if (auto Found = Given.find(Known->first);
        Found != Given.end() && C.M.charge(Found->second.size()))
      Known->second = std::make_shared<std::string>(Found->second);
  return Known->second;
}

/// If the host has the file, the program would open it when run natively. So
/// stop, and do not pretend that it is missing.
static std::shared_ptr<std::string> &lookUpExisting(const Call &C,
                                                    const std::string &Path) {
  bool WasKnown = C.M.Libc.Files.contains(absolutePath(Path));
  std::shared_ptr<std::string> &Bytes = lookUp(C, Path);
  if (!Bytes && !WasKnown && sys::fs::exists(Path))
    C.M.giveUp(Code::Unsupported,
               "the program opens " + quote(Path) + ", which it was not given",
               "let it read that file with `" +
                   shellCommand({"--file=" + Path}) + "`");
  return Bytes;
}

static int64_t addFile(const Call &C, const OpenFile &File) {
  std::vector<OpenFile> &All = C.M.Libc.Descriptors;
  auto Free = find_if(All, [](const OpenFile &Each) { return !Each.IsOpen; });
  size_t Which = Free - All.begin();
  if (Which == MaxOpenFiles)
    return C.fail(EMFILE).Bits.getSExtValue();
  All.resize(std::max(All.size(), Which + 1));
  All[Which] = File;
  return int64_t(Which);
}

static Scalar openFile(const Call &C, uint64_t Flags) {
  C.interact();
  std::string Path = C.stringAt(C[0]);
  // O_TMPFILE includes the first.
  if (Flags & (O_DIRECTORY | O_PATH))
    C.M.unsupported("opening a directory");
  OpenFile File{.CanRead = (Flags & O_ACCMODE) != O_WRONLY,
                .CanWrite = (Flags & O_ACCMODE) != O_RDONLY,
                .Appends = (Flags & O_APPEND) != 0};
  File.IsStdin = Path == "/dev/stdin";
  if (Path == "/dev/stdout" || Path == "/dev/stderr")
    File.Sink = Path == "/dev/stdout" ? Stream::Out : Stream::Err;
  if (File.IsStdin || File.Sink || Path == "/dev/null")
    return number(addFile(C, File));
  if (Path.empty() ||
      !sys::fs::is_directory(sys::path::parent_path(absolutePath(Path))))
    return C.fail(ENOENT);
  if (File.CanWrite && sys::fs::is_directory(Path))
    return C.fail(EISDIR);

  // Only then does it not matter whether the host has such a file.
  bool StartsAfresh =
      (Flags & (O_CREAT | O_TRUNC | O_EXCL)) == (O_CREAT | O_TRUNC);
  std::shared_ptr<std::string> &Bytes =
      StartsAfresh ? lookUp(C, Path) : lookUpExisting(C, Path);
  if (Bytes ? (Flags & O_CREAT) && (Flags & O_EXCL) : !(Flags & O_CREAT))
    return C.fail(Bytes ? EEXIST : ENOENT);
  if (!Bytes)
    Bytes = std::make_shared<std::string>();
  if (Flags & O_TRUNC) {
    C.M.Objects.refund(Bytes->size());
    Bytes->clear();
  }
  File.Bytes = Bytes;
  File.Position = File.Appends && !File.CanRead ? Bytes->size() : 0;
  return number(addFile(C, File));
}

static Scalar streamFor(const Call &C, const Scalar &Which) {
  return Which.Bits.isNegative() ? C.null()
                                 : makeStream(C.M, C.Site, Which.low());
}

static Scalar openWithMode(const Call &C) {
  std::string Written = C.stringAt(C[1]);
  StringRef Mode = Written;
  uint64_t Flags = Mode.contains('+')      ? O_RDWR
                   : Mode.starts_with('r') ? O_RDONLY
                                           : O_WRONLY;
  if (!Mode.starts_with('r'))
    Flags |= O_CREAT | (Mode.starts_with('a') ? O_APPEND : O_TRUNC) |
             (Mode.contains('x') ? O_EXCL : 0);
  bool IsValid = !Mode.empty() && StringRef("rwa").contains(Mode.front());
  return IsValid ? openFile(C, Flags) : C.fail(EINVAL);
}

static Scalar reopenStream(const Call &C) {
  Descriptor Old = descriptorOf(C, C[2]);
  // With no path it only changes the mode, such as to binary.
  if (C.isNull(0))
    return C[2];
  Scalar New = openWithMode(C);
  if (New.Bits.isNegative() || C.M.stopped())
    return C.null();
  std::vector<OpenFile> &All = C.M.Libc.Descriptors;
  All[Old] = std::exchange(All[New.low()], {.IsOpen = false});
  return C[2];
}

static Scalar nameTemporary(const Call &C) {
  C.interact();
  std::string Name = "/tmp/irwhy." + utostr(C.M.Libc.Temporaries++);
  if (C.isNull(0))
    return C.staticString(Name);
  C.putString(C[0], Name);
  return C[0];
}

static Scalar openTemporary(const Call &C) {
  C.interact();
  return streamFor(C,
                   number(addFile(C, {.Bytes = std::make_shared<std::string>(),
                                      .CanRead = true,
                                      .CanWrite = true})));
}

static Scalar closeFile(const Call &C, Descriptor Which) {
  C.interact();
  OpenFile *File = findFile(C, Which);
  if (File && File->Bytes.use_count() == 1)
    C.M.Objects.refund(File->Bytes->size());
  if (File)
    *File = {.IsOpen = false};
  return number(File ? 0 : -1);
}

static Scalar closeStream(const Call &C) {
  Scalar Result = closeFile(C, descriptorOf(C, C[0]));
  if (!C.M.stopped())
    C.M.Libc.Streams[C[0].low()].reset();
  return Result;
}

/// Returns the new position.
static Scalar seek(const Call &C, Descriptor Which, int64_t Offset,
                   uint64_t Whence) {
  OpenFile *File = findFile(C, Which);
  if (!File || !File->Bytes)
    return C.fail(File ? ESPIPE : EBADF);
  uint64_t Here = File->Position - File->PushedBack.size();
  auto Target = int64_t(Offset + (Whence == SEEK_CUR   ? Here
                                  : Whence == SEEK_END ? File->Bytes->size()
                                                       : 0));
  if (Target < 0 || Whence > SEEK_END)
    return C.fail(EINVAL);
  C.interact();
  File->Position = Target;
  File->PushedBack.clear();
  File->AtEnd = false;
  return number(Target);
}

static Scalar seekStream(const Call &C) {
  return number(-int(seek(C, descriptorOf(C, C[0]), C.signedAt(1), C.size(2))
                         .Bits.isNegative()));
}

static Scalar tell(const Call &C) {
  OpenFile *File = findFile(C, descriptorOf(C, C[0]));
  if (!File || !File->Bytes)
    return C.fail(ESPIPE);
  return C.fromState(int64_t(File->Position - File->PushedBack.size()));
}

static Scalar getPosition(const Call &C) {
  Scalar Position = tell(C);
  C.putInteger(C[1], C.M.pointerWidth(), Position.low());
  return number(-int(Position.Bits.isNegative()));
}

static Scalar setPosition(const Call &C) {
  return number(-int(seek(C, descriptorOf(C, C[0]),
                          C.integerAt(C[1], C.M.pointerWidth()), SEEK_SET)
                         .Bits.isNegative()));
}

static Scalar clearFlags(const Call &C) {
  C.interact();
  if (OpenFile *File = findFile(C, descriptorOf(C, C[0])))
    File->AtEnd = File->HasError = false;
  return number(0);
}

template <bool OpenFile::*Flag> static Scalar testFlag(const Call &C) {
  OpenFile *File = findFile(C, descriptorOf(C, C[0]));
  return C.fromState(File && File->*Flag);
}

/// Nothing is buffered, so it only checks the stream. Null stands for them all.
static Scalar flush(const Call &C) {
  if (!C.isNull(0))
    descriptorOf(C, C[0]);
  C.interact(/*ChangesState=*/false);
  return number(0);
}

static Scalar isTerminal(const Call &C) {
  if (findFile(C, C.size(0)))
    C.fail(ENOTTY);
  return number(0);
}

/// With a second argument, that is its new name.
static Scalar removeFile(const Call &C) {
  C.interact();
  std::shared_ptr<std::string> Bytes =
      std::exchange(lookUpExisting(C, C.stringAt(C[0])), nullptr);
  if (Bytes && C.Fixed.size() > 1)
    lookUp(C, C.stringAt(C[1])) = Bytes;
  return Bytes ? number(0) : C.fail(ENOENT);
}

ArrayRef<Model> fileModels() {
  using In = const Call &;
  constexpr auto Succeed = [](In) { return number(0); };
  static constexpr Model Table[] = {
      {"fopen", "p:pp", [](In C) { return streamFor(C, openWithMode(C)); }},
      {"freopen", "p:ppp", reopenStream},
      {"tmpnam", "p:p", nameTemporary},
      {"tmpfile", "p:", openTemporary},
      {"fdopen", "p:ip",
       [](In C) {
         return streamFor(C, findFile(C, C.size(0)) ? C[0] : number(-1));
       }},
      {"fileno", "i:p",
       [](In C) { return number(int64_t(descriptorOf(C, C[0]))); }},
      {"fclose", "i:p", closeStream},
      {"fseek", "i:pli", seekStream},
      {"fseeko", "i:pli", seekStream},
      {"ftell", "l:p", tell},
      {"ftello", "l:p", tell},
      {"fgetpos", "i:pp", getPosition},
      {"fsetpos", "i:pp", setPosition},
      {"rewind", "v:p",
       [](In C) {
         seek(C, descriptorOf(C, C[0]), 0, SEEK_SET);
         return clearFlags(C);
       }},
      {"feof", "i:p", testFlag<&OpenFile::AtEnd>},
      {"ferror", "i:p", testFlag<&OpenFile::HasError>},
      {"clearerr", "v:p", clearFlags},
      {"fflush", "i:p", flush},
      {"setvbuf", "i:ppiz", Succeed},
      {"setbuf", "v:pp", Succeed},
      {"remove", "i:p", removeFile},
      {"unlink", "i:p", removeFile},
      {"rename", "i:pp", removeFile},
      {"open", "i:pi.", [](In C) { return openFile(C, C.size(1)); }},
      {"close", "i:i", [](In C) { return closeFile(C, C.size(0)); }},
      {"lseek", "l:ili",
       [](In C) { return seek(C, C.size(0), C.signedAt(1), C.size(2)); }},
      {"isatty", "i:i", isTerminal},
  };
  return Table;
}

} // namespace irwhy::exec::libc
