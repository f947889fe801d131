// Mistakes with mapped pages, folders and the kernel's buffers, each with a twin
// that follows the advice.
// RUN: %emit-ir -g %s -o %t.ll && %advice %s %t.ll

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { Page = 4096, Both = PROT_READ | PROT_WRITE };
int Sink;

char *map(int Allowed) {
  return mmap(0, 2 * Page, Allowed, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

void bad_past(void) {
  Sink = map(Both)[2 * Page]; // bad_past: out-of-bounds check the index
}
void good_past(void) { Sink = map(Both)[2 * Page - 1]; }

void bad_unmapped(void) {
  char *Pages = map(Both);
  munmap(Pages, 2 * Page);
  Sink = *Pages; // bad_unmapped: use-after-free unmap it after its last use
}
void good_unmapped(void) {
  char *Pages = map(Both);
  Sink = *Pages;
  munmap(Pages, 2 * Page);
}

void bad_half(void) {
  char *Pages = map(Both);
  munmap(Pages + Page, Page);
  Sink = Pages[Page]; // bad_half: use-after-free unmap it after its last use
}
void good_half(void) {
  char *Pages = map(Both);
  munmap(Pages + Page, Page);
  Sink = Pages[Page - 1];
}

void bad_readonly(void) {
  *map(PROT_READ) = 1; // bad_readonly: write-to-constant `PROT_WRITE`
}
void good_readonly(void) { Sink = *map(PROT_READ); }

void bad_guard(void) {
  char *Pages = map(PROT_NONE);
  mprotect(Pages, Page, Both);
  Pages[Page] = 1; // bad_guard: invalid-pointer `mprotect`
}
void good_guard(void) {
  char *Pages = map(PROT_NONE);
  mprotect(Pages, Page + 1, Both);
  Pages[Page] = 1;
}

char *mapFile(int Size) {
  int File = fileno(tmpfile());
  char *Pages = mmap(0, 2 * Page, Both, MAP_SHARED, File, 0);
  ftruncate(File, Size);
  return Pages;
}
void bad_short(void) {
  mapFile(Page)[Page] = 1; // bad_short: out-of-bounds `ftruncate`
}
void good_short(void) { mapFile(Page + 1)[Page] = 1; }

void bad_break(void) {
  char *Start = sbrk(Page);
  Start[Page] = 1; // bad_break: use-after-free above the break
}
void good_break(void) { ((char *)sbrk(Page))[Page - 1] = 1; }

void bad_free(void) {
  free(map(Both)); // bad_free: invalid-free `malloc`
}
void good_free(void) { munmap(map(Both), 2 * Page); }

void bad_entry(void) {
  DIR *Folder = opendir(mkdtemp((char[]){"/tmp/XXXXXX"}));
  struct dirent *Entry = readdir(Folder);
  closedir(Folder);
  Sink = Entry->d_type; // bad_entry: use-after-free after its last use
}
void good_entry(void) {
  DIR *Folder = opendir(mkdtemp((char[]){"/tmp/XXXXXX"}));
  Sink = readdir(Folder)->d_type;
  closedir(Folder);
}

void bad_status(void) {
  fstat(1, malloc(sizeof(struct stat *))); // bad_status: out-of-bounds `sizeof`
}
void good_status(void) { fstat(1, malloc(sizeof(struct stat))); }
