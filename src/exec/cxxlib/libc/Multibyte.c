// Between bytes and wide characters: ASCII in the "C" locale, and else UTF-8.
// As in glibc, that has up to six bytes for 31 bits, and no surrogates.

#include "Internal.h"
#include <errno.h>
#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <uchar.h>
#include <wchar.h>

constexpr size_t Invalid = SIZE_MAX, Incomplete = SIZE_MAX - 1,
                 FromState = SIZE_MAX - 2;

static size_t reject() {
  errno = EILSEQ;
  return Invalid;
}

static bool isSurrogate(uint32_t Wide) {
  return Wide >= 0xD800 && Wide <= 0xDFFF;
}

static size_t encodedSize(uint32_t Wide) {
  // Each byte more holds five bits more.
  return Wide < 0x80 ? 1 : (32 - __builtin_clz(Wide) + 3) / 5;
}

int mbsinit(const mbstate_t *State) { return !State || State->__count == 0; }

/// In the state, __count is the size of the sequence times 256, plus how many
/// bytes it still lacks.
size_t mbrtowc(wchar_t *To, const char *Bytes, size_t Size, mbstate_t *State) {
  static mbstate_t Own;
  State = State ? State : &Own;
  if (!Bytes)
    return mbrtowc(nullptr, "", 1, State);
  unsigned Total = State->__count >> 8, Lacking = State->__count & 0xFF;
  uint32_t Wide = Lacking ? State->__value.__wch : 0;
  for (size_t Taken = 0; Taken != Size;) {
    uint8_t Byte = Bytes[Taken++];
    if (Lacking != 0) {
      if (Byte >> 6 != 2)
        return reject();
      Wide = Wide << 6 | (Byte & 0x3F);
      --Lacking;
    } else if (Byte < 0x80) {
      Wide = Byte;
      Total = 1;
    } else {
      if (MB_CUR_MAX == 1 || Byte < 0xC2 || Byte > 0xFD)
        return reject();
      Total = __builtin_clz(~(uint32_t)Byte << 24);
      Lacking = Total - 1;
      Wide = Byte & (0x7F >> Total);
    }
    if (Lacking != 0)
      continue;
    if (encodedSize(Wide) != Total || isSurrogate(Wide))
      return reject();
    if (To)
      *To = (wchar_t)Wide;
    // Threads may share a state that stays initial.
    if (State->__count)
      State->__count = 0;
    return Wide ? Taken : 0;
  }
  State->__count = Lacking ? (int)(Total << 8 | Lacking) : 0;
  State->__value.__wch = Wide;
  return Incomplete;
}

size_t wcrtomb(char *To, wchar_t Given, mbstate_t *) {
  if (!To)
    return 1;
  uint32_t Wide = Given;
  size_t Size = encodedSize(Wide);
  if (Size > MB_CUR_MAX || isSurrogate(Wide))
    return reject();
  for (size_t Index = Size - 1; Index != 0; --Index, Wide >>= 6)
    To[Index] = (char)(0x80 | (Wide & 0x3F));
  To[0] = (char)(Size == 1 ? Wide : 0xFF00 >> Size | Wide);
  return Size;
}

size_t __mbrlen(const char *Bytes, size_t Size, mbstate_t *State) {
  static mbstate_t Own;
  return mbrtowc(nullptr, Bytes, Size, State ? State : &Own);
}
size_t mbrlen(const char *Bytes, size_t Size, mbstate_t *State) {
  return __mbrlen(Bytes, Size, State);
}

int mbtowc(wchar_t *To, const char *Bytes, size_t Size) {
  size_t Taken = mbrtowc(To, Bytes, Size, &(mbstate_t){});
  return Taken == Incomplete ? -1 : (int)Taken;
}
int mblen(const char *Bytes, size_t Size) {
  return mbtowc(nullptr, Bytes, Size);
}
int wctomb(char *To, wchar_t Wide) {
  return To ? (int)wcrtomb(To, Wide, nullptr) : 0;
}
wint_t btowc(int Byte) { return (unsigned)Byte < 0x80 ? (wint_t)Byte : WEOF; }
int wctob(wint_t Wide) { return Wide < 0x80 ? (int)Wide : -1; }

