// Functions from text to text, for which the host's glibc is asked: the names
// of errors and signals, versions, and Internet addresses.

#include "exec/libc/Model.h"
#include <arpa/inet.h>
#include <cstring>
#include <netdb.h>
#include <regex.h>

using namespace llvm;

namespace irwhy::exec::libc {

template <auto Describe> static Scalar describeNumber(const Call &C) {
  const char *Text = Describe(int(C.signedAt(0)));
  return Text ? C.staticString(Text) : C.null();
}

static Scalar describeRegcompError(const Call &C) {
  // glibc aborts on any other.
  if (C.size(0) > REG_ERPAREN)
    return abortNow(C);
  std::array<char, 128> Text;
  size_t Size = regerror(int(C.size(0)), nullptr, Text.data(), Text.size());
  if (C.size(3) != 0)
    C.putString(C[2], StringRef(Text.data()).take_front(C.size(3) - 1));
  return number(int64_t(Size));
}

static Scalar compareVersions(const Call &C) {
  std::string A = C.stringAt(C[0]), B = C.stringAt(C[1]);
  return number(strverscmp(A.c_str(), B.c_str()));
}

static size_t addressSize(const Call &C) {
  return C.size(0) == AF_INET    ? sizeof(in_addr)
         : C.size(0) == AF_INET6 ? sizeof(in6_addr)
                                 : 0;
}

static Scalar parseAddress(const Call &C) {
  std::array<char, sizeof(in6_addr)> Bytes;
  int Result =
      inet_pton(int(C.size(0)), C.stringAt(C[1]).c_str(), Bytes.data());
  if (Result > 0)
    writeBytes(C.M, C[2], {Bytes.data(), addressSize(C)});
  return Result < 0 ? C.fail(EAFNOSUPPORT) : number(Result);
}

/// It also takes such as `127.1`.
static Scalar parseLooseAddress(const Call &C) {
  in_addr Address;
  bool IsValid = inet_aton(C.stringAt(C[0]).c_str(), &Address);
  if (IsValid && !C.isNull(1))
    writeBytes(C.M, C[1],
               {reinterpret_cast<const char *>(&Address), sizeof(Address)});
  return number(IsValid);
}

static Scalar formatAddress(const Call &C) {
  std::array<uint8_t, sizeof(in6_addr)> Bytes = {};
  for (size_t Index : seq(addressSize(C)))
    Bytes[Index] = C.byteAt(C[1], Index);
  std::array<char, INET6_ADDRSTRLEN> Text;
  if (!inet_ntop(int(C.size(0)), Bytes.data(), Text.data(),
                 std::min<uint64_t>(Text.size(), C.size(3)))) {
    C.fail(errno);
    return C.null();
  }
  C.putString(C[2], Text.data());
  return C[2];
}

ArrayRef<Model> textModels() {
  static constexpr Model Table[] = {
      {"strerror", "p:i", describeNumber<strerror>},
      {"strerrordesc_np", "p:i", describeNumber<strerrordesc_np>},
      {"strerrorname_np", "p:i", describeNumber<strerrorname_np>},
      {"strsignal", "p:i", describeNumber<strsignal>},
      {"sigdescr_np", "p:i", describeNumber<sigdescr_np>},
      {"sigabbrev_np", "p:i", describeNumber<sigabbrev_np>},
      {"gai_strerror", "p:i", describeNumber<gai_strerror>},
      {"regerror", "z:ippz", describeRegcompError},
      {"strverscmp", "i:pp", compareVersions},
      {"inet_pton", "i:ipp", parseAddress},
      {"inet_aton", "i:pp", parseLooseAddress},
      {"inet_ntop", "p:ippi", formatAddress},
  };
  return Table;
}

} // namespace irwhy::exec::libc
