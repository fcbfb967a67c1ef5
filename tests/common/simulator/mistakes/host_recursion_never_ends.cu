// expect: stack-overflow
// says: recursion
// An odd number steps over the base case.
int halves(int n) { return n == 0 ? 0 : 1 + halves(n - 2); }  // <- here

int main(int argc, char**) { return halves(argc); }
