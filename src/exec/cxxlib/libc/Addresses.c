// The byte order of the network, and the older forms of inet_pton and
// inet_ntop.

#include <arpa/inet.h>
#include <endian.h>

uint32_t(htonl)(uint32_t Number) { return htobe32(Number); }
uint16_t(htons)(uint16_t Number) { return htobe16(Number); }
uint32_t(ntohl)(uint32_t Number) { return be32toh(Number); }
uint16_t(ntohs)(uint16_t Number) { return be16toh(Number); }

in_addr_t inet_addr(const char *Text) {
  struct in_addr Address;
  return inet_aton(Text, &Address) ? Address.s_addr : INADDR_NONE;
}

char *inet_ntoa(struct in_addr Address) {
  static thread_local char Text[INET_ADDRSTRLEN];
  return (char *)inet_ntop(AF_INET, &Address, Text, sizeof Text);
}