size_t mbsnrtowcs(wchar_t *To, const char **From, size_t Size, size_t Room,
                  mbstate_t *State) {
  static mbstate_t Own;
  State = State ? State : &Own;
  // Counting changes neither the state nor the pointer.
  mbstate_t Copy = *State;
  const char *Next = *From;
  size_t Count = 0;
  for (; !To || Count != Room; ++Count) {
    size_t Taken =
        mbrtowc(To ? To + Count : nullptr, Next, Size, To ? State : &Copy);
    if (Taken == Invalid) {
      Count = Invalid;
      break;
    }
    if (Taken == 0 || Taken == Incomplete) {
      Next = Taken ? Next + Size : nullptr;
      break;
    }
    Next += Taken;
    Size -= Taken;
  }
  if (To)
    *From = Next;
  return Count;
}

size_t wcsnrtombs(char *To, const wchar_t **From, size_t Count, size_t Room,
                  mbstate_t *) {
  const wchar_t *Next = *From;
  size_t Size = 0;
  for (; Count != 0 && (!To || Size != Room); --Count, ++Next) {
    char Bytes[MB_LEN_MAX];
    size_t Own = wcrtomb(Bytes, *Next, nullptr);
    if (Own == Invalid) {
      Size = Invalid;
      break;
    }
    if (To && Own > Room - Size)
      break;
    if (To)
      memcpy(To + Size, Bytes, Own);
    if (!*Next) {
      Next = nullptr;
      break;
    }
    Size += Own;
  }
  if (To)
    *From = Next;
  return Size;
}

size_t mbsrtowcs(wchar_t *To, const char **From, size_t Room,
                 mbstate_t *State) {
  return mbsnrtowcs(To, From, SIZE_MAX, Room, State);
}
size_t wcsrtombs(char *To, const wchar_t **From, size_t Room,
                 mbstate_t *State) {
  return wcsnrtombs(To, From, SIZE_MAX, Room, State);
}
size_t mbstowcs(wchar_t *To, const char *From, size_t Room) {
  return mbsrtowcs(To, &From, Room, &(mbstate_t){});
}
size_t wcstombs(char *To, const wchar_t *From, size_t Room) {
  return wcsrtombs(To, &From, Room, nullptr);
}

size_t mbrtoc32(char32_t *To, const char *Bytes, size_t Size,
                mbstate_t *State) {
  return mbrtowc((wchar_t *)To, Bytes, Size, State);
}
size_t c32rtomb(char *To, char32_t Wide, mbstate_t *State) {
  return wcrtomb(To, (wchar_t)Wide, State);
}

// For UTF-16, a negative __count says that the state holds half of a pair.

size_t mbrtoc16(char16_t *To, const char *Bytes, size_t Size,
                mbstate_t *State) {
  static mbstate_t Own;
  State = State ? State : &Own;
  wchar_t Wide = 0;
  size_t Taken = FromState;
  if (State->__count < 0) {
    Wide = (wchar_t)State->__value.__wch;
    State->__count = 0;
  } else {
    Taken = mbrtowc(&Wide, Bytes, Size, State);
  }
  if (Taken >= Incomplete)
    return Taken;
  if (Wide > 0xFFFF) {
    *State = (mbstate_t){-1, {0xDC00 | (Wide & 0x3FF)}};
    Wide = 0xD800 + ((Wide - 0x10000) >> 10);
  }
  if (To && Bytes)
    *To = (char16_t)Wide;
  return Taken;
}

size_t c16rtomb(char *To, char16_t Half, mbstate_t *State) {
  static mbstate_t Own;
  State = State ? State : &Own;
  mbstate_t Before = *State;
  *State = (mbstate_t){};
  if (To && Before.__count < 0)
    return Half >> 10 != 0xDC00 >> 10
               ? reject()
               : c32rtomb(To,
                          0x10000 + ((Before.__value.__wch & 0x3FF) << 10 |
                                     (Half & 0x3FF)),
                          State);
  if (!To || Half >> 10 != 0xD800 >> 10)
    return c32rtomb(To, Half, State);
  *State = (mbstate_t){-1, {Half}};
  return 0;
}
