// Rust as input, through the user's own rustc or Cargo.
//
// rustc is asked for the crate's IR before any pass, and for the command with
// which it would link. That command names the rlibs of `std` and of the
// dependencies, which carry their bitcode for LTO. No linker is run.

#ifndef IRWHY_IR_RUST_H
#define IRWHY_IR_RUST_H

#include "ir/Load.h"

namespace irwhy {

bool isCargoManifest(StringRef Path);
/// The root of a crate, or a Cargo.toml.
bool isRustFile(StringRef Path);

struct RustOptions {
  /// As `-C opt-level` takes it.
  std::string Level = "2";
  /// For rustc, or with a Cargo.toml for `cargo rustc`.
  std::vector<std::string> Flags = {};
};

Expected<InputFile> loadRust(StringRef Path, const RustOptions &Options,
                             const TargetOverrides &Target);

/// With these, rustc runs no pass, and prints the command that would link.
std::vector<std::string> flagsForIR(const RustOptions &Options);

/// The crate for which rustc, with those flags, has printed \p Log. The rlibs
/// in
/// \p OwnParts are parts of the program, which passes see. Others are
/// libraries.
Expected<InputFile> loadLinkedCrate(StringRef Log, StringRef Name,
                                    ArrayRef<std::string> OwnParts);

bool isFromRustc(const Module &M);

} // namespace irwhy

#endif
