// `mulq` leaves the high half of the product in rdx.
unsigned long multiply_add(unsigned long a, unsigned long b, unsigned long c) {
  unsigned long low = 0;
  __asm__("mulq %2" : "=a"(low) : "0"(a), "r"(b) : "cc");
  return low + c;
}
