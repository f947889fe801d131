#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>

int main(int Count, char **Words) {
  int File = open(Count > 1 ? Words[1] : "notes.txt", O_RDONLY);
  struct stat About;
  if (File < 0 || fstat(File, &About) != 0)
    return 1;
  char *Text = mmap(NULL, About.st_size, PROT_READ, MAP_PRIVATE, File, 0);
  if (Text[About.st_size - 1] == '\n')
    Text[About.st_size - 1] = '\0';
  puts(Text);
}
