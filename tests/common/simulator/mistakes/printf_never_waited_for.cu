// expect: note
// says: did not wait for it
// The program ends before the text reaches the host.
#include <cstdio>

__global__ void greet() { printf("hello\n"); }

int main() {
  greet<<<1, 1>>>();  // <- here
}
