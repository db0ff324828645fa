// A main that declares parameters gets an empty command line.
// RUN: %run-all-levels %s
int main(int argc, char **argv) {
  return argc != 0 || argv[argc] != 0;
}
