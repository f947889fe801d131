// File streams. The headers do the buffering, above a thin class that opens a
// file with stdio and then uses its descriptor.

#include "exec/cxxlib/Char.h"
#include <cstdio>
#include <fstream>
#include <sys/stat.h>
#include <unistd.h>
#include <utility>

namespace std {

template class basic_filebuf<Char>;
template class basic_ifstream<Char>;
template class basic_ofstream<Char>;
template class basic_fstream<Char>;

#ifndef IRWHY_WIDE

/// Null if the standard allows no such combination.
static const char *stdioMode(ios_base::openmode Mode) {
  constexpr int In = ios::in, Out = ios::out, Truncate = ios::trunc,
                Append = ios::app, New = ios::__noreplace;
  switch (Mode & (In | Out | Truncate | Append | New)) {
  case In:
    return "r";
  case In | Out:
    return "r+";
  case Out:
  case Out | Truncate:
    return "w";
  case Out | New:
  case Out | Truncate | New:
    return "wx";
  case In | Out | Truncate:
    return "w+";
  case In | Out | Truncate | New:
    return "w+x";
  case Append:
  case Out | Append:
    return "a";
  case In | Append:
  case In | Out | Append:
    return "a+";
  default:
    return nullptr;
  }
}

using File = __basic_file<char>;

File::__basic_file(__c_lock *) noexcept : _M_cfile(), _M_cfile_created() {}
File::~__basic_file() { close(); }

bool File::is_open() const noexcept { return _M_cfile; }
int File::fd() noexcept { return fileno(_M_cfile); }
FILE *File::file() noexcept { return _M_cfile; }
int File::sync() { return fflush(_M_cfile); }

File *File::open(const char *Name, ios_base::openmode Mode, int) {
  if (is_open() || !stdioMode(Mode))
    return nullptr;
  _M_cfile = fopen(Name, stdioMode(Mode));
  _M_cfile_created = true;
  return _M_cfile ? this : nullptr;
}

File *File::sys_open(int Descriptor, ios_base::openmode Mode) noexcept {
  if (is_open() || !stdioMode(Mode))
    return nullptr;
  _M_cfile = fdopen(Descriptor, stdioMode(Mode));
  _M_cfile_created = true;
  return _M_cfile ? this : nullptr;
}

File *File::sys_open(FILE *Borrowed, ios_base::openmode) {
  if (is_open() || !Borrowed || fflush(Borrowed) != 0)
    return nullptr;
  _M_cfile = Borrowed;
  _M_cfile_created = false;
  return this;
}

File *File::close() {
  FILE *Open = exchange(_M_cfile, nullptr);
  return Open && (!_M_cfile_created || fclose(Open) == 0) ? this : nullptr;
}

streamsize File::xsgetn(char *Bytes, streamsize Count) {
  return read(fd(), Bytes, Count);
}

streamsize File::xsputn(const char *Bytes, streamsize Count) {
  streamsize Done = 0;
  while (Done != Count) {
    ssize_t Written = write(fd(), Bytes + Done, Count - Done);
    if (Written < 0)
      break;
    Done += Written;
  }
  return Done;
}

streamsize File::xsputn_2(const char *First, streamsize FirstCount,
                          const char *Second, streamsize SecondCount) {
  streamsize Done = xsputn(First, FirstCount);
  return Done == FirstCount ? Done + xsputn(Second, SecondCount) : Done;
}

streamoff File::seekoff(streamoff Offset, ios_base::seekdir From) noexcept {
  return lseek(fd(), Offset, From);
}

streamsize File::showmanyc() {
  struct stat Status;
  if (fstat(fd(), &Status) != 0 || !S_ISREG(Status.st_mode))
    return 0;
  return max<streamoff>(Status.st_size - seekoff(0, ios::cur), 0);
}

#endif

} // namespace std
