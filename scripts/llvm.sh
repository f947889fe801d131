# Sourced. Finds an LLVM 22, Debian's or any other.

# Prints what `llvm-config FLAG` prints, from the first one that is version 22.
llvm_config() {
  local candidate
  for candidate in "${LLVM_CONFIG:-}" llvm-config-22 llvm-config; do
    if [[ $("$candidate" --version 2>/dev/null) == 22.* ]]; then
      "$candidate" "$1"
      return
    fi
  done
  return 1
}

has_llvm_tool() { [[ -x $(llvm_config --bindir)/$1 ]]; }
