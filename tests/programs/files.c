// Files, folders and links, against a native run.
//
// RUN: rm -rf %t && mkdir -p %t/native %t/ours && clang -w %s -o %t/program
// RUN: cd %t/native && ../program > ../expected < /dev/null
// RUN: cd %t/ours && irwhy run %s --file . | diff ../expected -
// RUN: irwhy %s -O2 --file . | grep "verdict: ok" && rmdir %t/ours

#include "show.h"
#include <dirent.h>
#include <ftw.h>
#include <glob.h>
#include <limits.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/uio.h>

static char Text[PATH_MAX];

static void describe(const char *Path) {
  struct stat About;
  if (lstat(Path, &About))
    printf("%s: errno %d\n", Path, errno);
  else if (S_ISDIR(About.st_mode))
    printf("%s: %o\n", Path, About.st_mode);
  else
    printf("%s: %o, %ld bytes, %ld links\n", Path, About.st_mode, About.st_size,
           About.st_nlink);
}

static void contents(void) {
  int File = open("data", O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  SHOW(open("data", O_RDWR | O_CREAT | O_EXCL, 0666));
  SHOW(writev(File, (struct iovec[]){{"abc", 3}, {0, 0}, {"defg", 4}}, 3));
  SHOW(pwrite(File, "XY", 2, 9));
  SHOW(pread(File, Text, 20, 5));
  SHOW(pread(File, Text, 1, -1));
  SHOW(lseek(File, -9, SEEK_END));
  SHOW(lseek(File, -9, SEEK_CUR));
  SHOW(readv(File, (struct iovec[]){{Text + 1, 2}, {Text, 1}}, 2));
  puts(Text);

  int Copy = dup(File), Left, Other = creat("other", 0640);
  SHOW(lseek(Copy, 0, SEEK_CUR));
  SHOW(ioctl(Copy, FIONREAD, &Left) + Left);
  SHOW(fcntl(File, F_GETFD) * 10 + fcntl(Copy, F_GETFD));
  SHOW(fcntl(File, F_DUPFD, 50));
  SHOW(fcntl(File, F_SETFL, O_APPEND) + write(Copy, "!", 1));
  SHOW(fcntl(Copy, F_GETFL) & (O_ACCMODE | O_APPEND));
  SHOW(read(Other, Text, 1));
  SHOW(sendfile(Other, File, &(off_t){2}, 100));
  SHOW(copy_file_range(File, &(off_t){0}, Other, NULL, 3, 0));
  SHOW(ftruncate(File, 4) + fsync(File));
  SHOW(flock(File, LOCK_EX));
  SHOW(flock(open("data", O_RDONLY), LOCK_SH | LOCK_NB));
  describe("data");
  describe("other");
  SHOW(unlink("data") + pread(Copy, Text, 9, 0));
  SHOW(close(Copy) + close(Copy));

  SHOW(read(open("/dev/zero", O_RDONLY), Text, 9) + Text[0]);
  SHOW(read(open("/dev/urandom", O_RDONLY), Text, 9));
  SHOW(read(open("/dev/null", O_RDONLY), Text, 9));
  SHOW(write(open("/dev/full", O_WRONLY), Text, 9));
}

static void names(void) {
  SHOW(mkdir("a", 0777) + mkdir("a/b/", 0700) + close(creat("a/f", 0644)));
  SHOW(mkdir("a", 0777));
  SHOW(mkdir("none/c", 0777));
  SHOW(open("a/f/", O_RDONLY));
  SHOW(open("a/f/../f", O_RDONLY));
  SHOW(open("a", O_WRONLY));
  SHOW(open("", O_RDONLY));
  SHOW(rmdir("a"));
  SHOW(rmdir("a/f"));
  SHOW(rmdir("a/b/."));
  SHOW(unlink("a"));
  SHOW(rename("a", "a/b/c"));
  SHOW(rename("a/f", "a/b"));
  SHOW(rename("a/b", "a/f"));
  SHOW(rename("a/b", "a"));
  SHOW(symlink("a/b", "to") + symlink("loop", "loop") + link("a/f", "hard"));
  SHOW(symlink("made", "dangling") + close(creat("dangling", 0600)));
  SHOW(open("loop", O_RDONLY));
  SHOW(open("to", O_RDONLY | O_NOFOLLOW));
  SHOW(access("to/../f", R_OK | W_OK));
  SHOW(access("hard", X_OK));
  SHOW(readlink("to", Text, 2));
  SHOW(readlink("hard", Text, 2));
  SHOW(chmod("hard", 0751) + truncate("a/f", 5));
  for (char **Each = (char *[]){"a/f", "to", "to/", "made", "gone", 0}; *Each;)
    describe(*Each++);

  size_t Start = strlen(getcwd(Text, sizeof Text));
  puts(realpath("to/.././f", Text) + Start);
  SHOW(chdir("to") + rename("../../a", "../../moved"));
  puts(getcwd(NULL, 0) + Start);
  SHOW(getcwd(Text, 2));
  int Up = open("../..", O_RDONLY | O_DIRECTORY);
  SHOW(mkdirat(Up, "at", 0777) + renameat(Up, "hard", Up, "at/hard"));
  SHOW(unlinkat(Up, "moved/b", AT_REMOVEDIR));
  SHOW(creat("orphan", 0600));
  SHOW(fchdir(Up) + remove("at/hard") + remove("at") + 1);

  struct stat About;
  struct statx More;
  utimensat(Up, "made", (struct timespec[]){{0, UTIME_OMIT}, {77, 5}}, 0);
  SHOW(fstatat(Up, "dangling", &About, 0) + About.st_mtim.tv_sec);
  SHOW(statx(Up, "moved/f", 0, STATX_SIZE, &More) + More.stx_size);
}

static int isVisible(const struct dirent *Entry) {
  return Entry->d_name[0] != '.';
}
static int backwards(const struct dirent **A, const struct dirent **B) {
  return alphasort(B, A);
}

static void folders(void) {
  struct dirent **List, *Entry;
  for (int Left = scandir(".", &List, isVisible, backwards); Left--;) {
    printf("%s %d\n", List[Left]->d_name, List[Left]->d_type);
    free(List[Left]);
  }
  SHOW(scandir("moved", &List, NULL, alphasort));
  SHOW(opendir("made"));
  DIR *Here = fdopendir(open(".", O_RDONLY));
  for (int Round = 0; Round != 2; ++Round, rewinddir(Here)) {
    int Count = 0;
    for (; (Entry = readdir(Here)); ++Count)
      unlinkat(dirfd(Here), Entry->d_name, 0);
    SHOW(Count);
  }
  SHOW(closedir(Here));

  char File[] = "fileXXXXXX.c", Folder[] = "folderXXXXXX", Bad[] = "XXXXX";
  SHOW(close(mkstemps(File, 2)) + access(File, W_OK) +
       !!strstr(File, "XXXXXX"));
  SHOW(rmdir(mkdtemp(Folder)));
  SHOW(mkstemp(Bad));
}

static int Seen;
static int count(const char *Path, const struct stat *About, int Type,
                 struct FTW *Place) {
  Seen += 1000 * Type + 100 * Place->level + strlen(Path + Place->base);
  return 0;
}

static void walks(void) {
  mkdir("tree", 0777), mkdir("tree/x", 0777), mkdir("tree/y", 0777);
  creat("tree/x/a.c", 0600), creat("tree/y/b.c", 0600);
  creat("tree/y/.c.c", 0600), symlink("nowhere", "tree/link");
  glob_t Found;
  SHOW(1 + glob("tree/*/*.h", 0, NULL, &Found));
  SHOW(1 + glob("tree/*/*.c", 0, NULL, &Found));
  SHOW(1 + glob("tree/[x-z]", GLOB_APPEND | GLOB_MARK, NULL, &Found));
  SHOW(1 + glob("tr?e/*/", GLOB_APPEND, NULL, &Found));
  SHOW(1 + glob("none*", GLOB_APPEND | GLOB_NOCHECK, NULL, &Found));
  for (char **Each = Found.gl_pathv; *Each; ++Each)
    puts(*Each);
  globfree(&Found);
  SHOW(nftw("tree/", count, 9, 0) + Seen);
  SHOW(nftw("tree", count, 9, FTW_DEPTH | FTW_PHYS) + Seen);
  SHOW(nftw("none", count, 9, 0));
}

int main(void) {
  umask(027);
  contents();
  names();
  folders();
  walks();
}
