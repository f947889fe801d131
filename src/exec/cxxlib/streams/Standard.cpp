// cin, cout, cerr and clog, which pass each character straight to stdio.

#include "exec/cxxlib/Char.h"
#include <cstdlib>
#include <ext/stdio_sync_filebuf.h>
#include <istream>

#ifdef IRWHY_WIDE
#define cin wcin
#define cout wcout
#define cerr wcerr
#define clog wclog
#endif

template class __gnu_cxx::stdio_sync_filebuf<Char>;

namespace std {

static __gnu_cxx::stdio_sync_filebuf<Char> Input(stdin), Output(stdout),
    Errors(stderr);

basic_istream<Char> cin(&Input);
basic_ostream<Char> cout(&Output), cerr(&Errors), clog(&Errors);

/// The program may have given them buffers of its own.
static void flushStandardStreamsAtExit() {
  for (basic_ostream<Char> *Stream : {&cout, &cerr, &clog})
    if (Stream->rdbuf() != &Output && Stream->rdbuf() != &Errors)
      Stream->flush();
}

static const struct Setup {
  Setup() {
    cin.tie(&cout);
    cerr.tie(&cout);
    cerr.setf(ios_base::unitbuf);
    atexit(flushStandardStreamsAtExit);
  }
} Done;

} // namespace std
